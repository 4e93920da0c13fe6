"""The counter: exact numbers of images, in all, for each graph of many, or for each vertex.

Images are sums of embeddings (`terms`). Embeddings are listed if that is soon done (`listing`), and
else counted by a plan (`chooser`).
"""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from gminer.counting.chooser import Chooser
from gminer.counting.columns import Counts, Owners, Question, Sum
from gminer.counting.conditions import Conditions
from gminer.counting.listing import listed
from gminer.counting.once import Listed, listed_or_terms
from gminer.counting.terms import Terms
from gminer.counting.timed import count_in_time
from gminer.matching.index import Index
from gminer.patterns.pattern import Pattern
from gminer.work import Meter, Stop

MOST_OF_A_ROUND = 1 << 15  # questions that share their work
FEWEST_OF_A_ROUND = 128
CELLS_OF_A_ROUND = 1 << 28  # questions × owners, of which few have a count
CELLS_OF_A_PLAN = 1 << 25  # the same where they are planned, and most have one


class Count(NamedTuple):
    images: int
    embeddings: int


class Column(NamedTuple):
    """The vertices or graphs that have images, in the graph's numbers and rising, and how many."""

    pattern: int  # its place among those given
    role: int  # the first vertex of an orbit, or -1 for graphs
    owners: np.ndarray
    images: np.ndarray  # int64, or Python's integers if one of them needs that


class Counter:
    """Counts in one graph, on `jobs` threads. Patterns that are given together share their work.

    Its methods keep the calling thread until `stop` is set, and then raise `Stopped`.
    """

    def __init__(self, index: Index, stop: Stop | None = None, jobs: int = 1) -> None:
        self.index, self.jobs, self._meter = index, jobs, Meter(stop)

    def images(self, patterns: Iterable[Pattern], induced: bool = False) -> list[int]:
        return [count.images for count in self.totals(patterns, induced)]

    def totals(self, patterns: Iterable[Pattern], induced: bool = False) -> Iterator[Count]:
        one = Owners(np.zeros(self.index.n_vertices, np.int64), 1)
        for _, question, images, known in self._answers(patterns, one, False, induced):
            yield Count(sum(images.values.tolist()), sum(known[question].values.tolist()))

    def by_graph(self, patterns: Iterable[Pattern], induced: bool = False) -> Iterator[Column]:
        """Yield a column for each pattern. A graph that is not one of many is number 0."""
        owners = Owners(self.index.part_of.astype(np.int64), self.index.graph.n_parts)
        for at, question, images, _ in self._answers(patterns, owners, False, induced):
            yield Column(at, question.role, *images)

    def by_vertex(self, patterns: Iterable[Pattern], induced: bool = False) -> Iterator[Column]:
        """Yield a column for each orbit: the images in which a vertex has one of its roles."""
        owners = Owners(self.index.vertex_of.astype(np.int64), self.index.n_vertices)
        for at, question, images, _ in self._answers(patterns, owners, True, induced):
            yield Column(at, question.role, *images)

    def _answers(
        self, patterns: Iterable[Pattern], owners: Owners, by_role: bool, induced: bool
    ) -> Iterator[tuple[int, Question, Counts, dict[Question, Counts]]]:
        """Yield a pattern's place, a question, its images, and the embeddings of its round."""
        if self.index.graph.timed:
            for at, pattern in enumerate(patterns):
                found = count_in_time(self.index, pattern, owners, by_role, self._meter)
                yield from ((at, asked, images, {asked: maps}) for asked, images, maps in found)
            return
        for batch in self._rounds(patterns, owners, by_role, induced):
            planned = [(own, way) for _, own, way in batch if isinstance(way, Terms)]
            asked = [term for own, terms in planned for term in (own, *terms.coefficients)]
            known = self._embeddings(list(dict.fromkeys(asked)), owners, induced)
            for at, question, way in batch:
                if isinstance(way, Listed):
                    yield at, question, way.images, {question: way.embeddings}
                    continue
                total, (coefficients, divisor) = known[question], way
                if coefficients != {question: 1}:
                    terms = Sum(owners.size)
                    for term, coefficient in coefficients.items():
                        terms.add(known[term], coefficient)
                    total = terms.counts()
                yield at, question, total.times(1, divisor), known

    def _rounds(
        self, patterns: Iterable[Pattern], owners: Owners, by_role: bool, induced: bool
    ) -> Iterator[list[tuple[int, Question, Terms | Listed]]]:
        most = min(max(CELLS_OF_A_ROUND // owners.size, FEWEST_OF_A_ROUND), MOST_OF_A_ROUND)
        batch: list[tuple[int, Question, Terms | Listed]] = []
        for at, pattern in enumerate(patterns):
            self._meter.charge(0)
            ways = listed_or_terms(self.index, pattern, owners, by_role, induced, self._meter)
            batch += [(at, Question(pattern, role), way) for role, way in ways.items()]
            if len(batch) >= most:
                yield batch
                batch = []
        yield batch

    def _embeddings(
        self, questions: list[Question], owners: Owners, induced: bool
    ) -> dict[Question, Counts]:
        index, meter = self.index, self._meter
        listable = [question for question in questions if not self._chooses_edges(question.pattern)]
        known = listed(index, listable, owners, induced, meter, self.jobs)
        left = [question for question in questions if question not in known]
        most = max(CELLS_OF_A_PLAN // owners.size, FEWEST_OF_A_ROUND)
        for begin in range(0, len(left), most):
            batch = left[begin : begin + most]
            chooser = Chooser(self._conditions, induced, meter, self.jobs)
            known.update(zip(batch, chooser.embeddings(batch, owners), strict=True))
        return known

    def _chooses_edges(self, pattern: Pattern) -> bool:
        """Whether one map of its vertices may be several embeddings, which a listing misses."""
        return any(edge[2] is None for edge in pattern.edges) and self._has_parallel_edges

    @cached_property
    def _has_parallel_edges(self) -> bool:
        graph = self.index.graph
        if len(graph.edge_labels) <= 1:
            return False
        kinds = self._conditions.kinds
        return any(len(kind) > len({arc & 1 for arc in kind}) for kind in kinds)

    @cached_property
    def _conditions(self) -> Conditions:
        return Conditions(self.index)
