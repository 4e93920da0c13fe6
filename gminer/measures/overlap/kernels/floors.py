"""The least that an image can cost, given one of its edges and the cheapest edges around it."""

from typing import NamedTuple

import numpy as np

from gminer.compiled import inner, kernel


class Fans(NamedTuple):
    """A fan is some of a pattern's edges at one role, which compete for the same graph edges."""

    of_end: np.ndarray  # (pattern's edges, 2) the fan of each tail and head
    role: np.ndarray  # (fans,)
    size: np.ndarray  # (fans,)
    lies: np.ndarray  # (pattern's edges, 2, graph's edges) whether it fits forwards, and backwards


@kernel
def edge_floors(
    fans: Fans, ends: np.ndarray, edges: np.ndarray, prices: np.ndarray, n_vertices: int
) -> np.ndarray:
    """Bound the images that have only `edges`, which cost `prices`. `ends` is (2, graph's edges).

    The pattern has no parallel edges, so those at the two ends of an edge are all different.
    """
    at_role = np.zeros((fans.role.max() + 1, n_vertices))
    dearest = np.empty((len(fans.size), n_vertices))  # of the edges that a fan would choose
    for fan, size in enumerate(fans.size):
        cheapest = np.full((n_vertices, size), np.inf)
        _find_cheapest(fans, fan, ends, edges, prices, cheapest)
        for vertex in range(n_vertices):
            dearest[fan, vertex] = cheapest[vertex, size - 1]
            for place in range(size):
                at_role[fans.role[fan], vertex] += cheapest[vertex, place]
    floors = np.full(len(edges), np.inf)
    for line in range(len(fans.of_end)):
        for way in range(2):
            for at, edge in enumerate(edges):
                if fans.lies[line, way, edge]:
                    floor = -prices[at]  # both ends count it
                    for end in range(2):
                        fan, vertex = fans.of_end[line, end], ends[end ^ way, edge]
                        floor += at_role[fans.role[fan], vertex]
                        floor += max(prices[at] - dearest[fan, vertex], 0.0)
                    floors[at] = min(floors[at], floor)
    return floors


@inner
def _find_cheapest(
    fans: Fans,
    fan: int,
    ends: np.ndarray,
    edges: np.ndarray,
    prices: np.ndarray,
    cheapest: np.ndarray,
) -> None:
    """Fill each vertex's row with the lowest prices of the edges that the fan can have there."""
    for side in range(2):
        for at, edge in enumerate(edges):
            vertex, place = ends[side, edge], cheapest.shape[1] - 1
            if prices[at] < cheapest[vertex, place] and _fits(fans, fan, side, edge):
                while place and prices[at] < cheapest[vertex, place - 1]:
                    cheapest[vertex, place] = cheapest[vertex, place - 1]
                    place -= 1
                cheapest[vertex, place] = prices[at]


@inner
def _fits(fans: Fans, fan: int, side: int, edge: int) -> bool:
    for line in range(len(fans.of_end)):
        for end in range(2):
            if fans.of_end[line, end] == fan and fans.lies[line, end ^ side, edge]:
                return True
    return False
