"""The images of a whole batch of patterns that have few, listed with no search for each.

Vertices and edges are sorted by kind. A larger pattern extends the list of one of its parents.
"""

import threading
from functools import cached_property
from typing import NamedTuple

import numpy as np

from gminer.matching.index import SLOTS_ALWAYS_AFFORDABLE, Index
from gminer.matching.kernels.adjacency import Adjacency, key_by_key
from gminer.matching.kernels.extension import (
    TOO_MANY,
    Order,
    Packed,
    extend,
    gather,
    pack_by_extension,
    unpack,
)
from gminer.patterns.kernels.additions import BACK, END, LABEL, Patterns
from gminer.vectors import SPARE_ROWS

IMAGES_OF_A_CALL = 1 << 18
MOST_FITS_OF_EDGES = 1 << 25  # where vertices have several labels


class Lists(NamedTuple):
    """The pattern at `chosen[i]` of a batch has the images from `start[i]` to `start[i + 1]`."""

    chosen: np.ndarray
    start: np.ndarray
    images: Packed

    def between(self, begin: int, end: int) -> Packed:
        return Packed(self.images.first[begin:end], self.images.low[begin:end])

    def of(self, at: int) -> Packed:
        return self.between(*self.start[at : at + 2])

    def only(self, flags: np.ndarray) -> "Lists":
        """The flagged lists, in no more memory than they need."""
        start = np.append(0, np.cumsum(np.diff(self.start)[flags]))
        images = _room_for(start[-1], self.images.low.shape[1], self.images.low.dtype)
        if start[-1]:
            gather(self.images, self.start[:-1][flags], start, images)
        return Lists(self.chosen[flags], start, images)

    @classmethod
    def joined(cls, parts: list["Lists"]) -> "Lists":
        if len(parts) == 1:
            return parts[0]
        start = np.append(0, np.cumsum(np.concatenate([np.diff(part.start) for part in parts])))
        images = _room_for(start[-1], parts[0].images.low.shape[1], parts[0].images.low.dtype)
        for whole, *pieces in zip(
            images, *(part.between(0, part.start[-1]) for part in parts), strict=True
        ):
            np.concatenate(pieces, out=whole[: start[-1]])
        return cls(np.concatenate([part.chosen for part in parts]), start, images)


def _room_for(count: int, k: int, low_bits: np.dtype) -> Packed:
    count += SPARE_ROWS
    return Packed(np.empty(count, np.int32), np.empty((count, k), low_bits))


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
        self._of_a_thread = threading.local()
        self._keys = np.zeros(0, np.int64)  # those of `_arcs_by_key`
        self._arcs_by_key: Adjacency

    def packed(self, images: np.ndarray) -> Packed:
        packed = _room_for(len(images), images.shape[1], self._low_bits)
        packed.first[: len(images)], packed.low[: len(images)] = images[:, 0], images
        return packed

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

    def arcs(self, batch: Patterns) -> tuple[Adjacency, np.ndarray]:
        """Return the arcs that a batch's links add, and the key of each link.

        A list follows one key from many vertices, so where it is affordable, each key gets a table
        of its own. With one slot, a key is just the place at which its table starts.
        """
        keys = self.index.arc_keys(*batch.additions[:, [LABEL, BACK, END]].T.astype(np.int64))
        arcs, n = self.index.arcs(labels=batch.labels), self.index.n_vertices
        if not np.isin(keys, self._keys).all():
            if len(used := np.unique(keys)) * n > SLOTS_ALWAYS_AFFORDABLE:
                return arcs, keys
            start, ends = np.zeros(len(used) * n + 1, np.uint32), np.empty_like(arcs.neighbours)
            ends = ends[: key_by_key(arcs, used, start, ends)]
            self._keys, self._arcs_by_key = used, Adjacency(start, ends, arcs.keys[:0], 1, 0)
        return self._arcs_by_key, np.searchsorted(self._keys, keys) * n

    def packs(
        self, batch: Patterns, arcs: Adjacency, order: Order, parents: Packed, enough: int
    ) -> tuple[np.ndarray, int]:
        """Flag the children that plainly have `enough` disjoint images. Return the looks too."""
        taken, lacking = (
            np.zeros(self.index.n_vertices, np.int32),
            np.full(len(order.links), enough),
        )
        looks = pack_by_extension(arcs, batch, order, parents, taken, lacking)
        return lacking == 0, looks

    def extended(
        self, batch: Patterns, arcs: Adjacency, order: Order, parents: Packed
    ) -> tuple[Lists, int, int]:
        """List children from their parents' images, for as long as there is room.

        Return the lists of those that have few images, how many children were done, and the looks.
        The lists last until this thread's next call.
        """
        counts = np.empty(len(order.links), np.int64)
        images = self._buffer(IMAGES_OF_A_CALL + order.few, batch.labels.shape[1])
        done, looks = extend(arcs, batch, order, parents, counts, images)
        whole = np.flatnonzero(counts[:done] != TOO_MANY)
        start = np.append(0, np.cumsum(counts[whole]))
        return Lists(order.children[whole], start, images), done, looks

    def _buffer(self, count: int, k: int) -> Packed:
        """Each thread writes to the same memory again, as fresh memory is dear."""
        own = self._of_a_thread
        if getattr(own, "shape", None) != (count, k):
            own.shape, own.buffer = (count, k), _room_for(count, k, self._low_bits)
        return own.buffer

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
