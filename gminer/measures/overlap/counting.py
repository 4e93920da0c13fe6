"""The support of a pattern whose images never overlap: each counts 1, in every measure."""

import math
from collections.abc import Iterator

from gminer.matching.matcher import Matcher
from gminer.measures.bounds import Bounds, Goal
from gminer.measures.effort import steps_of_a_slow_value, tightening


def count_images(matcher: Matcher, goal: Goal) -> Iterator[Bounds]:
    most = math.ceil(goal.needed)
    yield (bounds := _counted(matcher, most))
    if goal.wants_value(bounds) and not bounds.within(0):
        with tightening(matcher, goal):
            yield (bounds := _counted(matcher, max(most, matcher.tau + 1)))
        with matcher.meter.at_most(steps_of_a_slow_value(matcher, goal)):
            while not bounds.within(0):
                yield (bounds := _counted(matcher, 8 * int(bounds.lower)))


def _counted(matcher: Matcher, most: int) -> Bounds:
    count = matcher.count(most)
    if count < most:
        return Bounds(count, count, count)
    return Bounds(count, math.inf, over_tau=count > matcher.tau)
