"""The support of a pattern whose images use no resource: each counts 1, in every measure."""

import math
from collections.abc import Iterator

from gminer.matching.matcher import Matcher
from gminer.measures.bounds import Bounds, Goal
from gminer.measures.effort import brief_tightening
from gminer.work import UNLIMITED


def count_images(matcher: Matcher, goal: Goal) -> Iterator[Bounds]:
    most = math.ceil(goal.needed)
    yield (bounds := _counted(matcher, most))
    if goal.wants_value(bounds) and not bounds.within(0):
        with goal.tightening(matcher):
            yield (bounds := _counted(matcher, max(most, matcher.tau + 1)))
        with brief_tightening(matcher, goal, UNLIMITED):
            while not bounds.within(0):
                yield (bounds := _counted(matcher, 8 * int(bounds.lower)))


def _counted(matcher: Matcher, most: int) -> Bounds:
    count = matcher.count(most)
    return Bounds(count, math.inf) if count == most else Bounds(count, count, count)
