"""A pattern's images with the resources that they use, as a stream that is never held whole."""

from collections.abc import Iterable, Iterator
from functools import cached_property

import numpy as np

from gminer import costs
from gminer.config import overlap
from gminer.config.overlap import Notion
from gminer.matching.matcher import Matcher
from gminer.matching.wildcards import Subgraphs
from gminer.measures.bounds import labels_of
from gminer.measures.master import Batch, padded
from gminer.measures.overlap import resources
from gminer.measures.overlap.function import Returned
from gminer.measures.overlap.kernels.lookup import with_edges
from gminer.measures.overlap.kernels.pricing import raise_prices
from gminer.work import UNLIMITED

ENTRIES_OF_A_BATCH = 1 << 18
ENTRIES_OF_AN_IMAGE = 40  # the room that it is given, on average, in a list that is held
RESOURCES: dict[type[Notion], type[resources.Resources]] = {
    overlap.SharedVertex: resources.Vertices,
    overlap.SharedEdge: resources.OwnEdges,
    overlap.TwoVertices: resources.VertexPairs,
    overlap.TwoEdges: resources.EdgePairs,
    overlap.SharedLabel: resources.Labelled,
    overlap.Nearness: resources.Midpoints,
    overlap.ByFunction: Returned,
}


class Images:
    """The images that a matcher finds, under one notion of overlap."""

    def __init__(self, matcher: Matcher, notion: Notion) -> None:
        self.matcher, self.meter, self.notion = matcher, matcher.meter, notion
        self.resources = RESOURCES[type(notion)](matcher, notion)
        pattern, graph = matcher.pattern, matcher.index.graph
        has_wildcards = (len(graph.vertex_labels) > 1 and None in pattern.labels) or (
            len(graph.edge_labels) > 1 and any(label is None for _, _, label in pattern.edges)
        )
        # A vertex with several labels may have any besides the pattern's, as a wildcard's may.
        facts = pattern.n_edges, labels_of(pattern) + (None,) * graph.has_several_labels
        may_be_isolated = not pattern.edges and not self.resources.of_lone_vertices
        never_overlap = notion.uses_nothing(*facts) or self.resources.are_private
        self.may_be_free = may_be_isolated or never_overlap or not notion.prunes(*facts)
        # Otherwise it does no harm to list an image twice, or only one of those on one map.
        must_tell_apart = self.resources.needs_edges or self.may_be_free
        self.subgraphs = None
        if (has_wildcards and must_tell_apart) or (graph.has_several_labels and self.may_be_free):
            subgraphs = Subgraphs(matcher.index, pattern)
            self.subgraphs = None if subgraphs.as_listed else subgraphs
        self.are_all_free = never_overlap and not self.subgraphs
        self._batch_size = 256

    def batches(self, maps: Iterable[np.ndarray], once_each: bool = True) -> Iterator[Batch]:
        """Give the matcher's maps their resources, in batches whose size is bounded."""
        for some in maps:
            for rows in self._rows(some, once_each):
                yield from self.of_rows(rows)

    def of_rows(self, rows: np.ndarray) -> Iterator[Batch]:
        while len(rows):
            part, rows = rows[: self._batch_size], rows[self._batch_size :]
            columns = self.resources.columns(part)
            entries = len(columns.entries) + len(part)
            self.meter.charge(costs.resources(entries))
            fitting = ENTRIES_OF_A_BATCH * len(part) // entries
            self._batch_size = max(1, min(fitting, 8 * self._batch_size))
            yield Batch(part, columns)

    def joined(self, batches: Iterable[Batch]) -> Batch:
        batches = list(batches)
        if not batches:
            [rows] = self._rows(np.empty((0, self.resources.k), np.int32), False)
            return Batch(rows, self.resources.columns(rows))
        return Batch.joined(batches, self.resources.n_resources)

    def first(self, maps: Iterable[np.ndarray], most: int) -> tuple[Batch, bool]:
        """Return the images of `maps` if there is room for `most`, and whether that is all."""
        held, room = [], ENTRIES_OF_AN_IMAGE * most
        for batch in self.batches(maps):
            held.append(batch)
            most, room = most - len(batch.rows), room - len(batch.columns.entries)
            if most < 0 or room < 0:
                return self.joined(held), False
        return self.joined(held), True

    @cached_property
    def usable(self) -> np.ndarray:
        """The edges that may be in an image."""
        return np.flatnonzero(self.resources.fits.any(axis=0))

    def along(self, edges: np.ndarray) -> Matcher:
        return self.resources.edges.restricted(self.matcher, edges)

    def affordable(self, prices: np.ndarray, limit: float) -> Matcher:
        """Return a matcher that skips the edges at which an image already costs `limit`."""
        return self.along(self.usable[self.resources.floors(prices, self.usable) < limit])

    def _rows(self, maps: np.ndarray, once_each: bool) -> Iterator[np.ndarray]:
        k, pattern = self.resources.k, self.matcher.pattern
        if self.subgraphs:
            for rows in self.subgraphs.rows(maps, self.meter):
                if once_each and self.may_be_free:
                    rows = self.subgraphs.once_each(rows)
                rows[:, :k] = self.matcher.index.rank_of[rows[:, :k]]
                yield rows.astype(np.int32)
        elif self.resources.needs_edges:
            edges = self.resources.edges
            yield with_edges(edges.incident, maps, edges.wanted(pattern), edges.directed)
        else:
            yield maps


class PricingPass:
    """Keeps the images that cost less than a limit, and raises prices so that they no longer do.

    Once every image has been priced, the prices over the limit are a cover.
    """

    def __init__(self, prices: np.ndarray, limit: float, room: int, take: bool = False) -> None:
        """`room` counts entries."""
        self.prices, self.limit, self.room, self.take = prices.copy(), limit, room, take
        self.kept: list[Batch] = []
        self.n_cheap = self.n_free = 0

    @classmethod
    def for_disjoint(cls, taken: np.ndarray) -> "PricingPass":
        """Keep only images that share nothing with each other, or with the resources priced 1."""
        return cls(taken, 1, UNLIMITED, take=True)

    def price(self, batches: Iterable[Batch]) -> None:
        for batch in batches:
            if batch.columns.n_resources > len(self.prices):
                self.prices = padded(self.prices, batch.columns.n_resources * 3 // 2)
            cheap = raise_prices(batch.columns, self.prices, self.limit, self.take)
            self.n_cheap += len(cheap)
            self.n_free += int(np.count_nonzero(batch.is_free))
            if len(cheap) and self.room > 0:
                self.kept.append(batch.take(cheap))
                self.room -= len(self.kept[-1].columns.entries)
