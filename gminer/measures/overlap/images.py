"""A pattern's images with the resources that they use, as a stream that is never held whole."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from gminer.config.measure import MeasureOptions
from gminer.config.model import Function
from gminer.lp.columns import Columns
from gminer.matching.matcher import Matcher
from gminer.matching.wildcards import Subgraphs
from gminer.measures.overlap import notions
from gminer.measures.overlap.function import ByFunction
from gminer.measures.overlap.kernels.lookup import with_edges
from gminer.measures.overlap.kernels.pricing import raise_prices
from gminer.measures.overlap.pruning import may_prune, uses_nothing

ENTRIES_OF_A_BATCH = 1 << 18
ENTRIES_OF_AN_IMAGE = 40  # the room that it is given, on average, in a list that is held
STEPS_OF_AN_ENTRY, STEPS_OF_A_BATCH = 3, 10_000
PLAIN = {
    "vertex": notions.SharedVertex,
    "edge": notions.SharedEdge,
    "two-vertex": notions.TwoVertices,
    "two-edge": notions.TwoEdges,
}


class Batch(NamedTuple):
    """Some images, and a column for each."""

    rows: np.ndarray
    columns: Columns

    def take(self, chosen: np.ndarray) -> "Batch":
        return Batch(self.rows[chosen], self.columns.take(chosen))

    @property
    def is_free(self) -> np.ndarray:
        """Which images use no resource."""
        return np.diff(self.columns.start) == 0


class Images:
    """The images that a matcher finds, under one notion of overlap."""

    def __init__(self, matcher: Matcher, options: MeasureOptions) -> None:
        self.matcher, self.meter, self.notion = matcher, matcher.meter, options.notion
        self.overlap = _overlap(matcher, options)
        pattern, graph = matcher.pattern, matcher.index.graph
        has_wildcards = (len(graph.vertex_labels) > 1 and None in pattern.labels) or (
            len(graph.edge_labels) > 1 and any(label is None for _, _, label in pattern.edges)
        )
        may_be_isolated = self.notion.kind == "distance" and not pattern.edges
        self.may_be_free = may_be_isolated or not may_prune(pattern, self.notion)
        # Otherwise it does no harm to list an image twice, or only one of those on one map.
        must_tell_apart = self.overlap.needs_edges or self.may_be_free
        self.subgraphs = None
        if has_wildcards and must_tell_apart:
            subgraphs = Subgraphs(matcher.index, pattern)
            self.subgraphs = None if subgraphs.as_listed else subgraphs
        self.are_all_free = uses_nothing(pattern, self.notion) and not self.subgraphs
        self._batch_size = 256

    def batches(self, maps: Iterable[np.ndarray], once_each: bool = True) -> Iterator[Batch]:
        """Give the matcher's maps their resources, in batches whose size is bounded."""
        for some in maps:
            for rows in self._rows(some, once_each):
                yield from self.of_rows(rows)

    def of_rows(self, rows: np.ndarray) -> Iterator[Batch]:
        while len(rows):
            part, rows = rows[: self._batch_size], rows[self._batch_size :]
            columns = self.overlap.columns(part)
            entries = len(columns.entries) + len(part)
            self.meter.charge(STEPS_OF_AN_ENTRY * entries + STEPS_OF_A_BATCH)
            fitting = ENTRIES_OF_A_BATCH * len(part) // entries
            self._batch_size = max(1, min(fitting, 8 * self._batch_size))
            yield Batch(part, columns)

    def joined(self, batches: Iterable[Batch]) -> Batch:
        batches = list(batches)
        if not batches:
            [rows] = self._rows(np.empty((0, self.overlap.k), np.int32), False)
            return Batch(rows, self.overlap.columns(rows))
        columns = Columns.joined([batch.columns for batch in batches], self.overlap.n_resources)
        return Batch(np.concatenate([batch.rows for batch in batches]), columns)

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
        return np.flatnonzero(self.overlap.fits.any(axis=0))

    def along(self, edges: np.ndarray) -> Matcher:
        return self.overlap.edges.restricted(self.matcher, edges)

    def affordable(self, prices: np.ndarray, limit: float) -> Matcher:
        """Return a matcher that skips the edges at which an image already costs `limit`."""
        return self.along(self.usable[self.overlap.floors(prices, self.usable) < limit])

    def _rows(self, maps: np.ndarray, once_each: bool) -> Iterator[np.ndarray]:
        k, pattern = self.overlap.k, self.matcher.pattern
        if self.subgraphs:
            for rows in self.subgraphs.rows(maps, self.meter):
                if once_each and self.may_be_free:
                    rows = self.subgraphs.once_each(rows)
                rows[:, :k] = self.matcher.index.rank_of[rows[:, :k]]
                yield rows.astype(np.int32)
        elif self.overlap.needs_edges:
            edges = self.overlap.edges
            yield with_edges(edges.incident, maps, edges.wanted(pattern), edges.directed)
        else:
            yield maps


class Sieve:
    """Keeps the images that cost less than a limit, and raises prices so that they no longer do.

    Once every image has gone through, the prices over the limit are a cover.
    """

    def __init__(self, prices: np.ndarray, limit: float, room: int, take: bool = False) -> None:
        """`room` counts entries. To `take` is to keep only disjoint images."""
        self.prices, self.limit, self.room, self.take = prices.copy(), limit, room, take
        self.kept: list[Batch] = []
        self.n_cheap = self.n_free = 0

    def pour(self, batch: Batch) -> None:
        if batch.columns.n_resources > len(self.prices):
            self.prices = padded(self.prices, batch.columns.n_resources * 3 // 2)
        cheap = raise_prices(batch.columns, self.prices, self.limit, self.take)
        self.n_cheap += len(cheap)
        self.n_free += int(np.count_nonzero(batch.is_free))
        if len(cheap) and self.room > 0:
            self.kept.append(batch.take(cheap))
            self.room -= len(self.kept[-1].columns.entries)


def padded(prices: np.ndarray, n_resources: int) -> np.ndarray:
    """The prices of just so many resources. Those that were met since have none."""
    return np.concatenate((prices[:n_resources], np.zeros(max(n_resources - len(prices), 0))))


def _overlap(matcher: Matcher, options: MeasureOptions) -> notions.Overlap:
    notion = options.notion
    if isinstance(options.overlap, Function):
        return ByFunction(matcher, options.overlap.call)
    if notion.kind == "label":
        return notions.SharedLabel(matcher, notion.labels)
    if notion.kind == "distance":
        return notions.Nearness(matcher, notion.distance)
    return PLAIN[notion.kind](matcher)
