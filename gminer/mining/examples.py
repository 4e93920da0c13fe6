"""A few occurrences of each pattern, for the report.

An occurrence of a pattern holds one of each of its parents. So only the patterns without a child
are sought at first, and most others need no search.
"""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import accumulate, chain, islice

import numpy as np
import pyarrow as pa

from gminer import costs
from gminer.graph.model import Graph
from gminer.matching.index import Index
from gminer.matching.kernels.cycle import cycle
from gminer.matching.matcher import Matcher
from gminer.patterns.pattern import Pattern
from gminer.patterns.subpatterns import Parent
from gminer.tables.arrays import take
from gminer.work import Meter, OutOfWork

EXAMPLES_OF_A_PATTERN = 3
STEPS_FOR_A_PATTERN = 40_000  # added to the budget, so that each can at least be started
LARGE_GRAPH = 250_000  # beyond this many vertices, the budget grows with the graph, as mining does
VERTICES_OF_A_SAMPLE, GROWTH_OF_A_SAMPLE = 4000, 6


class ExampleSearch:
    """Patterns are their positions in `patterns`, of which `parents` says how they are related."""

    def __init__(
        self, graph: Graph, patterns: Sequence[Pattern], parents: list[list[Parent]], induced: bool
    ) -> None:
        self.graph, self.index, self.patterns = graph, Index.of(graph), patterns
        self.induced, self.samples = induced, _samples(self.index)
        self.parents = [  # less an edge alone, an induced occurrence is induced no more
            [one for one in its if not induced or len(one.roles) < pattern.n_vertices]
            for pattern, its in zip(patterns, parents, strict=True)
        ]
        self.found: list[list[list[int]]] = [[] for _ in patterns]  # rows of ranks
        self.sought: set[int] = set()

    def run(
        self, wanted: list[int], steps: int, most_steps: int
    ) -> dict[int, tuple[list[str], list[str]]]:
        """Return ids and names. Each search has `most_steps`, and all of them about `steps`."""
        steps *= max(1, self.graph.n_vertices // LARGE_GRAPH)
        steps += STEPS_FOR_A_PATTERN * len(wanted)
        have_a_child = {parent.at for at in wanted for parent in self.parents[at]}
        childless, meter = [at for at in wanted if at not in have_a_child], Meter(limit=steps // 2)
        self._seek_in_turn(childless, meter, most_steps)
        self._seek_in_turn(wanted, Meter(limit=steps - meter.steps), most_steps)
        return self._named([at for at in wanted if self.found[at]])

    def _seek_in_turn(self, wanted: Iterable[int], meter: Meter, most_steps: int) -> None:
        with suppress(OutOfWork):
            for at in wanted:
                if len(self.found[at]) < EXAMPLES_OF_A_PATTERN and at not in self.sought:
                    meter.charge(costs.TASK)
                    with meter.at_most(most_steps):
                        self._seek(at, meter)
                    self.sought.add(at)

    def _seek(self, at: int, meter: Meter) -> None:
        pattern, most = self.patterns[at], EXAMPLES_OF_A_PATTERN
        domains = self.index.domains(pattern)
        for sample in self.samples:
            matcher = Matcher(self.index, pattern, most, meter, domains & sample, self.induced)
            images = [row for batch in islice(matcher.passes(most), 1) for row in batch.tolist()]
            if len(images) > len(self.found[at]):
                self.found[at] = images
                self._hand_up(at, images)
            if len(images) == most:
                return

    def _hand_up(self, at: int, images: list[list[int]]) -> None:
        waiting = [(at, image) for image in images]
        for child, image in waiting:
            for parent, roles in self.parents[child]:
                theirs = self.found[parent]
                if len(theirs) < EXAMPLES_OF_A_PATTERN:
                    part = [image[role] for role in roles]
                    if {*part} not in map(set, theirs):
                        theirs.append(part)
                        waiting.append((parent, part))

    def _named(self, chosen: list[int]) -> dict[int, tuple[list[str], list[str]]]:
        """Each vertex is made text once, however many examples have it."""
        ranks = [list(chain.from_iterable(self.found[at])) for at in chosen]
        distinct, places = np.unique(np.fromiter(chain(*ranks), np.int32), return_inverse=True)
        ids, names = (
            [] if texts is None else _spread(take(texts, self.index.vertex_of[distinct]), places)
            for texts in (self.graph.ids, self.graph.names)
        )
        ends = [0, *accumulate(map(len, ranks))]
        return {
            at: (ids[start:end], names[start:end])
            for at, start, end in zip(chosen, ends, ends[1:], strict=False)
        }


def _spread(texts: pa.Array, places: np.ndarray) -> list[str]:
    return np.array(texts.to_pylist(), object)[places].tolist()


def _samples(index: Index) -> list[np.ndarray]:
    """Ever larger shares of a file's many graphs, as bits, and last all.

    A search begins by listing its roots, and a frequent pattern is soon found among few.
    """
    stride, samples = min(index.n_vertices // VERTICES_OF_A_SAMPLE, index.graph.n_parts // 20), []
    while stride > 1:
        chosen = np.flatnonzero(index.part_of % stride == 0)
        samples.append(index.takers(chosen[:, None], np.zeros(1, int)))
        stride //= GROWTH_OF_A_SAMPLE
    return [*samples, np.array(-1)]


def can_search_at_once() -> bool:
    """Whether the matcher's kernel is loaded. If it is not, it may take seconds to compile."""
    return bool(getattr(cycle, "signatures", True))
