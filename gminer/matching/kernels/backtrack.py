"""The one backtracking search: the images at one root whose price is below a limit.

A search can pause and go on later, because all its state is a cursor: the lowest embedding, in
the order of the plan, that it has not yet looked at. When a depth runs out of vertices, the search
jumps back to the latest depth of its conflict set, so one branch of a pattern is not tried again
for each way to place an unrelated branch.
"""

from typing import NamedTuple

import numpy as np

from gminer.compiled import inner, kernel, leading_zeros, signed, trailing_zeros, unsigned
from gminer.matching.kernels.adjacency import Adjacency, arcs_of, bisect, has
from gminer.matching.kernels.lookahead import Lookahead
from gminer.matching.kernels.plan import Plan
from gminer.matching.kernels.timing import Timing, is_in_time, next_in_reach, shorten
from gminer.vectors import SPARE_ROWS, copy_items

EXHAUSTED, SATISFIED, PAUSED = 0, 1, 2
FITS, MISFITS, NONE_FITS = 0, 1, 2  # of a proposed vertex; the last, of all that follow it too
STEPS_TO_ENTER, STEPS_TO_BISECT = 3, 3  # counted in looks at one neighbour
LOOKS_OF_A_RUN = 2  # that make a step
EVERYONE = -1


class Induced(NamedTuple):
    """What an induced search needs to see that two vertices have no edge but the pattern's."""

    between: np.ndarray  # (k, k) the pattern's edges between two roles; empty if not induced
    start: np.ndarray  # (ranks + 1,) uint32
    neighbours: np.ndarray  # sorted, and repeated for each edge of any label or direction
    rank: np.ndarray  # each vertex's rank in these lists, or empty if that is its number


class Space(NamedTuple):
    """Where a search looks."""

    adjacency: Adjacency
    domains: np.ndarray  # (k, words) for each role, the vertices that may take it
    prices: np.ndarray  # (vertices,), or empty if all are 0
    floors: np.ndarray  # (vertices,) at most the price, and rising with rank
    limit: float
    lookahead: Lookahead
    stop: np.ndarray  # (1,) raised by another thread
    induced: Induced
    timing: Timing | None = None


class Stack(NamedTuple):
    """A search's scratch, by depth and by link."""

    placed: np.ndarray
    conflicts: np.ndarray  # the earlier depths that have ruled out some vertex, as bits
    ceiling: np.ndarray
    pivot: np.ndarray  # the link with the fewest arcs, which proposes vertices to the others
    link_at: np.ndarray
    link_end: np.ndarray
    paid: np.ndarray
    promised: np.ndarray  # what is paid, and the least that all open branches will cost


@kernel
def make_stack(plan: Plan) -> Stack:
    table = np.zeros((6, len(plan.link_key)), np.int64)
    costs = np.zeros((2, len(plan.link_key)))
    return Stack(table[0], table[1], table[2], table[3], table[4], table[5], costs[0], costs[1])


@inner
def backtrack(
    space: Space,
    plan: Plan,
    stack: Stack,
    cursor: np.ndarray,
    images: np.ndarray,
    quota: int,
    patience: int,
) -> tuple[int, int, int]:
    """Find up to `quota` images from `cursor` on, within about `patience` steps.

    As many as fit are written to `images`, by role. Return how it ended, images and steps.
    """
    last = len(plan.role) - 1
    placed = stack.placed
    placed[0] = cursor[0]
    if last == 0:
        _write(plan, placed, images, 0)
        return EXHAUSTED, 1, 1
    if len(space.prices):
        stack.paid[0] = space.prices[placed[0]]
    if len(space.lookahead.below):
        stack.promised[0] = stack.paid[0] + space.lookahead.below[0, placed[0]]
        if stack.promised[0] >= space.limit:
            return EXHAUSTED, 0, 1
    is_plain = _is_untimed(space.timing) and not len(space.prices) + len(space.induced.between)
    last_is_a_leaf = (
        is_plain and quota > 1 and plan.first_link[last] + 1 == plan.first_link[last + 1]
    )
    found = steps = 0
    depth = signed(1)
    entering = replaying = True
    while True:
        if entering:
            _enter(space, plan, stack, depth, cursor[unsigned(depth)] if replaying else 0)
            steps += STEPS_TO_ENTER + _enter_in_time(space.timing, plan, stack, depth)
        vertex, looks = _propose(space, plan, stack, depth)
        steps += looks
        replaying = replaying and vertex == cursor[unsigned(depth)]
        entering = vertex >= 0 and depth < last
        if vertex < 0:
            conflicts = stack.conflicts[unsigned(depth)] & ((1 << depth) - 1)
            depth = 63 - leading_zeros(conflicts)
            if depth == 0:
                return EXHAUSTED, found, steps
            stack.conflicts[unsigned(depth)] |= conflicts
        elif depth == last:
            _write(plan, placed, images, found)
            found += 1
            if last_is_a_leaf:
                found, looks = _run_on(space, plan, stack, images, found, quota)
                steps += looks // LOOKS_OF_A_RUN
            stack.conflicts[unsigned(last)] = EVERYONE
            if found == quota:
                _save(placed, depth, cursor)
                cursor[last] += 1
                return SATISFIED, found, steps
        elif not replaying and (steps > patience or space.stop[0]):
            _save(placed, depth, cursor)
            return PAUSED, found, steps
        else:
            depth += 1


