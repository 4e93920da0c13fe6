"""A graph's edges by the ranks of their ends, and a matcher that may use only some of them."""

import copy
from weakref import WeakKeyDictionary

import numpy as np

from gminer.matching.index import Index
from gminer.matching.matcher import Matcher
from gminer.measures.overlap.kernels.lookup import ANY, Incident, kept_arcs, pairs_of_arcs
from gminer.patterns.pattern import Pattern


class Edges:
    """What the overlaps of all patterns in one graph share."""

    def __init__(self, index: Index) -> None:
        graph, n = index.graph, index.n_vertices
        self.codes, self.directed, self.code_of = graph.edge_codes, graph.directed, index.edge_code
        self.tails, self.heads = index.rank_of[graph.sources], index.rank_of[graph.targets]
        keys = np.minimum(self.tails, self.heads).astype(np.int64) * n
        distinct, pair_of = np.unique(
            keys + np.maximum(self.tails, self.heads), return_inverse=True
        )
        self.n_pairs, self.pair_of = len(distinct), pair_of.astype(np.int32)
        near = np.concatenate((self.tails, self.heads))
        far = np.roll(near, graph.n_edges)
        order = np.argsort(near.astype(np.int64) * n + far, kind="stable")
        back, edge = np.divmod(order.astype(np.int32), max(graph.n_edges, 1))
        start = np.searchsorted(near[order], np.arange(n + 1))
        self.incident = Incident(
            start, far[order], edge, self.codes[edge], back * graph.directed, self.pair_of[edge]
        )
        self._pairs_of_arcs: dict[int, tuple[np.ndarray, np.ndarray]] = {}

    @classmethod
    def of(cls, index: Index) -> "Edges":
        if index not in _edges:
            _edges[index] = cls(index)
        return _edges[index]

    def wanted(self, pattern: Pattern) -> np.ndarray:
        """A row (tail, head, code) for each edge of a pattern."""
        rows = [
            (a, b, ANY if label is None else self.code_of.get(label, len(self.code_of)))
            for a, b, label in pattern.edges
        ]
        return np.array(rows, np.int64).reshape(-1, 3)

    def fitting(self, matcher: Matcher) -> np.ndarray:
        """Return (pattern's edges, graph's edges) flags: where the domains let each one lie."""
        members = np.unpackbits(matcher.domains.view(np.uint8), axis=1, bitorder="little") > 0
        at_tail, at_head = members.take(self.tails, axis=1), members.take(self.heads, axis=1)
        fits = np.empty((matcher.pattern.n_edges, len(self.tails)), bool)
        for edge, (a, b, code) in enumerate(self.wanted(matcher.pattern)):
            fits[edge] = at_tail[a] & at_head[b]
            if not self.directed:
                fits[edge] |= at_tail[b] & at_head[a]
            if code != ANY:
                fits[edge] &= self.codes == code
        matcher.meter.charge(at_tail.size)
        return fits

    def restricted(self, matcher: Matcher, edges: np.ndarray) -> Matcher:
        """Return a matcher that follows only `edges`, and those parallel to them."""
        whole = matcher.adjacency
        if id(whole.neighbours) not in self._pairs_of_arcs:
            pairs = pairs_of_arcs(self.incident, whole.start, whole.neighbours, whole.slots)
            self._pairs_of_arcs[id(whole.neighbours)] = pairs, whole.neighbours  # pins the id
        is_kept = np.zeros(self.n_pairs, bool)
        is_kept[self.pair_of[edges]] = True
        start, arcs = kept_arcs(whole.start, self._pairs_of_arcs[id(whole.neighbours)][0], is_kept)
        matcher.meter.charge((len(start) + len(whole.neighbours)) // 2 + 4 * len(edges))
        part = copy.copy(matcher)
        keys = whole.keys[arcs] if len(whole.keys) else whole.keys
        part.adjacency = whole._replace(start=start, neighbours=whole.neighbours[arcs], keys=keys)
        return part


_edges: WeakKeyDictionary[Index, Edges] = WeakKeyDictionary()
