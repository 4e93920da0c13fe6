"""The cyclic breadth-first pass: every root gives one image before any gives a second.

What a pass does with an image makes it the thesis's listing, a greedy packing or a pricing pass.
No root may hold up the others: one that overruns its turn is put off until they are done.
"""

from typing import NamedTuple

import numpy as np

from gminer.compiled import inner, kernel, signed, unsigned
from gminer.matching.kernels.adjacency import add, arcs_of, discard, has, next_member
from gminer.matching.kernels.backtrack import PAUSED, SATISFIED, Space, Stack, backtrack, make_stack
from gminer.matching.kernels.plan import END, END_KEY, MIDDLE, MIDDLE_KEY, Plan
from gminer.matching.kernels.scout import ARCS_WORTH_SCOUTING, LISTS_AHEAD, ROOTS_AHEAD, scout

LIST = 0  # leave everything as it is
EXHAUST = 1  # the same, but a root's turn lasts for as long as images come easily
TAKE = 2  # take the image's vertices out of the domains
RAISE = 3  # raise the prices of the image's vertices until it is no longer cheap

# The most images of a turn. Images that are priced together teach the LP more than their first.
QUOTAS = 1, 1 << 62, 1, 6

TURN, WAITING, ROUND_END, PUT_OFF = 0, 1, 2, 3
STEPS_OF_AN_EASY_IMAGE = 30
PATIENCE_OF_A_MARK = 8  # marks are made again in each turn, so a turn has to be worth them


class Roots(NamedTuple):
    """The roots that may have more images, so that a pass can go on where the last one stopped."""

    cursors: np.ndarray  # (roots, k) int32
    put_off: np.ndarray  # the same, of which PUT_OFF rows are in use
    queue: np.ndarray  # cursors below WAITING had their TURN in this round, which goes to ROUND_END


class Rule(NamedTuple):
    action: int
    orbit: int  # TAKE: the roles that a vertex can't take if it has no image as a root
    patience: int  # the most steps that a root takes in one turn
    tau: int  # the most images of the pass
    steps: int  # the most steps of the pass
    overshoot: float  # RAISE: prices rise by this many times an image's shortfall


@kernel
def make_roots(domains: np.ndarray, role: int, size: int, end: int) -> Roots:
    """Queue the members of a role's domain, of which there are `size`, below the rank `end`."""
    cursors = np.zeros((min(size, end), len(domains)), np.int32)
    count = 0
    vertex = next_member(domains, role, 0)
    while 0 <= vertex < end:
        cursors[count, 0] = vertex
        count += 1
        vertex = next_member(domains, role, vertex + 1)
    queue = np.zeros(4, np.int64)
    queue[ROUND_END] = count
    return Roots(cursors, np.empty((count, len(domains)), np.int32), queue)


@kernel
def cycle(
    space: Space, plan: Plan, roots: Roots, rule: Rule, wedge_ends: np.ndarray, images: np.ndarray
) -> tuple[int, int]:
    """Run one pass. As many images as fit are written. Return the images found and the steps.

    `wedge_ends` is empty, or the domain of the end of the plan's wedge, as one row. That row of
    the space is then empty, and holds during a turn just the ends that the root has a wedge to.
    """
    is_large = rule.action == EXHAUST and len(space.adjacency.neighbours) > ARCS_WORTH_SCOUTING
    walk = np.empty((LISTS_AHEAD if is_large else 0, 2), np.int32)
    return _cycle(space, plan, make_stack(plan), walk, roots, rule, wedge_ends, images)


@inner
def _cycle(
    space: Space,
    plan: Plan,
    stack: Stack,
    walk: np.ndarray,
    roots: Roots,
    rule: Rule,
    wedge_ends: np.ndarray,
    images: np.ndarray,
) -> tuple[int, int]:
    cursors, queue = roots.cursors, roots.queue
    turn, waiting, round_end = queue[TURN], queue[WAITING], queue[ROUND_END]
    found = steps = 0
    while turn < round_end and found < rule.tau and steps <= rule.steps and not space.stop[0]:
        if len(walk) and turn % ROOTS_AHEAD == 0:
            ahead = cursors[turn : min(turn + ROOTS_AHEAD, round_end)]
            scout(space.adjacency, space.domains, plan, ahead, walk)
        cursor, root = cursors[turn], cursors[turn, 0]
        marks = _mark_wedges(space, plan, wedge_ends, root, np.True_) if len(wedge_ends) else 0
        if marks if len(wedge_ends) else has(space.domains, plan.role[0], root):
            quota = min(QUOTAS[rule.action], rule.tau - found)
            patience = min(rule.patience + PATIENCE_OF_A_MARK * marks, rule.steps - steps)
            outcome, more, taken = backtrack(
                space, plan, stack, cursor, images[found:], quota, patience
            )
            if marks:
                _mark_wedges(space, plan, wedge_ends, root, np.False_)
            if rule.action == TAKE:
                _take(space.domains, stack.placed, more, outcome != PAUSED, rule.orbit)
            elif rule.action == RAISE:
                for row in range(found, found + more):
                    _raise(space, images[row], rule.overshoot)
            found += more
            steps += taken + marks
            if (
                outcome == PAUSED
                and rule.action == EXHAUST
                and more * STEPS_OF_AN_EASY_IMAGE > taken
            ):
                continue
            if outcome == PAUSED and steps <= rule.steps:
                _copy(cursor, roots.put_off[queue[PUT_OFF]])
                queue[PUT_OFF] += 1
            elif outcome in (PAUSED, SATISFIED):
                _copy(cursor, cursors[waiting])
                waiting += 1
        steps += 1
        turn += 1
        if turn == round_end:
            turn, waiting, round_end = 0, 0, waiting
    queue[TURN], queue[WAITING], queue[ROUND_END] = turn, waiting, round_end
    return found, steps


@inner
def _mark_wedges(space: Space, plan: Plan, ends: np.ndarray, root: int, is_on: np.bool) -> int:
    """Admit or clear the ends of the root's wedges. Return how many wedges were looked at."""
    neighbours, wedge, looks = space.adjacency.neighbours, plan.wedge, 0
    first, last = arcs_of(space.adjacency, root, wedge[MIDDLE_KEY])
    for arc in range(first, last):
        middle = signed(neighbours[unsigned(arc)])
        if middle >= root:
            break
        if has(space.domains, wedge[MIDDLE], middle):
            begin, end = arcs_of(space.adjacency, middle, wedge[END_KEY])
            looks += end - begin
            for at in range(begin, end):
                vertex = signed(neighbours[unsigned(at)])
                if not is_on:
                    discard(space.domains, wedge[END], vertex)
                elif has(ends, 0, vertex):
                    add(space.domains, wedge[END], vertex)
    return looks


@inner
def _take(domains: np.ndarray, placed: np.ndarray, found: int, is_done: bool, orbit: int) -> None:
    """An image's vertices leave all the domains, and a root without one those of its orbit."""
    for role in range(len(domains)):
        if found:
            for depth in range(len(domains)):
                discard(domains, role, placed[depth])
        elif is_done and orbit >> role & 1:
            discard(domains, role, placed[0])


@inner
def _raise(space: Space, image: np.ndarray, overshoot: float) -> None:
    k = len(image)
    shortfall = space.limit + 1e-12  # past the limit, whatever the rounding
    for vertex in image:
        shortfall -= space.prices[vertex]
    for vertex in image:
        space.prices[vertex] += overshoot * max(shortfall, 0.0) / k


@inner
def _copy(cursor: np.ndarray, into: np.ndarray) -> None:
    for depth in range(len(cursor)):
        into[depth] = cursor[depth]
