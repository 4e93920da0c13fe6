"""The graph as pairs of joined vertices: all the edges between two vertices make one kind."""

from typing import NamedTuple

import numpy as np

from gminer.compiled import kernel, signed, unsigned
from gminer.counting.kernels.codes import NO_EDGES, Codes, extended
from gminer.matching.kernels.adjacency import has


class Pairs(NamedTuple):
    """Each pair stands at both its ends, and its kind is as seen from there."""

    start: np.ndarray  # (vertices + 1,)
    neighbours: np.ndarray  # (2 * pairs,) uint32, rising for each vertex
    kinds: np.ndarray  # (2 * pairs,) int32


@kernel
def merge_arcs(
    start: np.ndarray, order: np.ndarray, heads: np.ndarray, types: np.ndarray, codes: Codes
) -> Pairs:
    """A kind is the code of its arcs' types. `order` sorts the arcs by (tail, head, type)."""
    merged = np.zeros(len(start), np.int64)
    neighbours, kinds = np.empty(len(order), np.uint32), np.empty(len(order), np.int32)
    count = 0
    for tail in range(len(start) - 1):
        for at in range(start[tail], start[tail + 1]):
            arc = order[at]
            if count == merged[tail] or neighbours[count - 1] != heads[arc]:
                neighbours[count], kinds[count] = heads[arc], NO_EDGES
                count += 1
            kinds[count - 1] = extended(codes, kinds[count - 1], types[arc])
        merged[tail + 1] = count
    return Pairs(merged, neighbours[:count], kinds[:count])


@kernel
def count_arcs(pairs: Pairs, fits: np.ndarray, slope: int, ends: np.ndarray) -> np.ndarray:
    """For each vertex, its arcs of the kinds that fit. `ends` has the sets of tails and heads."""
    degrees = np.zeros(len(pairs.start) - 1, np.int64)
    for tail in range(len(degrees)):
        if has(ends, 0, tail):
            for at in range(unsigned(pairs.start[tail]), unsigned(pairs.start[tail + 1])):
                head = signed(pairs.neighbours[at])
                is_sloped = slope * (head - tail) >= 0
                degrees[tail] += fits[unsigned(pairs.kinds[at])] & has(ends, 1, head) & is_sloped
    return degrees


@kernel
def select_arcs(
    pairs: Pairs, fits: np.ndarray, slopes: np.ndarray, heads: np.ndarray, size: int
) -> tuple[np.ndarray, np.ndarray]:
    """List the `size` arcs of some channels by (tail, channel). Return the starts and the arcs.

    fits: (channels, kinds) whether a pair of a kind is an arc.
    slopes: (channels,) 1 if the head must have the higher rank, -1 the lower, 0 either.
    heads: (channels, words) the vertices that may be the head.
    """
    n, channels = len(pairs.start) - 1, len(slopes)
    start, arcs = np.zeros(n * channels + 1, np.uint32), np.empty(size + 1, np.uint32)
    count = 0
    for tail in range(n):
        for channel in range(channels):
            for at in range(unsigned(pairs.start[tail]), unsigned(pairs.start[tail + 1])):
                head, kind = signed(pairs.neighbours[at]), unsigned(pairs.kinds[at])
                arcs[unsigned(count)] = at
                is_sloped = slopes[channel] * (head - tail) >= 0
                count += fits[channel, kind] & has(heads, channel, head) & is_sloped
            start[tail * channels + channel + 1] = count
    return start, arcs[:count]
