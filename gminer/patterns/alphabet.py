"""What a graph offers to build patterns from: the kinds of edge at each vertex label."""

import numpy as np

from gminer.graph.model import Graph
from gminer.patterns.kernels.additions import BACK, END, LABEL, NEAR, Alphabet

CHOICES_OF_A_BATCH = 1 << 21


def alphabet_of(graph: Graph, ends: np.ndarray | None = None) -> Alphabet:
    """`ends` flags the labels that may end an edge, if not all may."""
    n_labels = len(graph.vertex_labels) or 1
    shape = n_labels, n_labels, len(graph.edge_labels) or 1, 2
    sets = graph.sets if ends is None else graph.sets.only(ends)
    codes = graph.vertex_codes[np.stack((graph.sources, graph.targets))].T
    kinds = np.zeros(0, np.int64)
    for share in sets.shares(codes, CHOICES_OF_A_BATCH):
        edges, labels = sets.choices(codes[share])
        found = np.ravel_multi_index((*labels.T, graph.edge_codes[share][edges], 0), shape)
        kinds = np.union1d(kinds, found)
    tails, heads, labels, _ = np.unravel_index(kinds, shape)
    back = np.ravel_multi_index((heads, tails, labels, int(graph.directed)), shape)
    arms = np.zeros((len(both := np.union1d(kinds, back)), 5), np.int32)
    arms[:, NEAR], arms[:, END], arms[:, LABEL], arms[:, BACK] = np.unravel_index(both, shape)
    start = np.searchsorted(arms[:, NEAR], np.arange(n_labels + 1))
    return Alphabet(start, arms, _most_parallel(graph), graph.directed, graph.timed)


def only(alphabet: Alphabet, flags: np.ndarray) -> Alphabet:
    """Keep the arms that are flagged."""
    start = np.append(0, np.cumsum(flags))[alphabet.start]
    return alphabet._replace(start=start, arms=alphabet.arms[flags])


def _most_parallel(graph: Graph) -> int:
    """At least as many edges as any two vertices share."""
    if len(graph.edge_labels) < 2 or not graph.n_edges:
        return 1 + graph.directed
    low, high = np.sort([graph.sources, graph.targets], axis=0).astype(np.int64)
    return int(np.unique(low * graph.n_vertices + high, return_counts=True)[1].max())
