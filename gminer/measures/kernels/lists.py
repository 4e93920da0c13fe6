"""One pass over each of many lists of images. List i has those from `start[i]` to `start[i + 1]`.

`seen` has a place for each vertex, in which a pass leaves a mark that no other pass uses.
"""

import numpy as np

from gminer.compiled import inner, kernel, unsigned
from gminer.matching.kernels.extension import Packed, rank_at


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
    images: Packed, start: np.ndarray, enough: float, seen: np.ndarray, counts: np.ndarray
) -> None:
    """Count greedily, up to `enough`: disjoint images, and vertices that meet all the images.

    The packing starts from the low degrees, and the cover from the hubs.
    """
    k = images.low.shape[1]
    for at in range(len(start) - 1):
        packed = covering = 0
        row = start[at]
        while row < start[at + 1] and packed < enough:
            if _highest_unless_marked(images, row, seen, 2 * at + 1) >= 0:
                packed += 1
                for role in range(k):
                    seen[unsigned(rank_at(images, row, role))] = 2 * at + 1
            row += 1
        row = start[at + 1] - 1
        while row >= start[at] and max(packed, covering) < enough:
            hub = _highest_unless_marked(images, row, seen, 2 * at + 2)
            if hub >= 0:
                covering, seen[unsigned(hub)] = covering + 1, 2 * at + 2
            row -= 1
        counts[0, at], counts[1, at] = packed, covering if row < start[at] else -1


@inner
def _highest_unless_marked(images: Packed, row: int, seen: np.ndarray, mark: int) -> int:
    highest, marked = 0, False
    for role in range(images.low.shape[1]):
        vertex = rank_at(images, row, role)
        highest, marked = max(highest, vertex), marked | (seen[unsigned(vertex)] == mark)
    return -1 if marked else highest
