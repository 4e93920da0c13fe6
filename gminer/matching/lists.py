"""The images of a whole batch of patterns that have few, listed with no search for each.

Vertices and edges are sorted by kind. A larger pattern extends the list of one of its parents.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from gminer.matching.index import Index
from gminer.matching.kernels.extension import TOO_MANY, Order, Packed, extend, unpack
from gminer.patterns.kernels.additions import BACK, END, LABEL, Patterns

IMAGES_OF_A_CALL = 1 << 18
MOST_FITS_OF_EDGES = 1 << 25  # where vertices have several labels


class Lists(NamedTuple):
    """The pattern at `chosen[i]` of a batch has the images from `start[i]` to `start[i + 1]`."""

    chosen: np.ndarray
    start: np.ndarray
    images: Packed

    def between(self, begin: int, end: int) -> Packed:
        return Packed(self.images.first[begin:end], self.images.low[begin:end])


def unpacked(images: Packed) -> np.ndarray:
    ranks = np.empty(images.low.shape, np.int32)
    unpack(images, ranks)
    return ranks


class Lister:
    """Lists the patterns of one graph."""

    def __init__(self, index: Index) -> None:
        self.index, self.graph = index, index.graph
        # Ranks run through one graph of many after another, so an image's are near each other.
        span = self.graph.n_vertices
        if self.graph.parts is not None:
            span = int(np.bincount(self.graph.parts).max())
        self._low_bits = np.min_scalar_type(2 * span)
        self._ends = np.full(len(self.graph.vertex_labels) or 1, not self.graph.has_several_labels)

    def packed(self, images: np.ndarray) -> Packed:
        return Packed(images[:, 0].copy(), images.astype(self._low_bits))

    def by_kind(self, batch: Patterns, few: int) -> Lists:
        """List patterns of one vertex or one edge."""
        if batch.edges.shape[1]:
            kinds, images, few = self._edges_among(batch.labels, few)
            tails, heads, labels = batch.edges[:, 0].T
            ends = np.take_along_axis(batch.labels, batch.edges[:, 0, :2], axis=1)
            wanted, is_turned = self._kind(ends, labels)
            is_turned ^= tails > heads
        else:
            kinds, images = self._vertices
            wanted, is_turned = batch.labels[:, 0], np.zeros(len(batch.labels), bool)
        begin = np.searchsorted(kinds, wanted)
        counts = np.searchsorted(kinds, wanted, "right") - begin
        chosen = np.flatnonzero(counts <= few)
        counts, start = counts[chosen], np.append(0, np.cumsum(counts[chosen]))
        images = images[np.repeat(begin[chosen] - start[:-1], counts) + np.arange(start[-1])]
        turned = np.repeat(is_turned[chosen], counts)
        images[turned] = images[turned, ::-1]
        return Lists(chosen, start, self.packed(images))

    def keys(self, batch: Patterns) -> np.ndarray:
        return self.index.arc_keys(*batch.additions[:, [LABEL, BACK, END]].T.astype(np.int64))

    def extended(
        self, batch: Patterns, keys: np.ndarray, links: np.ndarray, bases: list[Packed], few: int
    ) -> tuple[Lists, int, int]:
        """List the children at some `links`, each from its base, for as long as there is room.

        Return the lists of those that have few images, how many children were done, and the looks.
        """
        distinct = {id(base): base for base in bases}
        ends = np.cumsum([len(base.first) for base in distinct.values()]).tolist()
        end_of = dict(zip(distinct, ends, strict=True))
        rows = np.array([(end_of[id(base)] - len(base.first), end_of[id(base)]) for base in bases])
        parents = Packed(*map(np.concatenate, zip(*distinct.values(), strict=True)))
        children = np.searchsorted(batch.first_link, links, "right") - 1
        order = Order(children, links, rows, keys, self.graph.directed, few)
        k, counts = batch.labels.shape[1], np.empty(len(links), np.int64)
        room = IMAGES_OF_A_CALL + few + 1
        images = Packed(np.empty(room, np.int32), np.empty((room, k), self._low_bits))
        arcs = self.index.arcs(labels=batch.labels)
        done, looks = extend(arcs, batch, order, parents, counts, images)
        whole = np.flatnonzero(counts[:done] != TOO_MANY)
        start = np.append(0, np.cumsum(counts[whole]))
        return Lists(children[whole], start, images), done, looks

    @cached_property
    def _vertices(self) -> tuple[np.ndarray, np.ndarray]:
        places, codes = self.index.sets.spread(self.index.codes)
        order = np.argsort(codes, stable=True)
        return codes[order], np.arange(self.index.n_vertices, dtype=np.int32)[places][order, None]

    def _edges_among(self, labels: np.ndarray, few: int) -> tuple[np.ndarray, np.ndarray, int]:
        """An edge stands for each pair of its ends' labels, so only those in use are taken."""
        if not self._ends[labels].all():
            self._ends[labels] = True
            vars(self).pop("_edges", None)
        if self._edges is None:  # too many to hold: none is listed, and the matcher searches
            return np.zeros(0, np.int64), np.zeros((0, 2), np.int32), -1
        return *self._edges, few

    @cached_property
    def _edges(self) -> tuple[np.ndarray, np.ndarray] | None:
        graph, sets = self.graph, self.index.sets.only(self._ends)
        ends = self.index.rank_of[np.column_stack((graph.sources, graph.targets))]
        codes = self.index.codes[ends]
        if graph.has_several_labels and sets.n_choices(codes).sum() > MOST_FITS_OF_EDGES:
            return None
        edges, labels = sets.choices(codes)
        ends, (kinds, is_turned) = ends[edges], self._kind(labels, graph.edge_codes[edges])
        ends[is_turned] = ends[is_turned, ::-1]
        order = np.argsort(ends.max(axis=1), stable=True)  # a greedy packing leaves hubs to the end
        order = order[np.argsort(kinds[order], stable=True)]
        return kinds[order], ends[order]

    def _kind(self, ends: np.ndarray, labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Number edges by their labels. An undirected one is turned to start at the lower."""
        is_turned = (ends[:, 0] > ends[:, 1]) & (not self.graph.directed)
        tails, heads = np.where(is_turned, ends.T[::-1], ends.T)
        n_labels = len(self.graph.vertex_labels) or 1
        return (labels.astype(np.int64) * n_labels + tails) * n_labels + heads, is_turned
