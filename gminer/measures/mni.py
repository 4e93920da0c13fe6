"""Minimum image support (thesis, equation 3.2): the fewest vertices that take any one role."""

import math
from collections.abc import Iterator

from gminer.config.overlap import Notion
from gminer.matching.matcher import Matcher
from gminer.matching.roles import Roles
from gminer.measures.bounds import NEAR, Bounds, Goal
from gminer.measures.effort import tightening, with_count
from gminer.work import UNLIMITED


def minimum_image(matcher: Matcher, notion: Notion, goal: Goal) -> Iterator[Bounds]:
    """Yield ever closer bounds. Long searches are put off, as the answer may not need them."""
    bounds = Bounds(0, min(matcher.sizes.tolist()))
    yield bounds
    if goal.decided(bounds) and not goal.wants_value(bounds):
        return
    roles = Roles(matcher)
    needed = math.ceil(goal.needed)
    while not goal.decided(bounds):
        roles.seek(needed, needed)
        bounds = Bounds(roles.fewest_proved, roles.fewest_possible)
    yield bounds
    if goal.wants_value(bounds):
        with tightening(matcher, goal):
            yield (bounds := with_count(bounds, matcher))
            gap = NEAR if goal.precision == "auto" and bounds.images is None else 0
            roles = Roles(matcher, roles.tally)
            while not bounds.within(gap):
                roles.seek(0, UNLIMITED)
                bounds = bounds._replace(lower=roles.fewest_proved, upper=roles.fewest_possible)
                yield bounds
