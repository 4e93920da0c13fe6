"""Minimum image support (thesis, equation 3.2): the fewest vertices that take any one role."""

import math
from collections.abc import Iterator

from gminer.matching.matcher import Matcher
from gminer.matching.roles import Roles
from gminer.support.bounds import Bounds, Goal
from gminer.work import UNLIMITED

FIRST_PATIENCE = 200


def minimum_image(matcher: Matcher, goal: Goal) -> Iterator[Bounds]:
    """Yield ever closer bounds. Long searches are put off, as the answer may not need them."""
    roles = Roles(matcher)
    needed = math.ceil(goal.needed)
    enough = needed if goal.precision == "decide" else UNLIMITED
    patience = FIRST_PATIENCE
    bounds = Bounds(0, roles.fewest_possible)
    while bounds.upper >= needed and bounds.lower < min(enough, bounds.upper):
        roles.sweep(needed, enough, True, patience)
        patience *= 4
        bounds = Bounds(roles.fewest_proved, roles.fewest_possible)
        yield bounds
    yield bounds
