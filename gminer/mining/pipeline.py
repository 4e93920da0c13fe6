"""The thesis's level-wise loop: candidates → matcher → support → rows."""

import time
from collections.abc import Generator, Iterator
from contextlib import closing
from itertools import count

import numpy as np

from gminer.config.search import MineOptions
from gminer.errors import OutOfTime
from gminer.graph.model import Graph
from gminer.measures.bounds import Goal
from gminer.measures.registry import population
from gminer.mining import tasks
from gminer.mining.domains import Domains
from gminer.mining.executor import Executor
from gminer.mining.limits import Limits
from gminer.mining.nearest import Nearest
from gminer.patterns.candidates import CandidateGenerator, Wave
from gminer.patterns.pattern import Label
from gminer.report.rows import Row
from gminer.report.summary import Summary


class _Halt(Exception):
    """A built-in limit ends the run. The argument is the reason."""


class Run:
    """One mining run. `summary` says how far it has come."""

    def __init__(self, graph: Graph, options: MineOptions) -> None:
        self.graph, self.options = graph, options
        self.summary = Summary(options.threshold(population(graph, options)[0]))
        self.goal = Goal(self.summary.threshold, options.precision)
        self.limits = Limits(options, self.summary.threshold)
        self.generator = CandidateGenerator(*_alphabet(graph), graph.directed, self.limits.admits)
        self.nearest = Nearest()

    def rows(self, executor: Executor) -> Generator[Row, None, None]:
        began = time.perf_counter()
        self.summary.stopped = "interrupted"  # until the loop ends of its own accord
        with closing(executor):
            domains = Domains(executor, self.goal)
            try:
                for wave in self._waves():
                    yield from self._mine(wave, executor, domains)
                self.summary.finish("tau" if self.goal.precision == "capped" else "undecided")
                if not self.summary.rows:
                    self.summary.nearest = self.nearest.best(executor)
            except OutOfTime:
                self.summary.stopped = "time limit"
            except _Halt as halt:
                self.summary.stopped = halt.args[0]
            finally:
                self.summary.seconds = time.perf_counter() - began

    def _mine(self, wave: Wave, executor: Executor, domains: Domains) -> Iterator[Row]:
        """Match and measure each candidate, report the frequent ones, and keep them to extend."""
        self.summary.begin(wave)
        if self.goal.precision != "capped":
            for cost in domains.narrow(wave.parents, wave.n_vertices):
                self._spend(cost)
        reported = self.limits.reports_size(wave.n_vertices, wave.n_edges)
        goal = (
            self.goal
            if reported or self.goal.precision == "capped"
            else self.goal._replace(precision="decide")
        )
        most_steps = self.limits.budget // 3

        for candidate, (verdict, cost) in executor.map(
            tasks.match_and_measure,
            wave,
            lambda candidate: domains.task(candidate, most_steps)._replace(goal=goal),
        ):
            self._spend(cost, most_steps)
            self.summary.count(verdict, reported)
            if verdict.extend:
                self.generator.keep(candidate)
            if verdict.report and reported:
                yield Row.of_form(candidate.pattern, self.options.measure, verdict)
            elif reported and not self.summary.rows:
                self.nearest.offer(candidate.pattern, verdict.bounds)

    def _waves(self) -> Iterator[Wave]:
        """Yield the waves of each level, until a level keeps nothing or a limit is reached."""
        for level in count(1):
            for n_edges in self.generator.edge_counts(level):
                if not self.limits.admits_size(level, n_edges):
                    continue
                wave = self.generator.wave(level, n_edges)
                if n_edges < level and wave.has_candidates():
                    self._check_room(wave)
                yield wave
            self.summary.complete_to = level
            if not self.generator.finish_level(level):
                return

    def _check_room(self, first_wave: Wave) -> None:
        if first_wave.n_vertices > self.limits.last_level:
            raise _Halt(self.limits.last_level_reason)
        forecast = first_wave.expected * self.summary.steps_of_a_candidate()
        if (
            self.summary.steps + forecast > self.limits.budget
            and self.summary.rows
            and first_wave.n_vertices > 3
        ):
            raise _Halt("budget")

    def _spend(self, cost: tasks.Cost, most_steps: float = np.inf) -> None:
        self.summary.spend(*cost)
        if cost.steps > most_steps or self.summary.steps > self.limits.budget:
            raise _Halt("budget")


def _alphabet(graph: Graph) -> tuple[list[Label], list[tuple[Label, Label, Label]]]:
    """The vertex labels, and the (label, edge label, label) triples, that the graph has."""
    vertex_labels: list[Label] = [*graph.vertex_labels] or [None]
    edge_labels: list[Label] = [*graph.edge_labels] or [None]
    shape = len(vertex_labels), len(edge_labels), len(vertex_labels)
    codes = graph.vertex_codes[graph.sources], graph.edge_codes, graph.vertex_codes[graph.targets]
    present = np.unravel_index(np.unique(np.ravel_multi_index(codes, shape)), shape)
    triples = zip(*(column.tolist() for column in present), strict=True)
    return vertex_labels, [
        (vertex_labels[a], edge_labels[e], vertex_labels[b]) for a, e, b in triples
    ]