@inner
def _enter(space: Space, plan: Plan, stack: Stack, depth: int, lowest: int) -> None:
    """Find the arcs that lead to this depth, from the vertex `lowest` on."""
    here = unsigned(depth)
    conflicts = EVERYONE if lowest else plan.above[here] | plan.below[here]
    ceiling = 1 << 32
    others = plan.above[here]
    while others:
        lowest = max(lowest, stack.placed[unsigned(trailing_zeros(others))] + 1)
        others &= others - 1
    others = plan.below[here]
    while others:
        ceiling = min(ceiling, stack.placed[unsigned(trailing_zeros(others))])
        others &= others - 1
    fewest = 1 << 32
    pivot = unsigned(0)
    for link in range(unsigned(plan.first_link[here]), unsigned(plan.first_link[depth + 1])):
        earlier = plan.link_depth[link]
        begin, end = arcs_of(space.adjacency, stack.placed[unsigned(earlier)], plan.link_key[link])
        stack.link_at[link], stack.link_end[link] = begin, end
        conflicts |= 1 << earlier
        if end - begin < fewest:
            fewest, pivot = end - begin, link
    # Without this, a star of k leaves tries all 2^k subsets of a hub with too few neighbours.
    stack.link_at[pivot] += plan.twins_below[here]
    stack.link_end[pivot] -= plan.twins_above[here]
    if lowest:
        neighbours = space.adjacency.neighbours
        stack.link_at[pivot] = bisect(
            neighbours, stack.link_at[pivot], stack.link_end[pivot], lowest
        )
    stack.conflicts[here], stack.ceiling[here], stack.pivot[here] = conflicts, ceiling, pivot


@inner
def _run_on(
    space: Space, plan: Plan, stack: Stack, images: np.ndarray, found: int, quota: int
) -> tuple[int, int]:
    """Take the images that differ from the last only in its leaf, up to the next placed vertex.

    Nothing but its domain can rule out such a leaf. Return the images so far, and the looks.
    """
    last, k = unsigned(len(plan.role) - 1), len(plan.role)
    pivot, role, vertex = unsigned(stack.pivot[last]), plan.role[last], stack.placed[last]
    ceiling = stack.ceiling[last]
    for other in stack.placed[:k]:
        ceiling = min(ceiling, other if other > vertex else ceiling)
    first = at = stack.link_at[pivot]
    model, is_written = k * (found - 1), found < len(images)
    most = min(quota, len(images) - SPARE_ROWS) if is_written else quota
    while at < stack.link_end[pivot] and found < most:
        other = signed(space.adjacency.neighbours[unsigned(at)])
        if other >= ceiling:
            break
        if is_written:
            copy_items(images, model, k, images, k * found)
            images[unsigned(found), unsigned(role)] = other
        fits = has(space.domains, role, other)
        at, found, vertex = at + 1, found + fits, other if fits else vertex
    stack.link_at[pivot], stack.placed[last] = at, vertex
    return found, at - first


@inner
def _is_untimed(timing: Timing | None) -> bool:
    return timing is None


@inner
def _enter_in_time(timing: Timing | None, plan: Plan, stack: Stack, depth: int) -> int:
    """What time rules out depends on all the earlier depths. Return the steps."""
    if timing is None:
        return 0
    stack.conflicts[unsigned(depth)] = EVERYONE
    pivot = unsigned(stack.pivot[unsigned(depth)])
    n_arcs = stack.link_end[pivot] - stack.link_at[pivot]
    return shorten(timing, plan.role, stack.placed, depth, n_arcs)


