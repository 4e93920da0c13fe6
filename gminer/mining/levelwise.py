"""The thesis's level-wise loop: candidates, match, measure, keep, extend."""

from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

from gminer.measures.bounds import Goal
from gminer.measures.registry import Verdict
from gminer.mining import tasks
from gminer.mining.domains import Domains
from gminer.mining.limits import Limits
from gminer.mining.nearest import Nearest
from gminer.patterns.arms import Alphabet
from gminer.patterns.candidates import Candidate, CandidateGenerator, Wave
from gminer.patterns.pattern import Pattern
from gminer.results import Halt, Reason, Summary
from gminer.runtime.executor import Executor

LEVELS_ALWAYS_BEGUN = 3  # smaller patterns say too little about what larger ones will cost


class Found(NamedTuple):
    """A frequent pattern of the kind that is reported."""

    candidate: Candidate
    verdict: Verdict


class LevelWise:
    """One search. Its `goal` may be given a higher threshold, which holds from the next wave on."""

    def __init__(self, executor: Executor, limits: Limits, goal: Goal, summary: Summary) -> None:
        self.executor, self.limits, self.goal, self.summary = executor, limits, goal, summary
        self.generator = CandidateGenerator(Alphabet(executor.context.index.graph), self._admits)
        self.domains = Domains(executor)
        self.nearest = Nearest()
        self.most_steps = limits.budget // 3  # of one candidate, which has only one core
        # An induced pattern less a vertex is as frequent; less an edge, it may not occur at all.
        options = limits.options
        self.prunes_by_vertex = options.induced and options.notion.kind in ("vertex", "distance")
        self.frequent: set[Pattern] = set()  # of the current level, for that pruning

    def levels(self) -> Iterator[Iterator[Found]]:
        """Yield what each level finds, until one keeps nothing or a limit is reached."""
        for level in count(1):
            yield (found for wave in self._waves(level) for found in self._mine(wave))
            if self.prunes_by_vertex:
                self.generator.keep_only_within(level, self.frequent)
                self.frequent = set()
            if not self.generator.finish_level(level):
                return

    def _mine(self, wave: Wave) -> Iterator[Found]:
        """Match and measure each candidate, keep those to extend, and yield those to report."""
        goal, reports = self.goal, self.limits.reports
        if goal.precision != "capped":
            for cost in self.domains.narrow(wave.parents, wave.n_vertices):
                self._spend(cost)

        def task_of(candidate: Candidate) -> tasks.Task:
            its_goal = goal if reports(candidate.pattern) else goal.verdict_only()
            return self.domains.task(candidate, its_goal, self.most_steps)

        measured = self.executor.map(tasks.match_and_measure, wave, task_of, tasks.STEP_LIMIT)
        for candidate, (verdict, cost) in measured:
            self._spend(cost, candidate.steps)
            self.summary.count(verdict)
            if verdict.extend:
                self.generator.keep(candidate)
            if verdict.report and self.prunes_by_vertex:
                self.frequent.add(candidate.pattern)
            if reports(candidate.pattern):
                self.nearest.offer(candidate.pattern, verdict)
                if verdict.report:
                    yield Found(candidate, verdict)
        self.summary.spend(wave.steps, 0, 0)

    def tighten(self, loose: list[Found], precision: str) -> Iterator[Found]:
        """Measure patterns again, for a selection that depends on their values."""
        goal = Goal(0, precision)
        for found, (verdict, cost) in self.executor.map(
            tasks.match_and_measure,
            loose,
            lambda found: self.domains.task(found.candidate, goal, self.most_steps),
            tasks.STEP_LIMIT,
        ):
            self._spend(cost)
            old, new = found.verdict.bounds, verdict.bounds
            bounds = new._replace(lower=max(old.lower, new.lower), upper=min(old.upper, new.upper))
            yield found._replace(verdict=found.verdict._replace(bounds=bounds))

    def _waves(self, level: int) -> Iterator[Wave]:
        for n_edges in self.generator.edge_counts(level):
            if self.limits.admits_size(level, n_edges):
                wave = self.generator.wave(level, n_edges)
                if n_edges < level and wave.has_candidates():
                    self._check_room(wave)
                self.summary.begin(wave)
                yield wave

    def _check_room(self, trees: Wave) -> None:
        """Stop before a level whose first wave would overrun a built-in limit."""
        if trees.n_vertices > self.limits.last_level:
            raise Halt(self.limits.last_level_reason)
        if trees.n_vertices > max(LEVELS_ALWAYS_BEGUN, self.limits.min_vertices):
            forecast = trees.expected * self.summary.steps_of_a_tree(trees.n_vertices - 1)
            if self.summary.steps + forecast > self.limits.budget:
                raise Halt(Reason.BUDGET)

    def _admits(self, pattern: Pattern) -> bool:
        self.executor.check()  # many tries in a row may give no candidate
        return self.limits.admits(pattern)

    def _spend(self, cost: tasks.Cost, steps_of_making: int = 0) -> None:
        self.summary.spend(cost.steps + steps_of_making, *cost[1:])
        if cost.steps > self.most_steps or self.summary.steps > self.limits.budget:
            raise Halt(Reason.BUDGET)
