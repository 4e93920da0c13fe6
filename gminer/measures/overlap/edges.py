"""A graph's edges by the ranks of their ends, and a matcher that may use only some of them."""

from weakref import WeakKeyDictionary

import numpy as np

from gminer import costs
from gminer.matching.index import Index
from gminer.matching.matcher import Matcher
from gminer.matching.sets import as_flags
from gminer.measures.overlap.kernels.floors import Fans
from gminer.measures.overlap.kernels.lookup import ANY, Incident, kept_arcs, pairs_of_arcs
from gminer.patterns.pattern import Pattern


class Edges:
    """What the overlaps of all patterns in one graph share."""

    def __init__(self, index: Index) -> None:
        graph, n = index.graph, index.n_vertices
        self.codes, self.directed, self.code_of = graph.edge_codes, graph.directed, index.edge_code
        self.ends = index.rank_of[np.stack((graph.sources, graph.targets))]
        self.tails, self.heads = self.ends
        keys = np.minimum(self.tails, self.heads).astype(np.int64) * n
        distinct, pair_of = np.unique(
            keys + np.maximum(self.tails, self.heads), return_inverse=True
        )
        self.n_pairs, self.pair_of = len(distinct), pair_of.astype(np.int32)
        near = self.ends.ravel()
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

    def fans(self, matcher: Matcher) -> Fans:
        """Where the domains let each edge of the pattern lie, and which of them are alike."""
        members = as_flags(matcher.domains)
        at_tail, at_head = members.take(self.tails, axis=1), members.take(self.heads, axis=1)
        lies = np.zeros((matcher.pattern.n_edges, 2, len(self.tails)), bool)
        labels, of_end = matcher.pattern.labels, []
        numbers: dict[tuple, int] = {}
        for edge, (a, b, code) in enumerate(self.wanted(matcher.pattern).tolist()):
            lies[edge, 0] = at_tail[a] & at_head[b]
            if not self.directed:
                lies[edge, 1] = at_tail[b] & at_head[a]
            if code != ANY:
                lies[edge] &= self.codes == code
            for kind in (a, labels[b], code, False), (b, labels[a], code, self.directed):
                of_end.append(numbers.setdefault(kind, len(numbers)))
        matcher.meter.charge(costs.array_pass(at_tail.size))
        roles, fan_of = np.array([kind[0] for kind in numbers], int), np.array(of_end, int)
        return Fans(fan_of.reshape(-1, 2), roles, np.bincount(fan_of), lies)

    def restricted(self, matcher: Matcher, edges: np.ndarray) -> Matcher:
        """Return a matcher that follows only `edges`, and those parallel to them."""
        whole = matcher.adjacency
        if id(whole.neighbours) not in self._pairs_of_arcs:
            pairs = pairs_of_arcs(self.incident, whole.start, whole.neighbours, whole.slots)
            self._pairs_of_arcs[id(whole.neighbours)] = pairs, whole.neighbours  # pins the id
        is_kept = np.zeros(self.n_pairs, bool)
        is_kept[self.pair_of[edges]] = True
        start, arcs = kept_arcs(whole.start, self._pairs_of_arcs[id(whole.neighbours)][0], is_kept)
        matcher.meter.charge(costs.fewer_arcs(len(start), len(whole.neighbours), len(edges)))
        keys = whole.keys[arcs] if len(whole.keys) else whole.keys
        fewer = whole._replace(start=start, neighbours=whole.neighbours[arcs], keys=keys)
        return matcher.within(matcher.domains, fewer)


_edges: WeakKeyDictionary[Index, Edges] = WeakKeyDictionary()
