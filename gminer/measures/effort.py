"""How much counted work goes into a pattern whose measure has no fast exact method."""

from contextlib import AbstractContextManager

from gminer.matching.matcher import Matcher
from gminer.measures.bounds import Goal
from gminer.work import STEPS_PER_SECOND

STEPS_OF_BRIEF, STEPS_OF_BRIEF_PER_EDGE = STEPS_PER_SECOND // 5, 50
BRIEFS_OF_A_VERDICT, BRIEFS_OF_A_VALUE = 25, 150


def briefs(matcher: Matcher, count: int) -> int:
    """The steps of so many units of work, which grow with a large graph."""
    return count * max(STEPS_OF_BRIEF, STEPS_OF_BRIEF_PER_EDGE * matcher.index.graph.n_edges)


def brief_tightening(matcher: Matcher, goal: Goal, if_exact: int) -> AbstractContextManager[None]:
    """The budget for work beyond the verdict, where `auto` would mostly use all that it gets."""
    return matcher.meter.at_most(briefs(matcher, 1) if goal.precision == "auto" else if_exact)
