"""Tallies the connected sets of k vertices by the subgraph that they induce (Wernicke's ESU).

A set grows from its vertex of highest rank. A vertex's `state` codes its label and its pairs with
the vertices placed so far, and a set's code is the sequence of its vertices' states. The last
vertex is never placed: those that the last but one leaves untouched are added up by state.
"""

from typing import NamedTuple

import numpy as np

from gminer.compiled import inner, kernel, signed, unsigned
from gminer.counting.kernels.codes import NO_LABEL, NO_VERTICES, PREFIX, Codes, extended
from gminer.counting.kernels.pairs import Pairs

DEPTH_BITS = 6  # an item of a state is a kind, and then the depth of the pair's other end
UNSEEN = 1 << 40


class Walk(NamedTuple):
    pairs: Pairs
    codes: Codes
    state: np.ndarray  # (vertices,)
    place: np.ndarray  # (vertices,) in the queue, or UNSEEN
    queue: np.ndarray  # the root, and the neighbours of the placed vertices, as they were met
    distinct: np.ndarray  # the states of the vertices that wait to be the last two
    waiting: np.ndarray  # (codes, 2) how many of them have a state, and how many are touched
    counts: np.ndarray  # (codes,) by a set's code
    stop: np.ndarray


@kernel
def tally(walk: Walk, labels: np.ndarray, size: int, piece: int, pieces: int) -> None:
    """Add one of `pieces` shares of the sets to `counts`. End early if the codes run out."""
    _tally(walk, labels, size, piece, pieces, np.zeros((3, size), np.int64))


@inner
def _tally(
    walk: Walk, labels: np.ndarray, size: int, piece: int, pieces: int, stack: np.ndarray
) -> None:
    at, end, code = stack[0], stack[1], stack[2]  # by depth
    for vertex in range(len(labels)):
        walk.state[vertex] = extended(walk.codes, NO_LABEL, labels[vertex])
        walk.place[vertex] = UNSEEN
    shared_out = min(1, size - 2)  # a hub may have most of the sets, so roots are too coarse
    for root in range(len(labels)):
        walk.queue[0], at[0], end[0], code[0] = root, 0, 1, NO_VERTICES
        walk.place[root] = depth = signed(0)
        while depth >= 0:
            if walk.stop[0] or walk.codes.room[0] < 0:
                return
            stride = pieces if depth == shared_out else 1
            if depth == size - 2:
                _finish(walk, code[depth], depth, at[depth], end[depth], root + piece, stride)
                at[depth] = end[depth]
            if at[depth] == end[depth]:
                depth -= 1
                if depth >= 0:
                    _lift(walk, walk.queue[at[depth] - 1], end[depth])
                continue
            vertex = walk.queue[at[depth]]
            at[depth] += 1
            if (root + piece + at[depth]) % stride == 0:
                code[depth + 1] = extended(walk.codes, code[depth], walk.state[vertex])
                at[depth + 1], end[depth + 1] = at[depth], _place(walk, vertex, depth, end[depth])
                depth += 1
        walk.place[root] = UNSEEN


@inner
def _place(walk: Walk, vertex: int, depth: int, end: int) -> int:
    """Tell a vertex's neighbours of it, and queue the new ones. Return the queue's end."""
    pairs = walk.pairs
    for at in range(unsigned(pairs.start[vertex]), unsigned(pairs.start[vertex + 1])):
        other = pairs.neighbours[at]
        if other >= walk.queue[0]:
            break
        if walk.place[other] > walk.place[vertex]:
            item = signed(pairs.kinds[at]) << DEPTH_BITS | depth
            walk.state[other] = extended(walk.codes, walk.state[other], item)
            if walk.place[other] == UNSEEN:
                walk.place[other], walk.queue[end] = end, other
                end += 1
    return end


@inner
def _lift(walk: Walk, vertex: int, end: int) -> None:
    pairs = walk.pairs
    for at in range(unsigned(pairs.start[vertex]), unsigned(pairs.start[vertex + 1])):
        other = pairs.neighbours[at]
        if other >= walk.queue[0]:
            break
        if walk.place[other] > walk.place[vertex]:
            walk.state[other] = walk.codes.steps[walk.state[other], PREFIX]
            if walk.place[other] >= end:
                walk.place[other] = UNSEEN


@inner
def _finish(
    walk: Walk, code: int, depth: int, begin: int, end: int, turn: int, stride: int
) -> None:
    """Count the ways to add two more vertices, the first of them from the queue."""
    pairs, codes, waiting, root = walk.pairs, walk.codes, walk.waiting, walk.queue[0]
    n_states = 0
    for place in range(begin, end):
        state = unsigned(walk.state[unsigned(walk.queue[place])])
        walk.distinct[n_states] = state
        n_states += waiting[state, 0] == 0
        waiting[state, 0] += 1
    for place in range(begin, end):
        vertex = walk.queue[place]
        waiting[walk.state[vertex], 0] -= 1
        if (stride > 1 and (turn + place) % stride) or walk.stop[0]:
            continue
        all_but_one = extended(codes, code, walk.state[vertex])
        for at in range(unsigned(pairs.start[vertex]), unsigned(pairs.start[vertex + 1])):
            other = pairs.neighbours[at]
            if other >= root:
                break
            if walk.place[other] > place:
                before = walk.state[other]
                after = extended(codes, before, signed(pairs.kinds[at]) << DEPTH_BITS | depth)
                walk.counts[unsigned(extended(codes, all_but_one, after))] += 1
                waiting[unsigned(before), 1] += walk.place[other] != UNSEEN
        for at in range(unsigned(n_states)):
            state = unsigned(walk.distinct[at])
            untouched = waiting[state, 0] - waiting[state, 1]
            waiting[state, 1] = 0
            if untouched:
                walk.counts[unsigned(extended(codes, all_but_one, signed(state)))] += untouched