@inner
def _propose(space: Space, plan: Plan, stack: Stack, depth: int) -> tuple[int, int]:
    """Place the next vertex that fits this depth. Return it, or -1, and the steps taken."""
    here = unsigned(depth)
    pivot = unsigned(stack.pivot[here])
    first = at = stack.link_at[pivot]
    end, ceiling = stack.link_end[pivot], stack.ceiling[here]
    priced = len(space.prices) > 0
    room, promised = _allowance(space, plan, stack, depth) if priced else (0.0, 0.0)
    probes = 0
    while at < end:
        skipped = next_in_reach(space.timing, space.adjacency.neighbours, at, end, depth) - at
        first, at = first + skipped, at + skipped
        if at == end:
            break
        vertex = signed(space.adjacency.neighbours[unsigned(at)])
        at += 1
        if vertex >= ceiling:
            break
        fit = _afford(space, plan, stack, depth, vertex, room, promised) if priced else FITS
        if fit == FITS and has(space.domains, plan.role[here], vertex):
            fit, looks = _intersect(space.adjacency.neighbours, plan, stack, depth, vertex)
            probes += looks
            if fit == FITS:
                earlier, looks = _conflict(space.induced, plan, stack, depth, vertex)
                probes += looks
                if earlier < 0:
                    is_fit, looks = is_in_time(space.timing, stack.placed, depth, vertex)
                    probes += looks
                    if is_fit:
                        stack.link_at[pivot], stack.placed[here] = at, vertex
                        return vertex, at - first + probes
                else:
                    stack.conflicts[here] |= 1 << earlier
        if fit == NONE_FITS:
            break
    return -1, at - first + probes


@inner
def _allowance(space: Space, plan: Plan, stack: Stack, depth: int) -> tuple[float, float]:
    """The most that this depth and its followers may cost, and the least that all else will.

    A priced image is rooted at its cheapest vertex, so no other costs less than the root.
    """
    here, before = unsigned(depth), unsigned(depth - 1)
    least = plan.above_root[here] * space.floors[unsigned(stack.placed[0])]
    room = space.limit - stack.paid[before] - least
    if not len(space.lookahead.below):
        return room, 0.0
    parent = stack.placed[unsigned(plan.link_depth[unsigned(plan.first_link[here])])]
    return room, stack.promised[before] - space.lookahead.branch[here, unsigned(parent)]


@inner
def _afford(
    space: Space, plan: Plan, stack: Stack, depth: int, vertex: int, room: float, promised: float
) -> int:
    """Whether an image with this vertex may still be cheap. Later vertices have higher floors."""
    here, it = unsigned(depth), unsigned(vertex)
    price, floor, followers = space.prices[it], space.floors[it], plan.followers[here]
    below = space.lookahead.below[here, it] if len(space.lookahead.below) else 0.0
    if (price + followers * floor < room) & (promised + price + below < space.limit):
        stack.paid[here] = stack.paid[unsigned(depth - 1)] + price
        stack.promised[here] = promised + price + below
        return FITS
    stack.conflicts[here] = EVERYONE
    is_last = (1 + followers) * floor >= room or promised + floor >= space.limit
    return NONE_FITS if is_last else MISFITS


@inner
def _intersect(
    neighbours: np.ndarray, plan: Plan, stack: Stack, depth: int, vertex: int
) -> tuple[int, int]:
    """Whether the lists of the other links have the pivot's vertex too, and the steps taken."""
    pivot, steps = unsigned(stack.pivot[unsigned(depth)]), 0
    first, last = plan.first_link[unsigned(depth)], plan.first_link[unsigned(depth + 1)]
    for link in range(unsigned(first), unsigned(last)):
        if link != pivot:
            steps += STEPS_TO_BISECT
            there = bisect(neighbours, stack.link_at[link], stack.link_end[link], vertex)
            stack.link_at[link] = there
            if there == stack.link_end[link]:
                return NONE_FITS, steps
            if neighbours[unsigned(there)] != vertex:
                return MISFITS, steps
    return FITS, steps


@inner
def _conflict(
    induced: Induced, plan: Plan, stack: Stack, depth: int, vertex: int
) -> tuple[int, int]:
    """An earlier depth whose vertex rules this one out, or -1, and the steps taken."""
    earlier = -1
    for other in range(depth):
        earlier = other if stack.placed[unsigned(other)] == vertex else earlier
    if earlier >= 0 or not len(induced.between):
        return earlier, 0
    return _has_further_edge(induced, plan, stack, depth, vertex), STEPS_TO_BISECT * depth


@inner
def _has_further_edge(induced: Induced, plan: Plan, stack: Stack, depth: int, vertex: int) -> int:
    """The first earlier depth with which `vertex` shares more edges than it should, or -1."""
    here = induced.rank[vertex] if len(induced.rank) else vertex
    begin, end = signed(induced.start[here]), signed(induced.start[here + 1])
    for earlier in range(depth):
        other = stack.placed[earlier]
        other = induced.rank[other] if len(induced.rank) else other
        further = bisect(induced.neighbours, begin, end, other)
        further += induced.between[plan.role[depth], plan.role[earlier]]
        if further < end and induced.neighbours[further] == other:
            return earlier
    return -1


@inner
def _write(plan: Plan, placed: np.ndarray, images: np.ndarray, row: int) -> None:
    if row < len(images):
        for depth in range(len(plan.role)):
            images[unsigned(row), unsigned(plan.role[depth])] = placed[depth]


@inner
def _save(placed: np.ndarray, depth: int, cursor: np.ndarray) -> None:
    for at in range(len(cursor)):
        cursor[at] = placed[at] if at <= depth else 0
