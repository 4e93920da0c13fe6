"""Double-edge swaps: a Markov chain whose limit is uniform over graphs with the same degrees.

It is seeded by its own argument and releases the GIL, so rewirings repeat on any thread.
"""

import numpy as np

from gminer.compiled import inner, kernel

NONE = -1


@kernel
def swap_edges(
    ends: np.ndarray, groups: np.ndarray, directed: bool, swaps_per_edge: int, seed: int
) -> None:
    """Rewire the (edges, 2) `ends` in place, each range between two `groups` among itself.

    A swap that would make a loop or a repeat is a step all the same, which keeps the chain fair.
    """
    np.random.seed(seed)  # numba has a generator for each thread
    following = np.empty(len(ends), np.int32)
    for group in range(len(groups) - 1):
        edges = ends[groups[group] : groups[group + 1]]
        buckets = np.full(2 * len(edges), NONE, np.int32)
        for edge in range(len(edges)):
            _link(edges, buckets, following, edge)
        for _ in range(swaps_per_edge * len(edges)):
            one, other = np.random.randint(len(edges)), np.random.randint(2 * len(edges))
            other, flip = other >> 1, 0 if directed else other & 1
            a, b, c, d = edges[one, 0], edges[one, 1], edges[other, flip], edges[other, 1 - flip]
            first = (a, d) if directed or a < d else (d, a)
            second = (c, b) if directed or c < b else (b, c)
            if a == d or c == b or _has(edges, buckets, following, first):
                continue
            if not _has(edges, buckets, following, second):
                for edge, pair in (one, first), (other, second):
                    _unlink(edges, buckets, following, edge)
                    edges[edge, 0], edges[edge, 1] = pair
                    _link(edges, buckets, following, edge)


@inner
def _bucket(buckets: np.ndarray, source: int, target: int) -> int:
    return ((source * 2654435761 + target * 2246822519) & 0xFFFFFFFF) * len(buckets) >> 32


@inner
def _has(edges: np.ndarray, buckets: np.ndarray, following: np.ndarray, pair: tuple) -> bool:
    edge = buckets[_bucket(buckets, pair[0], pair[1])]
    while edge != NONE and (edges[edge, 0], edges[edge, 1]) != pair:
        edge = following[edge]
    return edge != NONE


@inner
def _link(edges: np.ndarray, buckets: np.ndarray, following: np.ndarray, edge: int) -> None:
    bucket = _bucket(buckets, edges[edge, 0], edges[edge, 1])
    following[edge], buckets[bucket] = buckets[bucket], edge


@inner
def _unlink(edges: np.ndarray, buckets: np.ndarray, following: np.ndarray, edge: int) -> None:
    chain, at = buckets, _bucket(buckets, edges[edge, 0], edges[edge, 1])
    while chain[at] != edge:
        chain, at = following, chain[at]
    chain[at] = following[edge]
