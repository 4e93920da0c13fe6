"""The support measures, behind one interface.

A measure takes a matcher and a goal, and yields ever closer bounds until the goal is met.
"""

from collections.abc import Callable, Iterator

from gminer.config.search import SearchOptions
from gminer.matching.matcher import Matcher
from gminer.support.bounds import Bounds, Goal
from gminer.support.capped import capped_nu_star
from gminer.support.mni import minimum_image
from gminer.support.nu import nu_star

Measure = Callable[[Matcher, Goal], Iterator[Bounds]]

MEASURES: dict[str, Measure] = {"nu": nu_star, "mni": minimum_image}


def measure(matcher: Matcher, options: SearchOptions, goal: Goal) -> Iterator[Bounds]:
    chosen = capped_nu_star if goal.precision == "capped" else MEASURES[options.measure]
    return chosen(matcher, goal)
