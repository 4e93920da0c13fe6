"""The measuring stage. A glance at its list settles most candidates, and the others are tasks."""

import math
import time
from collections.abc import Iterable, Iterator
from itertools import chain

import numpy as np

from gminer import costs
from gminer.matching.kernels.extension import Packed
from gminer.measures.bounds import Goal
from gminer.mining import tasks
from gminer.mining.budget import Budget
from gminer.mining.found import Found, Judged
from gminer.mining.glance import Glanced
from gminer.mining.heritage import Heritage
from gminer.mining.limits import Limits
from gminer.patterns.batches import Candidate
from gminer.patterns.kernels.additions import Patterns
from gminer.results import Halt

IMAGES_HELD = 1 << 21  # of the lists that wait for the LP

Question = tuple[Candidate, Goal, Packed | None]  # with its images, if they are listed


class Judge:
    seconds_of_a_bunch = 0.05  # so that passing verdicts on costs little beside them

    def __init__(self, heritage: Heritage, limits: Limits, budget: Budget) -> None:
        self.heritage, self.limits, self.budget = heritage, limits, budget
        self.graph = heritage.index.graph

    def verdicts(self, batch: Patterns, listed: Iterator[Glanced], goal: Goal) -> Iterator[Judged]:
        heritage, reports = self.heritage, self.limits.reports(batch)
        goals, is_searched = (goal.verdict_only(), goal), np.ones(len(batch.serials), bool)

        def question(at: int, images: Packed | None = None) -> Question:
            return Candidate(batch, at, self.graph), goals[reports.item(at)], images

        def of_lists() -> Iterator[Judged | Found | None]:
            held = 0
            for _, settled, lists, *_ in listed:
                is_searched[settled.places] = is_searched[lists.chosen] = False
                yield settled
                waiting.extend(
                    question(at, lists.of(n)) for n, at in enumerate(lists.chosen.tolist())
                )
                if (held := held + lists.start[-1]) > IMAGES_HELD:
                    yield from self.answers(waiting)
                    waiting[:], held = [], 0

        waiting: list[Question] = []
        yield from self._in_bunches(of_lists())
        if goal.precision != "capped":
            heritage.prepare(batch, is_searched)
            heritage.read_domains_off_lists(batch, is_searched)
        searches = map(question, np.flatnonzero(is_searched).tolist())
        yield from self._in_bunches(self.answers(chain(waiting, searches)))

    def answers(self, questions: Iterable[Question]) -> Iterator[Found | None]:
        """Give each to the LP if it has a list, and else to the cyclic matcher and the measure.

        None stands for a pause.
        """
        heritage, most_steps = self.heritage, self.budget.of_a_task

        def task_of(question: Question) -> tasks.Task:
            candidate, goal, images = question
            return heritage.task(candidate, goal, most_steps, images)

        for done in heritage.executor.map_with_pauses(
            tasks.match_and_measure, questions, task_of, tasks.STEP_LIMIT
        ):
            if done is None:
                yield None
                continue
            (candidate, _, _), (verdict, cost) = done
            self.budget.spend(cost, most_steps)
            self.budget.count(tasks.Cost(costs.rows(verdict.report, *candidate.size)))
            if (verdict.bounds.images or math.inf) <= heritage.few:
                heritage.have_many.discard(candidate.serial)
            yield Found(candidate, verdict)
        self.budget.wait_for_both_cores()

    def _in_bunches(self, parts: Iterable[Judged | Found | None]) -> Iterator[Judged]:
        """Pass on what has come in `seconds_of_a_bunch`. Nothing may depend on where one ends."""
        bunch: list[Judged | Found] = []
        halt, began = None, time.monotonic()
        try:
            for part in parts:
                bunch += [part] if part else []
                if bunch and time.monotonic() - began >= self.seconds_of_a_bunch:
                    yield Judged.joined(bunch)
                    bunch, began = [], time.monotonic()
        except Halt as reason:  # the budget ends after the same verdict in every run
            halt = reason
        if bunch:
            yield Judged.joined(bunch)
        if halt:
            raise halt
