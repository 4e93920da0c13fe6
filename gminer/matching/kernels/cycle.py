"""The cyclic breadth-first pass: every root gives one image before any gives a second.

What a pass does with an image makes it the thesis's listing, a greedy packing or a pricing pass.
"""

from typing import NamedTuple

import numpy as np

from gminer.compiled import inner, kernel
from gminer.matching.kernels.adjacency import discard, has, next_member
from gminer.matching.kernels.backtrack import EXHAUSTED, Space, Stack, backtrack, make_stack
from gminer.matching.kernels.plan import Plan

LIST = 0  # leave everything as it is
TAKE = 1  # take the image's vertices out of the domains
RAISE = 2  # raise the prices of the image's vertices until it is no longer cheap

TURN, WAITING, ROUND_END = 0, 1, 2


class Roots(NamedTuple):
    """The roots that may have more images, so that a pass can go on where the last one stopped."""

    cursors: np.ndarray  # (roots, k) int32
    queue: np.ndarray  # rows below WAITING had their TURN in this round, which goes to ROUND_END


class Rule(NamedTuple):
    action: int
    quota: int  # the most images that a root gives in one turn
    patience: int  # the most steps that a root takes in one turn
    tau: int  # the most images of the pass
    steps: int  # the most steps of the pass


@kernel
def make_roots(domains: np.ndarray, role: int, size: int, end: int) -> Roots:
    """Queue the members of a role's domain, of which there are `size`, below the rank `end`."""
    cursors = np.zeros((size, len(domains)), np.int32)
    count = 0
    vertex = next_member(domains, role, 0)
    while 0 <= vertex < end:
        cursors[count, 0] = vertex
        count += 1
        vertex = next_member(domains, role, vertex + 1)
    queue = np.zeros(3, np.int64)
    queue[ROUND_END] = count
    return Roots(cursors, queue)


@kernel
def cycle(
    space: Space, plan: Plan, roots: Roots, rule: Rule, images: np.ndarray
) -> tuple[int, int]:
    """Run one pass. As many images as fit are written. Return the images found and the steps."""
    return _cycle(space, plan, make_stack(plan), roots, rule, images)


@inner
def _cycle(
    space: Space, plan: Plan, stack: Stack, roots: Roots, rule: Rule, images: np.ndarray
) -> tuple[int, int]:
    cursors = roots.cursors
    turn, waiting, round_end = roots.queue[TURN], roots.queue[WAITING], roots.queue[ROUND_END]
    found = steps = 0
    while turn < round_end and found < rule.tau and steps <= rule.steps and not space.stop[0]:
        cursor = cursors[turn]
        if rule.action != TAKE or has(space.domains, plan.role[0], cursor[0]):
            quota = min(rule.quota, rule.tau - found)
            patience = min(rule.patience, rule.steps - steps)
            outcome, more, taken = backtrack(
                space, plan, stack, cursor, images[found:], quota, patience
            )
            if more and rule.action == TAKE:
                _take(space.domains, stack.placed)
            elif more and rule.action == RAISE:
                _raise(space, stack.placed)
            found += more
            steps += taken
            if outcome != EXHAUSTED:
                for depth in range(len(cursor)):
                    cursors[waiting, depth] = cursor[depth]
                waiting += 1
        turn += 1
        if turn == round_end:
            turn, waiting, round_end = 0, 0, waiting
    roots.queue[TURN], roots.queue[WAITING], roots.queue[ROUND_END] = turn, waiting, round_end
    return found, steps


@inner
def _take(domains: np.ndarray, placed: np.ndarray) -> None:
    for depth in range(len(domains)):
        for role in range(len(domains)):
            discard(domains, role, placed[depth])


@inner
def _raise(space: Space, placed: np.ndarray) -> None:
    k = len(space.domains)
    shortfall = space.limit + 1e-12  # past the limit, whatever the rounding
    for depth in range(k):
        shortfall -= space.prices[placed[depth]]
    for depth in range(k):
        space.prices[placed[depth]] += shortfall / k
