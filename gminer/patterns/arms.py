"""What a graph offers to build patterns from: its labels, and the edges that join them."""

from collections import defaultdict

import numpy as np

from gminer.graph.model import Graph
from gminer.patterns.pattern import Label, Pattern

Arm = tuple[Label, bool, Label]  # the edge's label, whether it points back, the far end's label


class Alphabet:
    """The arms at each vertex label, in sorted order. A set of them is the bits of an int.

    Each kept pattern has such sets, so with thousands of labels they must be small.
    """

    def __init__(self, graph: Graph) -> None:
        labels: list[Label] = [*graph.vertex_labels] or [None]
        self.vertices = [Pattern((label,), (), graph.directed) for label in labels]
        self.most_parallel = _most_parallel(graph)
        found: dict[Label, set[Arm]] = defaultdict(set)
        for source, label, target in _kinds_of_edges(graph, labels):
            found[source].add((label, False, target))
            found[target].add((label, graph.directed, source))
        self._arms = {label: sorted(found[label]) for label in labels}
        self._place: dict[tuple[Label, Arm], int] = {}
        self._to: dict[tuple[Label, Label], int] = defaultdict(int)
        for label, arms in self._arms.items():
            for place, arm in enumerate(arms):
                self._place[label, arm] = place
                self._to[label, arm[2]] |= 1 << place

    def all(self, label: Label) -> int:
        return (1 << len(self._arms[label])) - 1

    def to(self, label: Label, far: Label) -> int:
        return self._to.get((label, far), 0)

    def bit(self, label: Label, arm: Arm) -> int:
        return 1 << self._place[label, arm]

    def first(self, label: Label, arms: int) -> Arm:
        return self._arms[label][(arms & -arms).bit_length() - 1]


def _kinds_of_edges(graph: Graph, labels: list[Label]) -> list[tuple[Label, Label, Label]]:
    """The (source's label, edge's label, target's label) that the graph has."""
    edge_labels: list[Label] = [*graph.edge_labels] or [None]
    shape = len(labels), len(edge_labels), len(labels)
    codes = graph.vertex_codes[graph.sources], graph.edge_codes, graph.vertex_codes[graph.targets]
    present = np.unravel_index(np.unique(np.ravel_multi_index(codes, shape)), shape)
    triples = zip(*(column.tolist() for column in present), strict=True)
    return [(labels[a], edge_labels[e], labels[b]) for a, e, b in triples]


def _most_parallel(graph: Graph) -> int:
    """At least as many edges as any two vertices share."""
    if len(graph.edge_labels) < 2 or not graph.n_edges:
        return 1 + graph.directed
    low, high = np.sort([graph.sources, graph.targets], axis=0).astype(np.int64)
    return int(np.unique(low * graph.n_vertices + high, return_counts=True)[1].max())
