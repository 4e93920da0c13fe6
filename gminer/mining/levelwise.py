"""The thesis's level-wise loop: candidates, match, measure, keep, extend.

Each stage takes one level from the stage before it, a batch at a time. A batch is made only when
the last stage has dealt with the one before, whose kept patterns may be its parents.
"""

import math
from collections.abc import Iterable, Iterator
from itertools import chain, count
from typing import NamedTuple

import numpy as np

from gminer import costs
from gminer.matching.kernels.extension import Packed
from gminer.matching.lists import unpacked
from gminer.matching.wildcards import Subgraphs
from gminer.measures.bounds import Bounds, Goal
from gminer.measures.lists import takes_lists
from gminer.measures.registry import Verdict
from gminer.mining import tasks
from gminer.mining.heritage import Heritage
from gminer.mining.limits import Limits
from gminer.mining.listing import Listed, list_images
from gminer.mining.nearest import Nearest
from gminer.patterns.batches import Candidate
from gminer.patterns.candidates import CandidateGenerator, Wave
from gminer.patterns.kernels.additions import Patterns
from gminer.results import Halt, Reason, Summary
from gminer.runtime.executor import Executor
from gminer.work import Meter

LEVELS_ALWAYS_BEGUN = 3  # smaller patterns say too little about what larger ones will cost
# A longer list costs more to make than a search that stops at the threshold.
IMAGES_ALWAYS_FEW, FEW_BY_THRESHOLD = 4096, 256
IMAGES_HELD = 1 << 21  # of the lists that wait for the LP


class Found(NamedTuple):
    """A pattern that has been measured."""

    candidate: Candidate
    verdict: Verdict


Question = tuple[Candidate, Goal, Packed | None]  # with its images, if they are listed
Matched = tuple[Patterns, Iterator[Listed]]
Levels = Iterator[Iterator[Found]]
Measured = tuple[Patterns, Iterator[Found]]


