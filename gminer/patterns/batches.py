"""Patterns as the engine holds them: many of one size, in integer arrays."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from gminer.graph.model import Graph
from gminer.patterns.kernels.additions import NEW, Patterns
from gminer.patterns.pattern import Label, Pattern


class Candidate:
    """One pattern of a batch."""

    def __init__(self, batch: Patterns, at: int, graph: Graph) -> None:
        self.batch, self.at, self.graph = batch, at, graph
        self.serial: int = batch.serials.item(at)

    @cached_property
    def pattern(self) -> Pattern:
        of_vertex: Sequence[Label] = self.graph.vertex_labels or (None,)
        of_edge: Sequence[Label] = self.graph.edge_labels or (None,)
        labels = [of_vertex[code] for code in self.batch.labels[self.at].tolist() if code != NEW]
        edges = [(a, b, of_edge[code]) for a, b, code in self.batch.edges[self.at].tolist()]
        return Pattern(tuple(labels), tuple(edges), self.graph.directed, (), self.graph.timed)

    @property
    def orbit(self) -> tuple[int, ...]:
        return tuple(self.batch.orbits[self.at, : self.pattern.n_vertices].tolist())

    @property
    def size(self) -> tuple[int, int]:
        return self.pattern.n_vertices, self.pattern.n_edges

    @property
    def parents(self) -> dict[int, np.ndarray]:
        """By each parent's serial number, the vertex that each vertex is there, or NEW."""
        links = slice(*self.batch.first_link[self.at : self.at + 2].tolist())
        places = self.batch.places[links, : self.pattern.n_vertices]
        return dict(zip(self.batch.parents[links].tolist(), places, strict=True))


def vertices(labels: np.ndarray) -> Patterns:
    """A pattern of one vertex for each label."""
    n = len(labels)
    return Patterns(
        np.arange(n),
        labels.astype(np.int32).reshape(n, 1),
        np.zeros((n, 0, 3), np.int32),
        np.zeros((n, 1), np.int32),
        np.ones(n, np.int64),
        np.zeros(n + 1, np.int64),
        np.zeros(0, np.int64),
        np.zeros((0, 6), np.int32),
        np.zeros((0, 1), np.int8),
        np.zeros(0, np.int32),
    )


def taken(batch: Patterns, chosen: np.ndarray) -> Patterns:
    """The patterns that are flagged, or that are at these places, with their links."""
    lengths = np.diff(batch.first_link)[chosen]
    first_link = np.append(0, np.cumsum(lengths))
    links = np.repeat(batch.first_link[:-1][chosen] - first_link[:-1], lengths)
    links += np.arange(len(links))
    own, of_links = (
        (column[chosen] for column in batch[:5]),
        (its.take(links, 0) for its in batch[6:]),
    )
    return Patterns._make([*own, first_link, *of_links])


def joined(batches: Sequence[Patterns]) -> Patterns:
    if len(batches) == 1:
        return batches[0]
    whole = Patterns(*map(np.concatenate, zip(*batches, strict=True)))
    lengths = np.concatenate([np.diff(batch.first_link) for batch in batches])
    return whole._replace(first_link=np.append(0, np.cumsum(lengths)))


def widened(batch: Patterns) -> Patterns:
    """The same patterns, with room for a NEW vertex."""

    def wider(table: np.ndarray) -> np.ndarray:
        return np.hstack((table, np.full((len(table), 1), NEW, table.dtype)))

    return batch._replace(
        labels=wider(batch.labels), orbits=wider(batch.orbits), places=wider(batch.places)
    )
