"""The work for one pattern. It is a pure function of the graph, the options and the task.

So neither the number of threads nor their timing can change a result.
"""

from typing import NamedTuple

import numpy as np

from gminer.clock import clock
from gminer.matching import roles
from gminer.matching.kernels.adjacency import inherit
from gminer.matching.matcher import Matcher
from gminer.measures.bounds import Goal
from gminer.measures.registry import Verdict, judge
from gminer.patterns.pattern import Pattern
from gminer.runtime.executor import Context, Limit
from gminer.work import UNLIMITED, Meter

STEPS_OF_A_TASK = 40_000  # making a candidate and calling the kernels


class Task(NamedTuple):
    pattern: Pattern
    inherited: list[tuple[np.ndarray, list[int]]]  # parents' domains, and each role's row there
    goal: Goal
    most_steps: int


class Cost(NamedTuple):
    steps: int
    matching_seconds: float
    solving_seconds: float


# Lifting the built-in budget must not void the journal's results. Optional work may take as little
# as a quarter of the steps that are left, so a limit is felt well before it is reached.
STEP_LIMIT = Limit(
    lifted=lambda task: task._replace(most_steps=UNLIMITED),
    was_felt=lambda task, result: 4 * result[1].steps >= task.most_steps,
)


def match_and_measure(context: Context, task: Task) -> tuple[Verdict, Cost]:
    """If the work ran out, the cost exceeds `most_steps`."""
    began, meter = clock.now(), Meter(context.stop, task.most_steps)
    verdict = judge(_matcher(context, task, meter), context.options, task.goal)
    return verdict, _cost(meter, began)


def narrow(context: Context, task: Task) -> tuple[np.ndarray, Cost]:
    """Return the domains that a pattern hands down to its children."""
    began, meter = clock.now(), Meter(context.stop)
    matcher = _matcher(context, task, meter)
    with meter.at_most(task.most_steps):
        roles.narrow(matcher)
    return matcher.domains, _cost(meter, began)


def _matcher(context: Context, task: Task, meter: Meter) -> Matcher:
    domains = context.index.domains(task.pattern)
    for theirs, place in task.inherited:
        inherit(domains, theirs, np.array(place))
    return Matcher(context.index, task.pattern, context.options.tau, meter, domains)


def _cost(meter: Meter, began: float) -> Cost:
    matching_seconds = clock.now() - began - meter.solving_seconds
    return Cost(meter.steps + STEPS_OF_A_TASK, matching_seconds, meter.solving_seconds)
