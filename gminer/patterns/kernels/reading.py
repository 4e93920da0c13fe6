"""How a batch of patterns reads: the order of their vertices, and the chains of their notation.

`edges` is (patterns, m, 3) with rows (tail, head, label).
"""

import numpy as np

from gminer.compiled import inner, kernel
from gminer.patterns.pattern import NO_STOP, walk_chains

AGAINST_AN_ARC = 1 << 20

_walk_chains = inner(walk_chains)


@kernel
def place_depth_first(edges: np.ndarray, directed: bool, places: np.ndarray) -> None:
    """Number each pattern's vertices from an end, in (patterns, k) `places` that hold -1."""
    k = places.shape[1]
    degrees, path = np.empty(k, np.int64), np.empty(k, np.int64)
    for at in range(len(places)):
        _depth_first(edges[at], AGAINST_AN_ARC * directed, degrees, path, places[at])


@inner
def _depth_first(
    edges: np.ndarray, against: int, degrees: np.ndarray, path: np.ndarray, place: np.ndarray
) -> None:
    """The start has no arc into it if that can be, and then the lowest degree."""
    m = len(edges)
    for vertex in range(len(place)):
        degrees[vertex] = path[vertex] = 0
    for edge in range(m):
        degrees[edges[edge, 0]] += 1
        degrees[edges[edge, 1]] += 1
        path[edges[edge, 1]] = against
    start = 0
    for vertex in range(len(place)):
        if degrees[vertex] + path[vertex] < degrees[start] + path[start]:
            start = vertex
    path[0], place[start], depth, placed = start, 0, 0, 1
    while placed < len(place):
        # The best step goes along an arc, then to a high degree, and then to a low vertex.
        here, best, onward = path[depth], -2 * AGAINST_AN_ARC, -1
        for edge in range(m):
            for side in range(2):
                other = edges[edge, 1 - side]
                if edges[edge, side] == here and place[other] < 0:
                    merit = (degrees[other] << 6) - other - side * against
                    if merit > best:
                        best, onward = merit, other
        if onward < 0:
            depth -= 1
        else:
            depth += 1
            path[depth], place[onward], placed = onward, placed, placed + 1


@kernel
def place_as_they_appear(events: np.ndarray, directed: bool, places: np.ndarray) -> None:
    """The same for events in their order. An undirected one ends where the next ones go on."""
    m = events.shape[1]
    for at in range(len(places)):
        its, placed = events[at], 0
        for event in range(m):
            tail, head = its[event, 0], its[event, 1]
            for later in range(event + 1, 0 if directed else m):
                has_tail = its[later, 0] == tail or its[later, 1] == tail
                if has_tail != (its[later, 0] == head or its[later, 1] == head):
                    tail, head = (head, tail) if has_tail else (tail, head)
                    break
            for vertex in (tail, head):
                if places[at, vertex] < 0:
                    places[at, vertex], placed = placed, placed + 1


@kernel
def find_chains(
    edges: np.ndarray, directed: bool, timed: bool, order: np.ndarray, stops: np.ndarray
) -> None:
    """Walk the chains of each pattern.

    stops: (2, patterns, 2m) all the stops, and those at which a vertex first appears.
    """
    for at in range(len(edges)):
        _walk_chains(edges[at], directed, timed, order[at], stops[0, at])
        seen = 0
        for stop in range(stops.shape[2]):
            vertex = stops[0, at, stop]
            is_first = vertex != NO_STOP and not seen >> vertex & 1
            stops[1, at, stop] = vertex if is_first else NO_STOP
            if is_first:
                seen |= 1 << vertex
