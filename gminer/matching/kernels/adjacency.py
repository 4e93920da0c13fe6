"""Sorted neighbour lists, and sets of vertices as bits.

Vertices are numbered by rank: by degree in the graph's own lists, and by price in those of a
pricing pass. So a sorted list holds the preferred vertices first, and a bound on rank cuts it.
"""

from typing import NamedTuple

import numpy as np

from gminer.compiled import (
    count_bits,
    inner,
    kernel,
    short_kernel,
    signed,
    trailing_zeros,
    unsigned,
)


class Adjacency(NamedTuple):
    """Arcs sorted by (vertex, key, neighbour). A key says an arc's type and the far end's label.

    Each vertex has `slots` lists, and 2**shift keys share one. The shift is 0 unless there are so
    many keys that a slot for each would not fit in memory.
    """

    start: np.ndarray  # (vertices * slots + 1,) uint32
    neighbours: np.ndarray  # (arcs,) uint32
    keys: np.ndarray  # (arcs,) int64, or empty if the shift is 0
    slots: int
    shift: int


@inner
def bisect(values: np.ndarray, begin: int, end: int, wanted: int) -> int:
    """The first position in a sorted range whose value is at least `wanted`."""
    while begin < end:
        middle = (begin + end) >> 1
        below = values[unsigned(middle)] < wanted
        begin = middle + 1 if below else begin
        end = end if below else middle
    return begin


@inner
def arcs_of(adjacency: Adjacency, vertex: int, key: int) -> tuple[int, int]:
    """The range of `neighbours` that a vertex reaches by arcs with this key."""
    slot = vertex * adjacency.slots + (key >> adjacency.shift)
    begin = signed(adjacency.start[unsigned(slot)])
    end = signed(adjacency.start[unsigned(slot + 1)])
    if adjacency.shift:
        begin = bisect(adjacency.keys, begin, end, key)
        end = bisect(adjacency.keys, begin, end, key + 1)
    return begin, end


@kernel
def key_by_key(adjacency: Adjacency, keys: np.ndarray, start: np.ndarray, into: np.ndarray) -> int:
    """Copy the arcs with some keys, those of each key together. Return how many there are."""
    n_vertices, filled = (len(start) - 1) // len(keys), 0
    for at in range(len(keys)):
        for vertex in range(n_vertices):
            for arc in range(*arcs_of(adjacency, vertex, keys[at])):
                into[unsigned(filled)] = adjacency.neighbours[unsigned(arc)]
                filled += 1
            start[at * n_vertices + vertex + 1] = filled
    return filled


@kernel
def group(slot_of: np.ndarray, values: np.ndarray, n_slots: int) -> tuple[np.ndarray, np.ndarray]:
    """A stable counting sort. Return where each slot starts, and the values in order of slot."""
    start = np.zeros(n_slots + 2, np.uint32)
    for slot in slot_of:
        start[slot + 2] += 1
    for slot in range(n_slots):
        start[slot + 2] += start[slot + 1]
    grouped = np.empty(len(values), np.uint32)
    for at, slot in enumerate(slot_of):
        grouped[start[slot + 1]] = values[at]
        start[slot + 1] += 1
    return start[:-1], grouped


@inner
def has(sets: np.ndarray, row: int, vertex: int) -> bool:
    return sets[unsigned(row), unsigned(vertex >> 6)] >> (vertex & 63) & 1 != 0


@inner
def add(sets: np.ndarray, row: int, vertex: int) -> None:
    sets[unsigned(row), unsigned(vertex >> 6)] |= 1 << (vertex & 63)


@inner
def discard(sets: np.ndarray, row: int, vertex: int) -> None:
    sets[unsigned(row), unsigned(vertex >> 6)] &= ~(1 << (vertex & 63))


@inner
def next_member(sets: np.ndarray, row: int, vertex: int) -> int:
    """The lowest member that is at least `vertex`, or -1."""
    ignored = vertex & 63
    for at in range(vertex >> 6, sets.shape[1]):
        word = sets[unsigned(row), unsigned(at)] >> ignored << ignored
        if word:
            return at * 64 + trailing_zeros(word)
        ignored = 0
    return -1


@short_kernel
def set_sizes(sets: np.ndarray) -> np.ndarray:
    sizes = np.zeros(len(sets), np.int64)
    for row in range(len(sets)):
        for word in sets[row]:
            sizes[row] += count_bits(word)
    return sizes


@short_kernel
def union_size(sets: np.ndarray, rows: int) -> int:
    """How many vertices are in any of the rows whose bit is set."""
    size = 0
    for at in range(sets.shape[1]):
        word, left = 0, rows
        while left:
            word |= sets[trailing_zeros(left), at]
            left &= left - 1
        size += count_bits(word)
    return size


@short_kernel
def inherit(sets: np.ndarray, theirs: np.ndarray, place: np.ndarray) -> None:
    """Intersect each row with the row `place[row]` of `theirs`, unless that is negative."""
    for row in range(len(sets)):
        if place[row] >= 0:
            mine, other = sets[row], theirs[place[row]]
            for word in range(len(mine)):
                mine[word] &= other[word]
