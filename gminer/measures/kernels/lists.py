"""One pass over each of many lists of images. List i has those from `start[i]` to `start[i + 1]`.

`seen` has a place for each vertex, in which a pass leaves a mark that no other pass uses.
"""

import numpy as np

from gminer.compiled import inner, kernel, signed, unsigned
from gminer.matching.kernels.extension import Packed, rank_at

TAKEN = 1 << 30  # more uses than any vertex has


@kernel
def fewest_takers(
    images: Packed, start: np.ndarray, orbits: np.ndarray, seen: np.ndarray, fewest: np.ndarray
) -> None:
    """Lower `fewest` to the number of vertices that take the roles of any one orbit."""
    k = orbits.shape[1]
    for at in range(len(fewest)):
        for orbit in range(k):
            mark, count = at * k + orbit + 1, 0
            for role in range(orbit, k):
                row = start[at]
                while orbits[at, role] == orbit and row < start[at + 1] and count < fewest[at]:
                    vertex = unsigned(rank_at(images, row, role))
                    count += seen[vertex] != mark
                    seen[vertex], row = mark, row + 1
            if orbits[at, orbit] == orbit:
                fewest[at] = min(fewest[at], count)


@kernel
def pack_and_cover(
    images: Packed, start: np.ndarray, enough: np.ndarray, seen: np.ndarray, counts: np.ndarray
) -> None:
    """Count greedily: disjoint images and, unless they are `enough`, vertices that meet all.

    seen: (2, vertices) zeros. counts: (2, lists), with -1 where no cover is made.
    """
    for at in range(len(start) - 1):
        counts[0, at] = _pack(images, start[at], start[at + 1], enough[at], seen[0], at + 1)
        counts[1, at] = -1
        if counts[0, at] < enough[at]:
            counts[1, at] = _cover(images, start[at], start[at + 1], seen[1])


@inner
def _pack(images: Packed, begin: int, end: int, enough: float, seen: np.ndarray, mark: int) -> int:
    """Lists start from the low degrees, which leave the most room for others."""
    count, k = 0, images.low.shape[1]
    for row in range(begin, end):
        clashes = 0
        for role in range(k):
            clashes += seen[unsigned(rank_at(images, row, role))] == mark
        if not clashes:
            count += 1
            if count >= enough:
                break
            for role in range(k):
                seen[unsigned(rank_at(images, row, role))] = mark
    return count


@inner
def _cover(images: Packed, begin: int, end: int, uses: np.ndarray) -> int:
    """An image that is not yet met gives the vertex that the most images use."""
    count, k = 0, images.low.shape[1]
    for row in range(begin, end):
        for role in range(k):
            uses[unsigned(rank_at(images, row, role))] += 1
    for row in range(end - 1, begin - 1, -1):
        busiest = 0
        for role in range(k):
            vertex = rank_at(images, row, role)
            busiest = max(busiest, signed(uses[unsigned(vertex)]) << 32 | vertex)
        if busiest >> 32 != TAKEN:
            uses[unsigned(busiest & 0xFFFFFFFF)] = TAKEN
            count += 1
    for row in range(begin, end):
        for role in range(k):
            uses[unsigned(rank_at(images, row, role))] = 0
    return count
