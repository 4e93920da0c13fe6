"""The measuring stage. A glance at its list settles most candidates, and the others are tasks."""

import math
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np

from gminer.matching.kernels.extension import Packed
from gminer.matching.lists import unpacked
from gminer.matching.wildcards import Subgraphs
from gminer.measures.bounds import Bounds, Goal
from gminer.measures.lists import takes_lists
from gminer.measures.registry import Verdict
from gminer.mining import tasks
from gminer.mining.budget import Budget
from gminer.mining.heritage import Heritage
from gminer.mining.limits import Limits
from gminer.mining.listing import Listed
from gminer.patterns.batches import Candidate
from gminer.patterns.kernels.additions import Patterns
from gminer.work import Meter

IMAGES_HELD = 1 << 21  # of the lists that wait for the LP


class Found(NamedTuple):
    """A pattern that has been measured."""

    candidate: Candidate
    verdict: Verdict


class Rare(NamedTuple):
    """Candidates that a glance refutes, with their upper bounds. Too many to take one by one."""

    places: np.ndarray
    upper: np.ndarray


Question = tuple[Candidate, Goal, Packed | None]  # with its images, if they are listed


class Judge:
    def __init__(self, heritage: Heritage, limits: Limits, budget: Budget) -> None:
        self.heritage, self.limits, self.budget = heritage, limits, budget
        self.graph = heritage.index.graph

    def verdicts(
        self, batch: Patterns, listings: Iterator[Listed], goal: Goal
    ) -> Iterator[Found | Rare]:
        heritage, reports = self.heritage, self.limits.reports(batch)
        goals, solves_lists = (goal.verdict_only(), goal), takes_lists(self.limits.options)
        is_searched = np.ones(len(batch.serials), bool)
        waiting: list[Question] = []
        held = 0
        for lists, lower, upper, _ in listings:
            chosen, is_rare = lists.chosen, upper < goal.needed
            is_close = (lower == upper) | ~reports[chosen] | (goal.precision == "decide")
            is_settled = (lower >= goal.needed) & is_close
            is_searched[chosen] = ~(is_rare | is_settled | solves_lists)
            yield Rare(chosen[is_rare], upper[is_rare])
            table = chosen, lists.start[:-1], lists.start[1:], lower, upper, is_settled
            for at, begin, end, least, most, settled in zip(
                *(column[~is_rare].tolist() for column in table), strict=True
            ):
                candidate, images = Candidate(batch, at, self.graph), lists.between(begin, end)
                if solves_lists and not settled:
                    waiting.append((candidate, goals[reports.item(at)], images))
                    continue
                self._hand_down(candidate, images)
                if settled:
                    bounds = Bounds(least, most, end - begin)
                    if self.graph.has_several_labels and reports[at]:
                        bounds = bounds._replace(repeats=self._repeats(candidate, images))
                    yield Found(candidate, Verdict(bounds, True, True, False))
            held += lists.start[-1]
            if held > IMAGES_HELD:
                yield from self.answers(waiting)
                waiting, held = [], 0
        if goal.precision != "capped":
            heritage.prepare(batch, is_searched)
            heritage.read_domains_off_lists(batch, is_searched)
        searches = (
            (Candidate(batch, at, self.graph), goals[reports.item(at)], None)
            for at in np.flatnonzero(is_searched).tolist()
        )
        yield from self.answers(chain(waiting, searches))

    def answers(self, questions: Iterable[Question]) -> Iterator[Found]:
        """Give each to the LP if it has a list, and else to the cyclic matcher and the measure."""
        heritage, most_steps = self.heritage, self.budget.of_a_task

        def task_of(question: Question) -> tasks.Task:
            candidate, goal, images = question
            return heritage.task(candidate, goal, most_steps, images)

        for (candidate, _, images), (verdict, cost) in heritage.executor.map(
            tasks.match_and_measure, questions, task_of, tasks.STEP_LIMIT
        ):
            self.budget.spend(cost, most_steps)
            if not verdict.extend:
                heritage.lists.drop(candidate.serial)
            elif images is not None:
                self._hand_down(candidate, images)
            elif (verdict.bounds.images or math.inf) <= heritage.few:
                heritage.have_many.discard(candidate.serial)
            yield Found(candidate, verdict)
        self.budget.wait_for_both_cores()

    def _hand_down(self, candidate: Candidate, images: Packed) -> None:
        if self.heritage.has_children:
            self.heritage.keep_list(self.heritage.wave.size, candidate.serial, images)

    def _repeats(self, candidate: Candidate, images: Packed) -> int | None:
        subgraphs, meter = Subgraphs(self.heritage.index, candidate.pattern), Meter()
        repeats = subgraphs.repeats(map(unpacked, [images]), meter)
        self.budget.spend(tasks.Cost(meter.steps))
        return repeats
