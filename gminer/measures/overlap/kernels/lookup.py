"""From an image's vertices to its edges, to its surroundings, and to numbers for any keys."""

from typing import NamedTuple

import numpy as np

from gminer.compiled import inner, kernel, signed

ANY = -1


class Incident(NamedTuple):
    """The edges at each vertex, of either direction, sorted by the rank of their far end."""

    start: np.ndarray  # (ranks + 1,) int64
    far: np.ndarray  # int32, as are the rest
    edge: np.ndarray  # the graph's number of the edge
    code: np.ndarray  # of its label
    back: np.ndarray  # 1 if it is directed and points here
    pair: np.ndarray  # a number that all edges between the same two vertices share


@inner
def _first_to(incident: Incident, near: int, far: int) -> int:
    begin, end = incident.start[near], incident.start[near + 1]
    while begin < end:
        middle = (begin + end) >> 1
        below = incident.far[np.uint64(middle)] < far
        begin = middle + 1 if below else begin
        end = end if below else middle
    return begin


@kernel
def with_edges(
    incident: Incident, maps: np.ndarray, edges: np.ndarray, directed: bool
) -> np.ndarray:
    """Append to each map the edge that each row (tail, head, code) of `edges` lies on."""
    k = maps.shape[1]
    rows = np.empty((len(maps), k + len(edges)), np.int32)
    for row in range(len(maps)):
        for role in range(k):
            rows[row, role] = maps[row, role]
        for edge in range(len(edges)):
            tail, head, code = maps[row, edges[edge, 0]], maps[row, edges[edge, 1]], edges[edge, 2]
            back = directed and head < tail
            at = _first_to(incident, min(tail, head), max(tail, head))  # the shorter list
            while incident.back[at] != back or ANY != code != incident.code[at]:
                at += 1
            rows[row, k + edge] = incident.edge[at]
    return rows


@kernel
def pairs_of_arcs(
    incident: Incident, start: np.ndarray, neighbours: np.ndarray, slots: int
) -> np.ndarray:
    """The pair of each arc in the matcher's lists, of which a vertex has `slots`."""
    pairs = np.empty(len(neighbours), np.int32)
    for near in range(len(incident.start) - 1):
        for arc in range(start[near * slots], start[(near + 1) * slots]):
            pairs[arc] = incident.pair[_first_to(incident, near, signed(neighbours[arc]))]
    return pairs


@kernel
def kept_arcs(
    start: np.ndarray, pairs: np.ndarray, is_kept: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return where each list starts if only the arcs of some pairs are kept, and those arcs."""
    before = np.empty(len(pairs) + 1, np.uint32)
    arcs = np.empty(len(pairs) + 1, np.int64)
    count = 0
    for arc in range(len(pairs)):
        before[arc], arcs[count] = count, arc
        count += is_kept[pairs[arc]]
    before[len(pairs)] = count
    moved = np.empty(len(start), np.uint32)
    for slot in range(len(start)):
        moved[slot] = before[start[slot]]
    return moved, arcs[:count]


@kernel
def surroundings(
    incident: Incident, maps: np.ndarray, radius: int, n_pairs: int
) -> tuple[np.ndarray, np.ndarray]:
    """For each map, the vertices within `radius` of it or, given `n_pairs`, the pairs at those."""
    n = len(incident.start) - 1
    reached_by, listed_by = np.zeros(n, np.int32), np.zeros(n_pairs, np.int32)
    queue = np.empty(n, np.int32)
    start = np.zeros(len(maps) + 1, np.int64)
    entries = np.empty(2 * max(n, n_pairs), np.int32)
    filled = 0
    for row in range(len(maps)):
        if filled + max(n, n_pairs) > len(entries):
            larger = np.empty(2 * len(entries), np.int32)
            for at in range(filled):
                larger[at] = entries[at]
            entries = larger
        for vertex in queue[: _reach(incident, maps[row], radius, reached_by, row + 1, queue)]:
            if not n_pairs:
                entries[filled] = vertex
                filled += 1
                continue
            for pair in incident.pair[incident.start[vertex] : incident.start[vertex + 1]]:
                if listed_by[pair] <= row:
                    listed_by[pair] = row + 1
                    entries[filled] = pair
                    filled += 1
        start[row + 1] = filled
    return start, entries[:filled]


@inner
def _reach(
    incident: Incident,
    sources: np.ndarray,
    radius: int,
    marks: np.ndarray,
    mark: int,
    queue: np.ndarray,
) -> int:
    """Queue the vertices within `radius` of the sources, and return how many they are."""
    begin, end = 0, len(sources)
    for at in range(end):
        queue[at], marks[sources[at]] = sources[at], mark
    while radius and begin < end:
        layer = queue[begin:end]
        begin, radius = end, radius - 1
        for vertex in layer:
            for far in incident.far[incident.start[vertex] : incident.start[vertex + 1]]:
                if marks[far] != mark:
                    queue[end], marks[far] = far, mark
                    end += 1
    return end


@kernel
def number_keys(
    keys: np.ndarray, table: np.ndarray, known: np.ndarray, n_known: int
) -> tuple[np.ndarray, int]:
    """Return each key's place in `known`, which new ones are added to, and how many it now has.

    `table` is a hash table of those places plus 1. Its size is a power of 2, and never reached.
    """
    numbers = np.empty(len(keys), np.int32)
    for at, key in enumerate(keys):
        slot = ((key ^ key >> 29) * 0x2545F4914F6CDD1D >> 30) & (len(table) - 1)
        while table[slot] and known[table[slot] - 1] != key:
            slot = (slot + 1) & (len(table) - 1)
        if not table[slot]:
            known[n_known] = key
            n_known += 1
            table[slot] = n_known
        numbers[at] = table[slot] - 1
    return numbers, n_known
