"""The thesis's level-wise loop: candidates, match, measure, keep, extend.

Each stage takes one level from the stage before it, a batch at a time. A batch is made only when
the last stage has dealt with the one before, whose kept patterns may be its parents.
"""

from collections.abc import Iterator
from itertools import count

import numpy as np

from gminer.measures.bounds import Goal
from gminer.mining.budget import Budget
from gminer.mining.found import Found, Judged
from gminer.mining.glance import Glance, Glanced
from gminer.mining.heritage import Heritage
from gminer.mining.limits import Limits
from gminer.mining.listing import list_images
from gminer.mining.nearest import Nearest
from gminer.mining.tasks import Cost
from gminer.mining.verdicts import Judge
from gminer.patterns.candidates import CandidateGenerator, Wave
from gminer.patterns.kernels.additions import Patterns
from gminer.patterns.timed_candidates import TimedGenerator
from gminer.results import Halt, Reason, Summary
from gminer.runtime.executor import Executor

LEVELS_ALWAYS_BEGUN = 3  # smaller patterns say too little about what larger ones will cost

Matched = tuple[Patterns, Iterator[Glanced]]
Levels = Iterator[Iterator[Judged]]
Measured = tuple[Patterns, Iterator[Judged]]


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
            if self.goal.precision == "capped" or self.graph.timed:
                yield batch, iter(())
            else:
                glance = Glance(batch, self.heritage, self.goal, self.limits.reports(batch))
                yield batch, list_images(batch, self.heritage, glance)

    def measured(self, level: Iterator[Matched]) -> Iterator[Measured]:
        """A glance at a list settles most. The others get the cyclic matcher, or the LP."""
        return ((batch, self.judge.verdicts(batch, listed, self.goal)) for batch, listed in level)

    def frequent(self, level: Iterator[Measured]) -> Iterator[Judged]:
        """Keep the patterns to extend, and yield those to report."""
        for batch, parts in level:
            kept, reports = np.zeros(len(batch.serials), bool), self.limits.reports(batch)
            images = np.full(len(batch.serials), np.nan)
            for judged in parts:
                places, verdicts = judged.places, judged.verdicts
                kept[places], images[places] = verdicts["extend"], verdicts["images"]
                self._note(judged, reports[places])
                if (shown := verdicts["report"] & reports[places]).any():
                    yield judged.only(shown)
            if self.heritage.has_children:
                self.generator.keep(batch, kept, images)

    def finish(self, level: int) -> None:
        """Note that nothing is missing up to a level."""
        most = self.limits.max_edges if self.graph.timed else self.limits.max_vertices
        self.summary.reach(min(self._size_of(level), most))

    def _size_of(self, level: int) -> int:
        return self.summary.size_of(level, max(level - 1, 0))

    def tighten(self, loose: list[Found], precision: str) -> Iterator[Found]:
        """Measure patterns again, for a selection that depends on their values."""
        goal = Goal(0, precision)
        measured = filter(None, self.judge.answers([(one.candidate, goal, None) for one in loose]))
        for found, (_, verdict) in zip(loose, measured, strict=True):
            old, new = found.verdict.bounds, verdict.bounds
            bounds = new._replace(lower=max(old.lower, new.lower), upper=min(old.upper, new.upper))
            yield found._replace(verdict=found.verdict._replace(bounds=bounds))

    def _note(self, judged: Judged, is_wanted: np.ndarray) -> None:
        is_frequent, upper = judged.verdicts["report"], judged.verdicts["upper"]
        self.summary.count(is_frequent, judged.verdicts["undecided"])
        self.best_refused = float(upper[~is_frequent].max(initial=self.best_refused))
        if self.prunes_by_vertex:
            self._frequent += judged.batch.serials[judged.places[is_frequent]].tolist()
        if self.nearest.is_needed:
            self.nearest.offer(judged.only(is_wanted))

    def _waves(self, level: int) -> Iterator[Wave]:
        for size in self.generator.sizes(level):
            if self.limits.admits_size(*size):
                wave = self.generator.wave(size)
                reason = self._lack_of_room(wave, level) if wave.n_edges < level else None
                if reason and next(iter(wave), None):
                    raise Halt(reason)
                self.summary.begin(wave)
                self.heritage.begin(wave, self.goal, self.limits)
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
