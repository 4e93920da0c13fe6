"""One run's terms, and the stages that make rows of its patterns and note why it ended."""

import time
from collections.abc import Generator, Iterator
from contextlib import closing

from gminer.config.search import MineOptions, RunOptions
from gminer.errors import OutOfTime, plain_interrupts
from gminer.graph.model import Graph
from gminer.graph.window import require_window
from gminer.measures.bounds import Goal
from gminer.measures.registry import check, population
from gminer.mining.found import Found, Judged
from gminer.mining.limits import Limits
from gminer.mining.nulls import check_model
from gminer.mining.rows import MinedRows, rows_in_order
from gminer.results import Halt, Reason, Row, Rows, Summary
from gminer.runtime.executor import Executor


class Account:
    """`summary` says how far a run has come. Nothing else sets its `stopped`."""

    def __init__(self, graph: Graph, options: RunOptions, threshold: float = 0) -> None:
        require_window(graph)
        if options.measure:
            check(graph, options)
        check_model(graph, options.null)
        self.graph, self.summary = graph, Summary(threshold, timed=graph.timed)
        self._ending: Reason | None = None  # of a search, which later stages outlive

    def accounted(self, batches: Iterator[Rows], executor: Executor) -> Generator[Rows, None, None]:
        """Count the rows and, however they end, note why and stop the work."""
        began = time.perf_counter()
        self.summary.stopped = Reason.INTERRUPTED  # until the stages end of their own accord
        with closing(executor):
            try:
                for rows in batches:
                    self.summary.rows += len(rows)
                    yield rows
                self.summary.stopped = self._ending
            except OutOfTime:
                self.summary.stopped = Reason.TIME_LIMIT
            finally:
                self.summary.seconds = time.perf_counter() - began


class Run(Account):
    """A run of the miner."""

    def __init__(self, graph: Graph, options: MineOptions) -> None:
        threshold = options.threshold(population(graph, options)[0])
        super().__init__(graph, options, threshold)
        self.options, self.limits = options, Limits(graph, options, threshold)
        needs_values = options.precision == "decide" and (options.top or options.significance)
        self.goal = Goal(threshold, "auto" if needs_values else options.precision)

    def rows_of(self, found: Iterator[Judged | list[Found]]) -> Iterator[Rows]:
        """The rows end quietly at a built-in limit, so that those so far are still tested."""
        measure = self.options.measure
        try:
            with plain_interrupts():
                for its in found:
                    if isinstance(its, Judged):
                        yield MinedRows(its, measure)
                    else:
                        yield from map(Rows, rows_in_order(its, measure))
            if self.summary.undecided:
                is_capped = self.options.precision == "capped"
                self._ending = Reason.TAU if is_capped else Reason.UNDECIDED
        except Halt as halt:
            self._ending = halt.reason

    def counted(self, rows: Iterator[Row], executor: Executor) -> Iterator[Row]:
        """Each level's rows are counted together. A stopped run leaves the last ones uncounted."""
        from gminer.mining.counts import Counting

        counting = Counting[Row](self.summary.counting, by_level=True)
        try:
            yield from counting.rows(rows, executor)
        except (KeyboardInterrupt, OutOfTime):
            yield from counting.waiting
            raise

    def tested(self, rows: Iterator[Row], executor: Executor) -> Iterator[Row]:
        """q-values depend on all the rows, so they wait. A stopped run leaves them untested."""
        from gminer.mining.rivals import Search
        from gminer.mining.significance import tested

        waiting: list[Row] = []
        try:
            waiting += rows
            if not waiting:
                return
            search = Search.like(waiting, self.options, self.summary.threshold, not self._ending)
            waiting = tested(waiting, executor, self.summary.nulls, search)
        except (KeyboardInterrupt, OutOfTime):
            yield from waiting
            raise
        yield from waiting
