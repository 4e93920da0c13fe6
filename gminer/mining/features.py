"""The table of vertices or graphs against patterns, filled from the counter."""

from collections.abc import Mapping
from contextlib import closing
from itertools import groupby
from operator import attrgetter

import numpy as np

from gminer.config.search import SearchOptions
from gminer.counting.counter import Counter
from gminer.graph.model import Graph
from gminer.graph.parts import member_ids
from gminer.matching.index import Index
from gminer.measures.registry import check
from gminer.mining.classes import ClassTest, Feature
from gminer.patterns.pattern import Pattern
from gminer.results import Progress
from gminer.runtime.executor import Executor
from gminer.tables.sparse import CountTable
from gminer.work import Meter


class Tabulation:
    """`patterns` are by their ids. Of the options, only `induced` and `jobs` matter."""

    def __init__(
        self,
        graph: Graph,
        patterns: Mapping[str, Pattern],
        per_vertex: bool,
        options: SearchOptions,
    ) -> None:
        check(graph, options)
        self.graph, self.patterns = graph, patterns
        self.per_vertex, self.options = per_vertex, options
        self.table = CountTable(member_ids(graph, per_vertex))
        self.features: list[Feature] = []
        self.progress = Progress(0, len(patterns), "Counting", "patterns")

    def fill(self, deadline: float, test: ClassTest | None = None) -> None:
        with closing(Executor(Index.of(self.graph), self.options, deadline)) as executor:
            executor.call(lambda: self._count(executor, test))

    def _count(self, executor: Executor, test: ClassTest | None) -> None:
        context, named = executor.context, list(self.patterns.items())
        counter, meter = Counter(context.index, context.stop, executor.jobs), Meter(context.stop)
        count = counter.by_vertex if self.per_vertex else counter.by_graph
        columns = count(self.patterns.values(), self.options.induced)
        for at, of_a_pattern in groupby(columns, attrgetter("pattern")):
            meter.charge(0)
            id, pattern = named[at]
            holders: list[np.ndarray] = []
            for column in of_a_pattern:
                role = pattern.names[column.role] if self.per_vertex else None
                self.features.append(feature := Feature(id, pattern, role))
                self.table.add(feature.column, column.owners, column.images)
                holders.append(column.owners)
            if test:
                test.add(self.features[-len(holders) :], holders)
            self.progress.done += 1
