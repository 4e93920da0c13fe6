"""A graph made ready for matching: vertices ranked by degree, and neighbours sorted by kind."""

import copy
import threading
from functools import cached_property
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from gminer.graph.label_sets import AND
from gminer.graph.model import Graph
from gminer.matching.kernels.adjacency import Adjacency, group
from gminer.matching.kernels.backtrack import Induced
from gminer.matching.kernels.timing import Timeline, Timing
from gminer.matching.sets import as_sets
from gminer.matching.timeline import make_timing, timeline_of, wanted_events
from gminer.patterns.pattern import Label, Pattern

BYTES_OF_MEMBERS = 64 << 20  # with a label for each vertex, all their sets would take n² bits
SLOTS_PER_ARC, ARCS_OF_A_SHARED_SLOT = 4, 4
SLOTS_ALWAYS_AFFORDABLE = 1 << 22
NOT_INDUCED = Induced(
    np.zeros((0, 0), np.int64),
    np.zeros(0, np.uint32),
    np.zeros(0, np.uint32),
    np.zeros(0, np.int64),
)


class Index:
    """What all searches in one graph share. Its vertex numbers are ranks, low degrees first.

    Each graph of many has a run of ranks to itself.
    """

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        n = self.n_vertices = graph.n_vertices
        degrees = np.bincount(graph.sources, minlength=n) + np.bincount(graph.targets, minlength=n)
        parts = graph.part_of
        order = degrees + parts * (degrees.max(initial=0) + 1)
        self.vertex_of = np.argsort(order, stable=True)  # rank → the graph's number
        self.part_of = parts[self.vertex_of]
        self.rank_of = np.empty(n, np.int32)
        self.rank_of[self.vertex_of] = np.arange(n)
        self.codes, self.sets = graph.vertex_codes[self.vertex_of], graph.sets  # of their labels
        self._tiers = _tiers(graph, degrees)
        self.vertex_code = _codes(graph.vertex_labels)
        self.edge_code = _codes(graph.edge_labels)
        self._members: dict[Label, np.ndarray] = {}
        self._adjacency: dict[tuple[bool, tuple[int, ...], int], Adjacency] = {}
        self._building = threading.Lock()

    @classmethod
    def of(cls, graph: Graph) -> "Index":
        """Return the graph's index, which is kept for as long as the graph is."""
        if graph not in _indexes:
            _indexes[graph] = cls(copy.copy(graph))  # the graph itself would keep its entry alive
        return _indexes[graph]

    def domains(self, pattern: Pattern) -> np.ndarray:
        """Return (k, words) bits: for each vertex of a pattern, the vertices with its label."""
        return np.array([self._members_of(label) for label in pattern.labels])

    def takers(self, images: np.ndarray, orbit: np.ndarray) -> np.ndarray:
        """Return the domains that hold just the vertices of a pattern's whole list of images."""
        k = images.shape[1]
        flags = np.zeros((k, self.n_vertices), bool)
        flags[orbit[:k], images] = True
        return as_sets(flags)[orbit[:k]]

    def most_labels_at_once(self, pattern: Pattern) -> int:
        """At most so many of a pattern's labels are on one vertex of the graph."""
        return len(set(pattern.labels)) if self.graph.has_several_labels else 1

    def _members_of(self, label: Label) -> np.ndarray:
        members = self._members.get(label)
        if members is None:
            flags = np.ones(self.n_vertices, bool)
            for part in () if label is None else label.split(AND):
                flags &= self.sets.has(self.codes, self.vertex_code.get(part, -1))
            members = as_sets(flags)
            if len(self._members) * members.nbytes > BYTES_OF_MEMBERS:
                self._members = {}
            self._members[label] = members
        return members

    def links(self, pattern: Pattern) -> tuple[Adjacency, np.ndarray]:
        """Return the arcs that a pattern follows, and rows (tail, head, key), two for each edge."""
        pattern = pattern.untimed()
        by_label = all(label in self.vertex_code for label in pattern.labels)
        classes = [self.vertex_code[label] if by_label else 0 for label in pattern.labels]
        kinds, bundles = self._edge_kinds(pattern)
        rows: list[int] = []
        for (a, b, _), kind in zip(pattern.edges, kinds, strict=True):
            rows += a, b, self.arc_keys(kind, 0, classes[b], by_label)
            rows += b, a, self.arc_keys(kind, self.graph.directed, classes[a], by_label)
        return self.arcs(by_label, bundles, classes), np.array(rows, np.int64).reshape(-1, 3)

    def arcs(
        self, by_label: bool = True, bundles: tuple[int, ...] = (), labels: Any = slice(None)
    ) -> Adjacency:
        """An arc stands once for each label of its far end, of at least those among `labels`."""
        tier = int(self._tiers[labels].max()) if by_label and self.graph.has_several_labels else 0
        with self._building:
            if (key := (by_label, bundles, tier)) not in self._adjacency:
                self._adjacency[key] = self._build(self._classes(by_label), bundles, tier)
        return self._adjacency[key]

    def arc_keys(self, kinds: Any, back: Any, classes: Any, by_label: bool = True) -> Any:
        """The keys of arcs, by their kind, whether they point back and their far end's class."""
        return (kinds * (1 + self.graph.directed) + back) * self._classes(by_label) + classes

    def _classes(self, by_label: bool) -> int:
        return len(self.graph.vertex_labels) or 1 if by_label else 1

    def timing(self, pattern: Pattern) -> Timing | None:
        """Return what a search needs to keep a pattern's events in order and in the window."""
        if not self.graph.timed:
            return None
        wanted = wanted_events(pattern, self.edge_code)
        return make_timing(self.timeline, wanted, pattern.n_vertices, self.vertex_of, self.rank_of)

    @cached_property
    def timeline(self) -> Timeline:
        return timeline_of(self.graph)

    def induced(self, pattern: Pattern) -> Induced:
        between = np.zeros((pattern.n_vertices,) * 2, np.int64)
        for a, b, _ in pattern.edges:
            between[[a, b], [b, a]] += 1
        return Induced(between, *self._all_neighbours, NOT_INDUCED.rank)

    @cached_property
    def _all_neighbours(self) -> tuple[np.ndarray, np.ndarray]:
        tails = self.rank_of[np.concatenate((self.graph.sources, self.graph.targets))]
        heads = np.roll(tails, self.graph.n_edges)
        order = np.argsort(heads)
        return group(
            tails[order].astype(np.uint32), heads[order].astype(np.uint32), self.n_vertices
        )

    def _edge_kinds(self, pattern: Pattern) -> tuple[list[int], tuple[int, ...]]:
        """An edge's kind is its label's code. A wildcard's is "at least r parallel edges".

        Those kinds follow the labels' codes, and their r are returned too. A label that the graph
        lacks asks for more parallel edges than there can be.
        """
        n_labels = len(self.graph.edge_labels) or 1
        pairs = [edge[:2] for edge in pattern.edges]
        kinds = []
        bundles: list[int] = []
        for a, b, label in pattern.edges:
            if label in self.edge_code and (label is not None or pairs.count((a, b)) == 1):
                kinds.append(self.edge_code[label])
                continue
            parallel = pairs.count((a, b)) if label is None else n_labels + 1
            if parallel not in bundles:
                bundles.append(parallel)
            kinds.append(n_labels + bundles.index(parallel))
        return kinds, tuple(bundles)

    def _build(self, n_classes: int, bundles: tuple[int, ...], tier: int) -> Adjacency:
        graph, n = self.graph, self.n_vertices
        n_labels = len(graph.edge_labels) or 1
        sources, targets, kinds = graph.sources, graph.targets, graph.edge_codes
        if bundles:
            pairs = graph.sources.astype(np.int64) * n + graph.targets
            _, first, parallel = np.unique(pairs, return_index=True, return_counts=True)
            for kind, at_least in enumerate(bundles, n_labels):
                chosen = first[parallel >= at_least]
                sources = np.append(sources, graph.sources[chosen])
                targets = np.append(targets, graph.targets[chosen])
                kinds = np.append(kinds, np.full(len(chosen), kind, np.int32))
        ways = 1 + graph.directed
        tails = self.rank_of[np.concatenate((sources, targets))]
        heads = np.roll(tails, len(sources))
        keys = np.concatenate((kinds * ways, kinds * ways + ways - 1), dtype=np.int64) * n_classes
        if n_classes > 1:
            places, classes = self.sets.only(self._tiers <= tier).spread(self.codes[heads])
            tails, heads, keys = tails[places], heads[places], keys[places]
            keys += classes
        n_keys = (n_labels + len(bundles)) * ways * n_classes
        affordable = max(SLOTS_PER_ARC * len(tails), SLOTS_ALWAYS_AFFORDABLE, n) // n
        if n_keys > affordable:  # lists are then searched anyway, and a small table stays cached
            affordable = max(len(tails) // (ARCS_OF_A_SHARED_SLOT * n), 1)
        shift = ((n_keys - 1) // affordable).bit_length()
        slots = ((n_keys - 1) >> shift) + 1
        order = np.argsort(keys * n + heads)
        slot_of = (tails * np.int64(slots) + (keys >> shift))[order].astype(np.uint32)
        start, arcs = group(slot_of, order.astype(np.uint32), n * slots)
        kept_keys = keys[arcs] if shift else np.zeros(0, np.int64)
        start = start.copy()  # numpy asks for huge pages, which a random read needs; numba does not
        return Adjacency(start, heads[arcs].astype(np.uint32), kept_keys, slots, shift)


_indexes: WeakKeyDictionary[Graph, Index] = WeakKeyDictionary()


def _tiers(graph: Graph, degrees: np.ndarray) -> np.ndarray:
    """Group the labels, the commonest first, so that each tier doubles the arcs that they need.

    A search that asks only for common labels then never pays for the rare ones.
    """
    if not graph.has_several_labels:
        return np.zeros(len(graph.vertex_labels) or 1, int)
    order = np.argsort(-graph.sets.totals(graph.vertex_codes), stable=True)
    arcs = np.cumsum(graph.sets.totals(graph.vertex_codes, degrees)[order])
    return np.log2(np.maximum(arcs / max(degrees.sum(), 1), 1)).astype(int)[np.argsort(order)]


def _codes(labels: tuple[str, ...]) -> dict[Label, int]:
    """Where the graph has no two labels to tell apart, a wildcard is as good as a label."""
    codes: dict[Label, int] = {label: code for code, label in enumerate(labels)}
    return codes if len(labels) > 1 else {**codes, None: 0}
