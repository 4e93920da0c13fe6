"""Which features tell classes apart: Fisher's exact test, on members that are independent.

Graphs are independent. Vertices are not if they are adjacent or share an image, so each feature is
tested on vertices of which no two do. Those are chosen without a look at the classes, as are mined
patterns, so the test stays exact.
"""

import math
import sys
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from gminer.graph.classes import Classes
from gminer.graph.model import Graph
from gminer.mining.comparison import q_values
from gminer.patterns.pattern import Pattern
from gminer.stats.fisher import Fisher


class Feature(NamedTuple):
    """A column of the table: a pattern and, for vertices, a role in it."""

    id: str
    pattern: Pattern
    role: str | None

    @property
    def column(self) -> str:
        return self.id if self.role is None else f"{self.id}.{self.role}"


@dataclass(frozen=True)
class ClassRow:
    """How the members that have a feature are spread over the classes."""

    id: str
    pattern: Pattern
    role: str | None
    column: str
    classes: dict[str, int]  # how many of each class's members have an image
    shares: dict[str, float]  # the same, of all its members
    enriched: str | None  # the class with the largest share, unless all are equal
    lift: float | None  # that share, over the share of all classes together
    tested: dict[str, tuple[int, int]] = field(repr=False)  # with an image, of so many
    p_value: float
    q_value: float

    def to_dict(self) -> dict[str, Any]:
        return vars(self) | {"pattern": str(self.pattern)}


class ClassTest:
    """Takes the features pattern by pattern, and keeps a few numbers of each."""

    def __init__(self, graph: Graph, classes: Classes, per_vertex: bool) -> None:
        self.classes, self._sizes = classes, classes.tally(slice(None))
        self._apart = _Apart(graph, classes.codes >= 0) if per_vertex else None
        # One clique counts as one vertex. But where flags and images are both rare, even one that
        # has both would be a finding.
        self._fisher = Fisher(len(classes.codes), slack=int(per_vertex))
        self._are_labels = per_vertex and classes.are_labels_of(graph)
        self._found: list[tuple[Feature, list[int], list[int], list[int], float]] = []
        self.circular = 0  # features that were not tested, as their labels are the classes

    def add(self, features: list[Feature], holders: list[np.ndarray]) -> None:
        """Take all the features of one pattern, each with the members that have it."""
        pattern, count = features[0].pattern, self.classes.tally
        is_circular = self._are_labels and any(label is not None for label in pattern.labels)
        self.circular += is_circular * len(features)
        for feature, members in zip(features, holders, strict=True):
            having = count(members)
            if is_circular:
                tested = sizes = [0] * len(having)
            elif self._apart:
                tested, sizes = map(count, self._apart.sample(pattern, members, holders))
            else:
                tested, sizes = having, self._sizes
            self._found.append((feature, having, tested, sizes, self._fisher.log_p(tested, sizes)))

    def rows(self) -> list[ClassRow]:
        """The most telling first."""
        names = self.classes.names
        rows: list[tuple[float, float, int, ClassRow]] = []
        p_values = np.maximum(np.exp([found[-1] for found in self._found]), sys.float_info.min)
        for (feature, having, tested, sizes, log_p), p, q in zip(
            self._found, p_values.tolist(), q_values(p_values, 0, ()).tolist(), strict=True
        ):
            shares = {name: n / of for name, n, of in zip(names, having, self._sizes, strict=True)}
            most = max(shares, key=shares.__getitem__)
            enriched = most if shares[most] > min(shares.values()) else None
            lift = shares[most] * sum(self._sizes) / sum(having) if any(having) else None
            counts = dict(zip(names, having, strict=True))
            sample = dict(zip(names, zip(tested, sizes, strict=True), strict=True))
            row = ClassRow(*feature, feature.column, counts, shares, enriched, lift, sample, p, q)
            rows.append((round(log_p, 9), -(lift or -math.inf), len(rows), row))
        return [row for *_, row in sorted(rows)]


class _Apart:
    def __init__(self, graph: Graph, has_class: np.ndarray) -> None:
        ends = np.array([graph.sources, graph.targets])
        shape = graph.n_vertices, graph.n_vertices
        both = sparse.csr_array(
            (np.ones(ends.size, bool), (ends.ravel(), ends[::-1].ravel())), shape
        )
        self._start, self._neighbours = both.indptr.astype(np.int64), both.indices.astype(np.int32)
        # Ids often follow the classes, so their order is not used.
        order = np.random.RandomState(0).permutation(graph.n_vertices).astype(np.int32)
        self._order = order[has_class[order]]

    def sample(
        self, pattern: Pattern, holders: np.ndarray, of_each_role: list[np.ndarray]
    ) -> tuple[np.ndarray, np.ndarray]:
        """Return the chosen vertices that are among the `holders`, and all the chosen."""
        from gminer.mining.kernels.apart import choose_apart

        n = len(self._start) - 1
        holds, in_an_image = np.zeros((2, n), bool)
        holds[holders] = in_an_image[np.concatenate(of_each_role)] = True
        # The rarer side says more, so it chooses first.
        is_first = holds[self._order] == (2 * len(holders) <= n)
        order = np.concatenate([self._order[is_first], self._order[~is_first]])
        diameter = pattern.to_igraph().diameter(directed=False)
        reach, queue = np.full(n, -1, np.int8), np.empty(n + 1, np.int32)
        graph = self._start, self._neighbours
        chosen = order[: choose_apart(*graph, order, in_an_image, diameter, reach, queue)]
        return chosen[holds[chosen]], chosen
