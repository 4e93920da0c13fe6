"""A run, as a chain of iterators: the level-wise loop → selection → rows → significance."""

import time
from collections.abc import Generator, Iterator
from contextlib import closing
from dataclasses import replace

from gminer.config.search import MineOptions
from gminer.errors import OutOfTime, plain_interrupts
from gminer.graph.model import Graph
from gminer.measures.bounds import Goal
from gminer.measures.registry import population
from gminer.mining import selection
from gminer.mining.levelwise import Found, LevelWise
from gminer.mining.limits import Limits
from gminer.mining.nulls import check_model
from gminer.mining.top import top
from gminer.results import Halt, Reason, Row, Summary
from gminer.runtime.executor import Executor


class Run:
    """One mining run. `summary` says how far it has come."""

    def __init__(self, graph: Graph, options: MineOptions) -> None:
        self.graph, self.options = graph, options
        self.summary = Summary(options.threshold(population(graph, options)[0]))
        check_model(graph, options.null)
        self.limits = Limits(graph, options, self.summary.threshold)
        self._ending: Reason | None = None

    def rows(self, executor: Executor) -> Generator[Row, None, None]:
        began = time.perf_counter()
        self.summary.stopped = Reason.INTERRUPTED  # until the stages end of their own accord
        with closing(executor):
            try:
                rows = self._rows(executor)
                for row in self._tested(rows, executor) if self.options.significance else rows:
                    self.summary.rows += 1
                    yield row
                self.summary.stopped = self._ending
            except OutOfTime:
                self.summary.stopped = Reason.TIME_LIMIT
            finally:
                self.summary.seconds = time.perf_counter() - began

    def _rows(self, executor: Executor) -> Iterator[Row]:
        try:
            with plain_interrupts():
                for candidate, verdict in self._selected(executor):
                    yield Row.of_form(candidate.pattern, self.options.measure, verdict)
            if self.summary.undecided:
                is_capped = self.options.precision == "capped"
                self._ending = Reason.TAU if is_capped else Reason.UNDECIDED
        except Halt as halt:
            self._ending = halt.reason

    def _selected(self, executor: Executor) -> Iterator[Found]:
        options = self.options
        needs_values = options.precision == "decide" and (options.top or options.significance)
        goal = Goal(self.summary.threshold, "auto" if needs_values else options.precision)
        if options.top:
            yield from top(options.top, executor, self.limits, goal, self.summary)
            return
        search = LevelWise(executor, self.limits, goal, self.summary)
        if options.maximal or options.closed:
            yield from selection.unbeaten(search, by_value=not options.maximal)
        else:
            yield from selection.every(search)
        if not self.summary.undecided:
            self.summary.nearest = search.nearest.best(executor)

    def _tested(self, rows: Iterator[Row], executor: Executor) -> Iterator[Row]:
        """q-values depend on all the rows, so they wait. A stopped run leaves them untested."""
        from gminer.mining.rivals import Search
        from gminer.mining.significance import significance

        waiting: list[Row] = []
        try:
            waiting += rows
            if not waiting:
                return
            search = Search.like(waiting, self.options, self.summary.threshold, not self._ending)
            tests = significance(waiting, executor, self.summary.nulls, search)
        except (KeyboardInterrupt, OutOfTime):
            yield from waiting
            raise
        for row, test in zip(waiting, tests, strict=True):
            yield replace(row, significance=test)
