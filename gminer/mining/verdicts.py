"""The measuring stage. A glance at its list settles most candidates, and the others are tasks."""

import math
from collections.abc import Iterable, Iterator
from itertools import chain

import numpy as np

from gminer.errors import OutOfTime
from gminer.matching.kernels.extension import Packed
from gminer.matching.lists import unpacked
from gminer.matching.wildcards import Subgraphs
from gminer.measures.bounds import EXACT, Goal
from gminer.measures.lists import takes_lists
from gminer.mining import tasks
from gminer.mining.budget import Budget
from gminer.mining.found import VERDICT, Found, Judged
from gminer.mining.heritage import Heritage
from gminer.mining.limits import Limits
from gminer.mining.listing import Listed
from gminer.patterns.batches import Candidate
from gminer.patterns.kernels.additions import Patterns
from gminer.results import Halt
from gminer.work import STEPS_PER_SECOND, Meter

IMAGES_HELD = 1 << 21  # of the lists that wait for the LP
STEPS_OF_A_BUNCH = STEPS_PER_SECOND // 10  # of tasks, whose results are passed on together

Question = tuple[Candidate, Goal, Packed | None]  # with its images, if they are listed


class Judge:
    def __init__(self, heritage: Heritage, limits: Limits, budget: Budget) -> None:
        self.heritage, self.limits, self.budget = heritage, limits, budget
        self.graph = heritage.index.graph

    def verdicts(self, batch: Patterns, listings: Iterator[Listed], goal: Goal) -> Iterator[Judged]:
        heritage, reports = self.heritage, self.limits.reports(batch)
        goals, solves_lists = (goal.verdict_only(), goal), takes_lists(self.limits.options)
        is_searched = np.ones(len(batch.serials), bool)
        waiting: list[Question] = []
        held = 0
        for listed in listings:
            lists, lower, upper = listed[:3]
            is_close = (upper - lower <= EXACT * lower) | (goal.precision == "decide")
            is_frequent = (lower >= goal.needed) & (is_close | ~reports[lists.chosen])
            is_settled = is_frequent | (upper < goal.needed)
            is_searched[lists.chosen] = ~(is_settled | solves_lists)
            yield self._settled(batch, listed, is_frequent, reports).only(is_settled)
            if solves_lists and not is_settled.all():
                lists = lists.only(~is_settled)
                for at, begin, end in zip(
                    lists.chosen.tolist(), lists.start, lists.start[1:], strict=False
                ):
                    candidate = Candidate(batch, at, self.graph)
                    waiting.append((candidate, goals[reports.item(at)], lists.between(begin, end)))
                if (held := held + lists.start[-1]) > IMAGES_HELD:
                    yield from self._in_bunches(waiting)
                    waiting, held = [], 0
        if goal.precision != "capped":
            heritage.prepare(batch, is_searched)
            heritage.read_domains_off_lists(batch, is_searched)
        searches = (
            (Candidate(batch, at, self.graph), goals[reports.item(at)], None)
            for at in np.flatnonzero(is_searched).tolist()
        )
        yield from self._in_bunches(chain(waiting, searches))

    def answers(self, questions: Iterable[Question]) -> Iterator[Found]:
        """Give each to the LP if it has a list, and else to the cyclic matcher and the measure."""
        heritage, most_steps = self.heritage, self.budget.of_a_task

        def task_of(question: Question) -> tasks.Task:
            candidate, goal, images = question
            return heritage.task(candidate, goal, most_steps, images)

        for (candidate, _, _), (verdict, cost) in heritage.executor.map(
            tasks.match_and_measure, questions, task_of, tasks.STEP_LIMIT
        ):
            self.budget.spend(cost, most_steps)
            if (verdict.bounds.images or math.inf) <= heritage.few:
                heritage.have_many.discard(candidate.serial)
            yield Found(candidate, verdict)
        self.budget.wait_for_both_cores()

    def _in_bunches(self, questions: Iterable[Question]) -> Iterator[Judged]:
        """A bunch ends by counted work, so that it is the same in every run."""
        bunch: list[Found] = []
        summary = self.budget.summary
        began = summary.steps
        try:
            for found in self.answers(questions):
                bunch.append(found)
                if summary.steps - began > STEPS_OF_A_BUNCH:
                    judged, bunch = Judged.of(bunch), []
                    yield judged
                    began = summary.steps
        except (Halt, OutOfTime, KeyboardInterrupt):
            yield from map(Judged.of, filter(None, [bunch]))
            raise
        yield from map(Judged.of, filter(None, [bunch]))

    def _settled(
        self, batch: Patterns, listed: Listed, is_frequent: np.ndarray, reports: np.ndarray
    ) -> Judged:
        lists, verdicts = listed.lists, np.zeros(len(is_frequent), VERDICT)
        verdicts["lower"], verdicts["upper"] = listed.lower, listed.upper
        verdicts["images"] = np.diff(lists.start)
        verdicts["report"] = verdicts["extend"] = is_frequent
        if self.graph.has_several_labels:
            for at in np.flatnonzero(is_frequent & reports[lists.chosen]):
                candidate = Candidate(batch, int(lists.chosen[at]), self.graph)
                images = lists.between(*lists.start[at : at + 2])
                verdicts["repeats"][at] = self._repeats(candidate, images)
        return Judged(batch, lists.chosen, verdicts, self.graph)

    def _repeats(self, candidate: Candidate, images: Packed) -> int | None:
        subgraphs, meter = Subgraphs(self.heritage.index, candidate.pattern), Meter()
        repeats = subgraphs.repeats(map(unpacked, [images]), meter)
        self.budget.spend(tasks.Cost(meter.steps))
        return repeats
