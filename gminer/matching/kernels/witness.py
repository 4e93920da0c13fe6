"""Which vertices can take each role: one image for each, credited to all of its vertices."""

from typing import NamedTuple

import numpy as np

from gminer.compiled import inner, kernel, signed
from gminer.matching.kernels.adjacency import add, discard, has, next_member
from gminer.matching.kernels.backtrack import EXHAUSTED, Space, Stack, backtrack, make_stack
from gminer.matching.kernels.plan import Plan, make_plan, twin_order


class Tally(NamedTuple):
    """What is known of each role. Only the lowest role of an orbit has a row in `seen`."""

    orbit: np.ndarray  # (k,) the lowest role of each role's orbit
    seen: np.ndarray  # (k, words) vertices that are proved to take the role
    n_seen: np.ndarray  # (k,)
    sizes: np.ndarray  # (k,) the sizes of the domains, which lose each vertex that can't


class SweepRule(NamedTuple):
    needed: int  # end as soon as some domain is smaller than this
    enough: int  # leave a role once it has this many, or (if `least`) as many as any role can have
    least: bool
    patience: int  # the most steps for one vertex, which is otherwise left for a later sweep
    stride: int  # look only at every so-manieth rank
    steps: int


@kernel
def sweep(space: Space, links: np.ndarray, tally: Tally, rule: SweepRule) -> int:
    """Look for a witness of each vertex in doubt, smallest domain first. Return the steps."""
    k = len(tally.orbit)
    cursor = np.zeros(k, np.int32)
    image = np.zeros((1, k), np.int32)
    steps = done = 0
    while True:
        role = signed(-1)
        for other in range(k):
            left = tally.orbit[other] == other and not done >> other & 1
            if left and (role < 0 or tally.sizes[other] < tally.sizes[role]):
                role = other
        fewest = _fewest(tally.sizes)
        if role < 0 or fewest < rule.needed:
            return steps
        done |= 1 << role
        enough = min(rule.enough, fewest) if rule.least else rule.enough
        if tally.n_seen[role] < min(enough, tally.sizes[role]):
            plan = make_plan(links, twin_order(links, tally.orbit, role), tally.sizes, role)
            rest = SweepRule(
                rule.needed, enough, rule.least, rule.patience, rule.stride, rule.steps - steps
            )
            steps += _sweep_role(space, plan, make_stack(plan), tally, rest, cursor, image)


@inner
def _sweep_role(
    space: Space,
    plan: Plan,
    stack: Stack,
    tally: Tally,
    rule: SweepRule,
    cursor: np.ndarray,
    image: np.ndarray,
) -> int:
    role = plan.role[0]
    steps = 0
    vertex = next_member(space.domains, role, 0)
    while vertex >= 0 and steps <= rule.steps and not space.stop[0]:
        if not has(tally.seen, role, vertex):
            for depth in range(len(cursor)):
                cursor[depth] = 0 if depth else vertex
            patience = min(rule.patience, rule.steps - steps)
            outcome, found, taken = backtrack(
                space, plan, stack, cursor, image, signed(1), patience
            )
            steps += taken
            if found:
                _credit(tally, image)
                if tally.n_seen[role] >= rule.enough:
                    break
            elif outcome == EXHAUSTED:
                for mate in range(len(cursor)):
                    # What parents hand down may differ within an orbit.
                    if tally.orbit[mate] == role and has(space.domains, mate, vertex):
                        discard(space.domains, mate, vertex)
                        tally.sizes[mate] -= 1
                if tally.sizes[role] < rule.needed:
                    break
        vertex = next_member(space.domains, role, vertex + rule.stride)
    return steps


@inner
def _credit(tally: Tally, image: np.ndarray) -> None:
    for role, orbit in enumerate(tally.orbit):
        if not has(tally.seen, orbit, image[0, role]):
            add(tally.seen, orbit, image[0, role])
            tally.n_seen[orbit] += 1


@inner
def _fewest(sizes: np.ndarray) -> int:
    fewest = sizes[0]
    for size in sizes:
        fewest = min(fewest, size)
    return fewest
