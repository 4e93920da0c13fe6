"""The support measures, behind one interface.

A measure takes a matcher and a goal, and yields ever closer bounds until the goal is met.
"""

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import NamedTuple

from gminer.config.measure import MeasureOptions
from gminer.graph.model import Graph
from gminer.matching.matcher import Matcher
from gminer.measures.bounds import Bounds, Goal
from gminer.measures.capped import capped_nu_star
from gminer.measures.mni import minimum_image
from gminer.measures.nu import nu_star
from gminer.work import OutOfWork

Measure = Callable[[Matcher, Goal], Iterator[Bounds]]

MEASURES: dict[str, Measure] = {"nu": nu_star, "mni": minimum_image}


class Verdict(NamedTuple):
    """What the miner does with a candidate. To report and to extend are separate questions."""

    bounds: Bounds  # without their proof
    report: bool
    extend: bool
    undecided: bool  # the bounds lie on both sides of the threshold, so the run is not complete


def measure(matcher: Matcher, options: MeasureOptions, goal: Goal) -> Iterator[Bounds]:
    chosen = capped_nu_star if goal.precision == "capped" else MEASURES[options.measure]
    return chosen(matcher, goal)


def judge(matcher: Matcher, options: MeasureOptions, goal: Goal) -> Verdict:
    """Measure a candidate. If the work runs out first, the verdict rests on the last bounds."""
    bounds = Bounds(0, math.inf)
    with suppress(OutOfWork):
        for bounds in measure(matcher, options, goal):  # noqa: B007
            pass
    frequent = goal.frequent(bounds)
    return Verdict(Bounds(*bounds[:3]), frequent, frequent, not goal.decided(bounds))


def population(graph: Graph, options: MeasureOptions) -> tuple[int, str]:
    """How many of what a threshold such as 0.2% is a share of."""
    return graph.n_vertices, "vertices"
