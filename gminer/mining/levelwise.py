"""The thesis's level-wise loop: candidates, match, measure, keep, extend.

Each stage takes one level from the stage before it, a batch at a time. A batch is made only when
the last stage has dealt with the one before, whose kept patterns may be its parents.
"""

from collections.abc import Iterator
from itertools import count

import numpy as np

from gminer import costs
from gminer.measures.bounds import Goal
from gminer.mining.budget import Budget
from gminer.mining.heritage import Heritage
from gminer.mining.limits import Limits
from gminer.mining.listing import Listed, list_images
from gminer.mining.nearest import Nearest
from gminer.mining.tasks import Cost
from gminer.mining.verdicts import Found, Judge, Rare
from gminer.patterns.candidates import CandidateGenerator, Wave
from gminer.patterns.kernels.additions import Patterns
from gminer.patterns.timed_candidates import TimedGenerator
from gminer.results import Halt, Reason, Summary
from gminer.runtime.executor import Executor

LEVELS_ALWAYS_BEGUN = 3  # smaller patterns say too little about what larger ones will cost

Matched = tuple[Patterns, Iterator[Listed]]
Levels = Iterator[Iterator[Found]]
Measured = tuple[Patterns, Iterator[Found | Rare]]


class LevelWise:
    """One search. Its `goal` may be given a higher threshold, which holds from the next wave on."""

    def __init__(self, executor: Executor, limits: Limits, goal: Goal, summary: Summary) -> None:
        self.executor, self.limits, self.goal, self.summary = executor, limits, goal, summary
        self.graph, self.options = executor.context.index.graph, limits.options
        self.budget = budget = Budget(limits.budget, summary)
        self.generator = (TimedGenerator if self.graph.timed else CandidateGenerator)(
            self.graph, limits.admits, executor.spread, lambda steps: budget.spend(Cost(steps))
        )
        self.heritage = Heritage(executor, budget.spend)
        self.judge = Judge(self.heritage, limits, budget)
        self.nearest = Nearest()
        self.best_refused = 0.0  # no lower threshold above this finds anything more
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
            listings = list_images(batch, self.heritage, self.goal)
            yield batch, iter(()) if precision == "capped" or self.graph.timed else listings

    def measured(self, level: Iterator[Matched]) -> Iterator[Measured]:
        """A glance at a list settles most. The others get the cyclic matcher, or the LP."""
        return ((batch, self.judge.verdicts(batch, listed, self.goal)) for batch, listed in level)

    def frequent(self, level: Iterator[Measured]) -> Iterator[Found]:
        """Keep the patterns to extend, and yield those to report."""
        for batch, verdicts in level:
            kept, reports = np.zeros(len(batch.serials), bool), self.limits.reports(batch)
            of_a_row = Cost(costs.row(*self.heritage.wave.size))
            for found in verdicts:
                if isinstance(found, Rare):
                    self._note_rare(batch, found, reports)
                    continue
                candidate, verdict = found
                self.summary.count(verdict)
                kept[candidate.at] = verdict.extend
                if not verdict.report:
                    self.best_refused = max(self.best_refused, verdict.bounds.upper)
                elif self.prunes_by_vertex:
                    self._frequent.append(candidate.serial)
                if reports[candidate.at]:
                    self.nearest.offer(candidate, verdict.bounds.upper, verdict.report)
                    if verdict.report:
                        self.budget.spend(of_a_row)
                        yield found
            if self.heritage.has_children:
                self.generator.keep(batch, kept)

    def finish(self, level: int) -> None:
        """Note that nothing is missing up to a level."""
        most = self.limits.max_edges if self.graph.timed else self.limits.max_vertices
        self.summary.reach(min(self._size_of(level), most))

    def _size_of(self, level: int) -> int:
        return self.summary.size_of(level, max(level - 1, 0))

    def tighten(self, loose: list[Found], precision: str) -> Iterator[Found]:
        """Measure patterns again, for a selection that depends on their values."""
        goal = Goal(0, precision)
        measured = self.judge.answers([(found.candidate, goal, None) for found in loose])
        for found, (_, verdict) in zip(loose, measured, strict=True):
            old, new = found.verdict.bounds, verdict.bounds
            bounds = new._replace(lower=max(old.lower, new.lower), upper=min(old.upper, new.upper))
            yield found._replace(verdict=found.verdict._replace(bounds=bounds))

    def _note_rare(self, batch: Patterns, rare: Rare, reports: np.ndarray) -> None:
        self.summary.tally.candidates += len(rare.places)
        self.best_refused = float(rare.upper.max(initial=self.best_refused))
        wanted = reports[rare.places]
        self.nearest.offer_best(batch, rare.places[wanted], rare.upper[wanted], self.graph)

    def _waves(self, level: int) -> Iterator[Wave]:
        for size in self.generator.sizes(level):
            if self.limits.admits_size(*size):
                wave = self.generator.wave(size)
                reason = self._lack_of_room(wave, level) if wave.n_edges < level else None
                if reason and next(iter(wave), None):
                    raise Halt(reason)
                self.summary.begin(wave)
                self.heritage.begin(wave, self.goal, self.limits.has_children(wave.size))
                yield wave
        self.summary.searched_to = max(self.summary.searched_to, self._size_of(level))

    def _lack_of_room(self, wave: Wave, level: int) -> Reason | None:
        """Which built-in limit a wave would overrun: a level's trees or, with time, any of it."""
        if level > self.limits.last_level:
            return self.limits.last_level_reason
        if level > max(LEVELS_ALWAYS_BEGUN, self.limits.min_vertices):
            forecast = wave.expected * self.summary.steps_of_a_parent(wave)
            if forecast > self.budget.left:
                return Reason.BUDGET
        return None