class LevelWise:
    """One search. Its `goal` may be given a higher threshold, which holds from the next wave on."""

    def __init__(self, executor: Executor, limits: Limits, goal: Goal, summary: Summary) -> None:
        self.executor, self.limits, self.goal, self.summary = executor, limits, goal, summary
        self.graph, self.options = executor.context.index.graph, limits.options
        self.generator = CandidateGenerator(
            self.graph, limits.admits, executor.spread, lambda steps: self._spend(tasks.Cost(steps))
        )
        self.heritage = Heritage(executor, self._spend)
        self.nearest = Nearest()
        self.best_refused = 0.0  # no lower threshold above this finds anything more
        self.most_steps = limits.budget // 3  # of one candidate, which has only one core
        # An induced pattern less a vertex is as frequent; less an edge, it may not occur at all.
        self.prunes_by_vertex = self.options.induced and self.options.notion.always_prunes
        self._frequent: list[int] = []  # of the current level, for that pruning

    def levels(self) -> Levels:
        """All the stages in a chain, for the searches that a selection or a test makes."""
        return map(self.frequent, map(self.measured, map(self.matched, self.candidates())))

    def candidates(self) -> Iterator[Iterator[Patterns]]:
        """Yield each level's candidates, until one keeps nothing or a limit is reached."""
        for level in count(1):
            yield (batch for wave in self._waves(level) for batch in wave)
            if self.prunes_by_vertex:
                self.generator.keep_only_within(level, self._frequent)
                self._frequent = []
            if not self.generator.finish_level(level):
                return

    def matched(self, level: Iterator[Patterns]) -> Iterator[Matched]:
        """List the images of those that have few. The thesis's miner searches for them all."""
        for batch in level:
            precision = self.goal.precision
            enough = self.goal.needed if precision == "decide" else math.inf
            listings = list_images(batch, self.heritage, self._few, enough)
            yield batch, iter(()) if precision == "capped" else listings

    def measured(self, level: Iterator[Matched]) -> Iterator[Measured]:
        """A glance at a list settles most. The others get the cyclic matcher, or the LP."""
        return ((batch, self._verdicts(batch, listings)) for batch, listings in level)

    def frequent(self, level: Iterator[Measured]) -> Iterator[Found]:
        """Keep the patterns to extend, and yield those to report."""
        for batch, verdicts in level:
            kept, reports = np.zeros(len(batch.serials), bool), self.limits.reports(batch).tolist()
            for found in verdicts:
                candidate, verdict = found
                self.summary.count(verdict)
                kept[candidate.at] = verdict.extend
                if not verdict.report:
                    self.best_refused = max(self.best_refused, verdict.bounds.upper)
                if verdict.report and self.prunes_by_vertex:
                    self._frequent.append(candidate.serial)
                if reports[candidate.at]:
                    self.nearest.offer(candidate, verdict.bounds.upper, verdict.report)
                    if verdict.report:
                        self._spend(tasks.Cost(costs.row(*self.heritage.wave.size)))
                        yield found
            if self.limits.has_children(self.heritage.wave.size):
                self.generator.keep(batch, kept)

    def tighten(self, loose: list[Found], precision: str) -> Iterator[Found]:
        """Measure patterns again, for a selection that depends on their values."""
        goal = Goal(0, precision)
        measured = self._answers([(found.candidate, goal, None) for found in loose])
        for found, (_, verdict) in zip(loose, measured, strict=True):
            old, new = found.verdict.bounds, verdict.bounds
            bounds = new._replace(lower=max(old.lower, new.lower), upper=min(old.upper, new.upper))
            yield found._replace(verdict=found.verdict._replace(bounds=bounds))

    @property
    def _few(self) -> int:
        few = max(IMAGES_ALWAYS_FEW, FEW_BY_THRESHOLD * int(self.goal.threshold))
        return min(few, self.options.tau, 1 << 20)

    def _verdicts(self, batch: Patterns, listings: Iterator[Listed]) -> Iterator[Found]:
        goal, heritage, size = self.goal, self.heritage, self.heritage.wave.size
        reports, has_children = self.limits.reports(batch), self.limits.has_children(size)
        goals, is_solved = (goal.verdict_only(), goal), takes_lists(self.options)
        is_searched = np.ones(len(batch.serials), bool)
        waiting: list[Question] = []
        held = 0
        for lists, lower, upper, _ in listings:
            chosen, is_rare = lists.chosen, upper < goal.needed
            is_close = (lower == upper) | ~reports[chosen] | (goal.precision == "decide")
            is_settled = (lower >= goal.needed) & is_close
            is_searched[chosen] = ~(is_rare | is_settled | is_solved)
            self.summary.tally.candidates += int(is_rare.sum())
            self.best_refused = float(upper[is_rare].max(initial=self.best_refused))
            near = is_rare & reports[chosen]
            self.nearest.offer_best(batch, chosen[near], upper[near], self.graph)
            table = chosen, lists.start[:-1], lists.start[1:], lower, upper, is_settled
            for at, begin, end, least, most, settled in zip(
                *(column[~is_rare].tolist() for column in table), strict=True
            ):
                candidate = Candidate(batch, at, self.graph)
                if has_children:
                    heritage.keep_list(size, candidate.serial, lists.between(begin, end))
                if settled:
                    bounds = Bounds(least, most, end - begin)
                    if self.graph.has_several_labels and reports[at]:
                        repeats = self._repeats(candidate, lists.between(begin, end))
                        bounds = bounds._replace(repeats=repeats)
                    yield Found(candidate, Verdict(bounds, True, True, False))
                elif is_solved:
                    waiting.append((candidate, goals[reports.item(at)], lists.between(begin, end)))
            held += lists.start[-1]
            if held > IMAGES_HELD:
                yield from self._answers(waiting)
                waiting, held = [], 0
        if goal.precision != "capped":
            heritage.prepare(batch, is_searched, self._few)
            heritage.read_domains_off_lists(batch, is_searched)
        searches = (
            (Candidate(batch, at, self.graph), goals[reports.item(at)], None)
            for at in np.flatnonzero(is_searched).tolist()
        )
        yield from self._answers(chain(waiting, searches))

    def _repeats(self, candidate: Candidate, images: Packed) -> int | None:
        subgraphs, meter = Subgraphs(self.heritage.index, candidate.pattern), Meter()
        repeats = subgraphs.repeats(map(unpacked, [images]), meter)
        self._spend(tasks.Cost(meter.steps))
        return repeats

    def _answers(self, questions: Iterable[Question]) -> Iterator[Found]:
        def task_of(question: Question) -> tasks.Task:
            candidate, goal, images = question
            return self.heritage.task(candidate, goal, self.most_steps, images)

        for (candidate, *_), (verdict, cost) in self.executor.map(
            tasks.match_and_measure, questions, task_of, tasks.STEP_LIMIT
        ):
            self._spend(cost)
            if not verdict.extend:
                self.heritage.lists.drop(candidate.serial)
            elif (verdict.bounds.images or math.inf) <= self._few:
                self.heritage.have_many.discard(candidate.serial)
            yield Found(candidate, verdict)

    def _waves(self, level: int) -> Iterator[Wave]:
        for n_edges in self.generator.edge_counts(level):
            if self.limits.admits_size(level, n_edges):
                wave = self.generator.wave(level, n_edges)
                reason = self._lack_of_room(wave) if n_edges < level else None
                if reason and next(iter(wave), None):
                    raise Halt(reason)
                self.summary.begin(wave)
                self.heritage.begin(wave)
                yield wave

    def _lack_of_room(self, trees: Wave) -> Reason | None:
        """Which built-in limit the first wave of a level would overrun."""
        if trees.n_vertices > self.limits.last_level:
            return self.limits.last_level_reason
        if trees.n_vertices > max(LEVELS_ALWAYS_BEGUN, self.limits.min_vertices):
            forecast = trees.expected * self.summary.steps_of_a_tree(trees.n_vertices - 1)
            if self.summary.steps + forecast > self.limits.budget:
                return Reason.BUDGET
        return None

    def _spend(self, cost: tasks.Cost) -> None:
        self.summary.spend(*cost)
        if cost.steps > self.most_steps or self.summary.steps > self.limits.budget:
            raise Halt(Reason.BUDGET)
