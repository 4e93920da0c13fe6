"""The work for one pattern. It is a pure function of the graph, the options and the task.

So neither the number of threads nor their timing can change a result.
"""

from typing import NamedTuple

import numpy as np

from gminer import costs
from gminer.clock import clock
from gminer.matching import roles
from gminer.matching.kernels.adjacency import inherit
from gminer.matching.kernels.extension import Packed
from gminer.matching.lists import unpacked
from gminer.matching.matcher import Matcher
from gminer.matching.wildcards import Subgraphs
from gminer.measures.bounds import Goal
from gminer.measures.registry import Verdict, judge, judge_list
from gminer.measures.repeats import search_for_repeats
from gminer.patterns.pattern import Pattern
from gminer.runtime.executor import Context, Limit
from gminer.work import UNLIMITED, Meter


class Task(NamedTuple):
    pattern: Pattern
    inherited: list[tuple[np.ndarray, list[int]]]  # parents' domains, and each role's row there
    goal: Goal
    most_steps: int
    images: Packed | None = None  # all of them, if they are listed already
    orbit: tuple[int, ...] = ()  # each role's lowest mate, if that is known


class Bequest(NamedTuple):
    task: Task
    few: int  # the most images that are handed down


class Cost(NamedTuple):
    steps: int
    matching_seconds: float = 0.0
    solving_seconds: float = 0.0

    @classmethod
    def of(cls, meter: Meter, began: float) -> "Cost":
        matching_seconds = clock.now() - began - meter.solving_seconds
        return cls(meter.steps + costs.TASK, matching_seconds, meter.solving_seconds)


# Lifting the built-in budget must not void the journal's results. Optional work may take as little
# as a quarter of the steps that are left, so a limit is felt well before it is reached.
STEP_LIMIT = Limit(
    lifted=lambda task: task._replace(most_steps=UNLIMITED),
    was_felt=lambda task, result: 4 * result[1].steps >= task.most_steps,
)


def match_and_measure(context: Context, task: Task) -> tuple[Verdict, Cost]:
    """If the work ran out, the cost exceeds `most_steps`."""
    began, meter = clock.now(), Meter(context.stop, task.most_steps)
    has_repeats = context.index.graph.has_several_labels and not task.pattern.timed
    if task.images is None:
        matcher = _matcher(context, task, meter)
        verdict = judge(matcher, context.options, task.goal)
        if has_repeats and verdict.report and verdict.bounds.images:
            bounds = search_for_repeats(matcher, context.options.induced, verdict.bounds)
            verdict = verdict._replace(bounds=bounds)
    else:
        verdict = judge_list(images := unpacked(task.images), task.goal, meter)
        if has_repeats and verdict.report:
            repeats = Subgraphs(context.index, task.pattern).repeats([images], meter)
            verdict = verdict._replace(bounds=verdict.bounds._replace(repeats=repeats))
    return verdict, Cost.of(meter, began)


def hand_down(context: Context, bequest: Bequest) -> tuple[np.ndarray | None, np.ndarray, Cost]:
    """Return a parent's images if they are few, and the domains that its children start from."""
    began, meter, (task, few) = clock.now(), Meter(context.stop), bequest
    matcher, images = _matcher(context, task, meter, few), None
    if few:
        with meter.at_most(task.most_steps // 4):
            images = matcher.all_images()
    if images is not None:
        return images.copy(), context.index.takers(images, matcher.orbit), Cost.of(meter, began)
    with meter.at_most(task.most_steps):
        roles.narrow(matcher)
    return None, matcher.domains, Cost.of(meter, began)


def _matcher(context: Context, task: Task, meter: Meter, tau: int = 0) -> Matcher:
    domains = context.index.domains(task.pattern)
    for theirs, place in task.inherited:
        inherit(domains, theirs, np.array(place))
    for role, lowest in enumerate(task.orbit):  # mates have the same vertices
        if role != lowest:
            domains[lowest] &= domains[role]
    orbit = np.array(task.orbit) if task.orbit else None
    domains, tau = domains if orbit is None else domains[orbit], tau or context.options.tau
    return Matcher(context.index, task.pattern, tau, meter, domains, orbit=orbit)
