"""How much counted work a pattern gets. On a large graph, each budget grows with the edges."""

from contextlib import AbstractContextManager

from gminer.matching.matcher import Matcher
from gminer.measures.bounds import Bounds, Goal
from gminer.work import STEPS_PER_SECOND, UNLIMITED

EDGES_OF_A_LARGE_GRAPH = 1_000_000
STEPS_OF_AUTO = 5 * STEPS_PER_SECOND
# Where a measure has no fast exact method, `auto` would mostly use all that it gets.
STEPS_OF_A_ROUGH_VALUE = STEPS_PER_SECOND // 5
STEPS_OF_A_HARD_VERDICT = 5 * STEPS_PER_SECOND
STEPS_OF_A_HARD_VALUE = 30 * STEPS_PER_SECOND


def tightening(matcher: Matcher, goal: Goal) -> AbstractContextManager[None]:
    """The budget for work that goes beyond the verdict."""
    is_auto = goal.precision == "auto"
    return matcher.meter.at_most(_scaled(matcher, STEPS_OF_AUTO) if is_auto else UNLIMITED)


def steps_of_a_slow_value(matcher: Matcher, goal: Goal) -> int:
    return _scaled(matcher, STEPS_OF_A_ROUGH_VALUE) if goal.precision == "auto" else UNLIMITED


def steps_of_a_hard_value(matcher: Matcher, goal: Goal) -> int:
    return min(steps_of_a_slow_value(matcher, goal), _scaled(matcher, STEPS_OF_A_HARD_VALUE))


def steps_of_a_hard_verdict(matcher: Matcher) -> int:
    return _scaled(matcher, STEPS_OF_A_HARD_VERDICT)


def with_count(bounds: Bounds, matcher: Matcher) -> Bounds:
    """Add how many images there are, or that they are more than τ."""
    count = matcher.count(matcher.tau + 1)
    return bounds._replace(images=count) if count <= matcher.tau else bounds._replace(over_tau=True)


def _scaled(matcher: Matcher, steps: int) -> int:
    return max(steps, steps * matcher.index.graph.n_edges // EDGES_OF_A_LARGE_GRAPH)
