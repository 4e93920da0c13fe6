"""What an image uses, under each notion of overlap. Two overlap if they use the same resource.

An image is a row: the ranks of its k vertices and then, if it is needed, the numbers of its edges.
"""

import math
from functools import cached_property

import numpy as np

from gminer import costs
from gminer.config.overlap import Nearness, Notion, SharedLabel
from gminer.lp.columns import Columns
from gminer.matching.matcher import Matcher
from gminer.matching.sets import as_flags
from gminer.measures.overlap.edges import Edges
from gminer.measures.overlap.kernels.floors import Fans, edge_floors
from gminer.measures.overlap.kernels.lookup import number_keys, surroundings
from gminer.measures.vertex_pricer import bound_by_domains


class Resources:
    """One pattern's resources. What is not overridden here says nothing, which is always safe."""

    needs_edges = True
    of_lone_vertices = True  # whether a vertex without edges uses any
    are_private = False  # whether each can be in one image only, and so is as good as none
    at_vertices = False  # whether an image can block the edges next to it
    n_resources = 0  # it grows where resources are numbered as they are met

    def __init__(self, matcher: Matcher, notion: Notion) -> None:
        self.matcher, self.graph = matcher, matcher.index.graph
        self.pattern, self.k = matcher.pattern, matcher.pattern.n_vertices

    @cached_property
    def edges(self) -> Edges:
        return Edges.of(self.matcher.index)

    @cached_property
    def fans(self) -> Fans:
        return self.edges.fans(self.matcher)

    @cached_property
    def fits(self) -> np.ndarray:
        """(pattern's edges, graph's edges) flags: where each one may lie."""
        return self.fans.lies[:, 0] | self.fans.lies[:, 1]

    def columns(self, rows: np.ndarray) -> Columns:
        raise NotImplementedError

    def floors(self, prices: np.ndarray, edges: np.ndarray) -> np.ndarray:
        """For each of the graph's `edges`, the least that an image with it, in them, can cost."""
        return np.zeros(len(edges))

    def ceiling(self) -> float:
        """A bound on ν* that needs no search."""
        return math.inf

    def floors_by_edge(self, own: np.ndarray, edges: np.ndarray) -> np.ndarray:
        """`floors`, where each edge of an image stands for a resource with its `own` price."""
        pairs = {frozenset(edge[:2]) for edge in self.pattern.edges}
        if not 1 < len(pairs) == self.pattern.n_edges:
            return own
        n = self.graph.n_vertices
        self.matcher.meter.charge(costs.edge_floors(len(pairs), len(edges), n))
        return edge_floors(self.fans, self.edges.ends, edges, own, n)


class Vertices(Resources):
    needs_edges = False

    def __init__(self, matcher: Matcher, notion: Notion) -> None:
        super().__init__(matcher, notion)
        self.n_resources = self.graph.n_vertices

    def columns(self, rows: np.ndarray) -> Columns:
        return Columns.of_rows(rows[:, : self.k], self.n_resources)

    def floors(self, prices: np.ndarray, edges: np.ndarray) -> np.ndarray:
        return prices[self.edges.tails[edges]] + prices[self.edges.heads[edges]]


class OwnEdges(Resources):
    def __init__(self, matcher: Matcher, notion: Notion) -> None:
        super().__init__(matcher, notion)
        self.n_resources = self.graph.n_edges

    def columns(self, rows: np.ndarray) -> Columns:
        return Columns.of_rows(rows[:, self.k :], self.n_resources)

    def floors(self, prices: np.ndarray, edges: np.ndarray) -> np.ndarray:
        return self.floors_by_edge(prices[edges], edges)

    def ceiling(self) -> float:
        return _least_share(self.fits)


class Labelled(Resources):
    """The resources are the vertices, and after them the edges, that have one of the labels."""

    at_vertices = True

    def __init__(self, matcher: Matcher, notion: SharedLabel) -> None:
        super().__init__(matcher, notion)
        self.labels, self.n = notion.labels, self.graph.n_vertices
        self.counts_vertex = self.graph.sets.having(_among(self.graph.vertex_labels, notion.labels))
        self.counts_edge = _among(self.graph.edge_labels, notion.labels)
        self.needs_edges = bool(self.counts_edge.any())
        self.n_resources = self.n + self.graph.n_edges * self.needs_edges

    def columns(self, rows: np.ndarray) -> Columns:
        rows = rows.copy() if self.needs_edges else rows[:, : self.k]
        vertices, edges = rows[:, : self.k], rows[:, self.k :]
        codes = self.matcher.index.codes[vertices], self.graph.edge_codes[edges]
        counts = np.hstack((self.counts_vertex[codes[0]], self.counts_edge[codes[1]]))
        edges += self.n
        return Columns.of_lengths(counts.sum(axis=1), rows[counts], self.n_resources)

    def floors(self, prices: np.ndarray, edges: np.ndarray) -> np.ndarray:
        at_ends = prices[self.edges.tails[edges]] + prices[self.edges.heads[edges]]
        return at_ends + prices[self.n + edges] if self.needs_edges else at_ends

    def ceiling(self) -> float:
        roles = [label in self.labels for label in self.pattern.labels]
        edges = [label in self.labels for _, _, label in self.pattern.edges]
        domains = as_flags(self.matcher.domains[roles])
        return min(_least_share(domains), _least_share(self.fits[edges]))


class Midpoints(Resources):
    """Two images are under `distance` apart just if some midpoint is within half of that of both.

    The midpoints are the vertices if `distance` is odd, and else the middles of the edges.
    """

    needs_edges = of_lone_vertices = False
    at_vertices = True

    def __init__(self, matcher: Matcher, notion: Nearness) -> None:
        super().__init__(matcher, notion)
        self.radius, by_pairs = divmod(notion.distance - 1, 2)
        self.n_pairs = self.edges.n_pairs * by_pairs
        self.n_resources = self.n_pairs or self.graph.n_vertices

    def columns(self, rows: np.ndarray) -> Columns:
        maps = np.ascontiguousarray(rows[:, : self.k])
        start, entries = surroundings(self.edges.incident, maps, self.radius, self.n_pairs)
        return Columns(start, entries, self.n_resources)

    def floors(self, prices: np.ndarray, edges: np.ndarray) -> np.ndarray:
        incident, n = self.edges.incident, self.graph.n_vertices
        near = np.repeat(np.arange(n), np.diff(incident.start))
        distinct = np.diff(incident.pair, prepend=-1) != 0
        distinct[incident.start[:-1][np.diff(incident.start) > 0]] = True
        paid = prices[incident.pair if self.n_pairs else incident.far] * distinct
        cost = np.bincount(near, paid, n) + (0 if self.n_pairs else prices)
        # A wider ball costs at least as much as the dearest ball inside it.
        for _ in range(self.radius - (not self.n_pairs)):
            narrower = cost.copy()
            np.maximum.at(cost, near, narrower[incident.far])
            self.matcher.meter.charge(costs.balls(len(near)))
            if (cost == narrower).all():
                break
        self.matcher.meter.charge(2 * costs.balls(len(near)))
        return np.maximum(cost[self.edges.tails[edges]], cost[self.edges.heads[edges]])

    def ceiling(self) -> float:
        return bound_by_domains(self.matcher)[0]


class Keyed(Resources):
    """There are too many possible resources to number them all, so each is when it is first met."""

    def __init__(self, matcher: Matcher, notion: Notion) -> None:
        super().__init__(matcher, notion)
        self._table, self._known = np.zeros(0, np.int32), np.zeros(0, np.int64)

    def numbered(self, keys: np.ndarray) -> Columns:
        """Return a column for each row of keys."""
        if (needed := self.n_resources + keys.size) > len(self._known):
            old, size = self._known[: self.n_resources], 1 << needed.bit_length()
            self._table, self._known = np.zeros(2 * size, np.int32), np.empty(size, np.int64)
            number_keys(old, self._table, self._known, 0)
        numbers, self.n_resources = number_keys(
            keys.ravel(), self._table, self._known, self.n_resources
        )
        self.matcher.meter.charge(costs.numbering(keys.size))
        return Columns.of_rows(numbers.reshape(keys.shape), self.n_resources)

    def pairs_within(self, rows: np.ndarray, base: int) -> Columns:
        one, other = np.triu_indices(rows.shape[1], 1)
        return self.numbered(pair_keys(rows.take(one, axis=1), rows.take(other, axis=1), base))


class VertexPairs(Keyed):
    needs_edges = False

    def columns(self, rows: np.ndarray) -> Columns:
        return self.pairs_within(rows[:, : self.k], self.graph.n_vertices)

    def floors(self, prices: np.ndarray, edges: np.ndarray) -> np.ndarray:
        ends = np.column_stack((self.edges.tails[edges], self.edges.heads[edges]))
        resources = self.pairs_within(ends, self.graph.n_vertices).entries
        own = np.append(prices, 0.0)[np.minimum(resources, len(prices))]
        return self.floors_by_edge(own, edges)

    def ceiling(self) -> float:
        return _least_share(self.fits)  # to share an edge is to share two vertices


class EdgePairs(Keyed):
    def __init__(self, matcher: Matcher, notion: Notion) -> None:
        """Two edges make a whole image if it has no more, or is a triangle of single edges."""
        super().__init__(matcher, notion)
        is_triangle = self.k == 3 and self.edges.n_pairs == self.graph.n_edges
        self.are_private = self.pattern.n_edges <= 2 or is_triangle

    def columns(self, rows: np.ndarray) -> Columns:
        return self.pairs_within(
            rows[:, :0] if self.are_private else rows[:, self.k :], self.graph.n_edges
        )

    def ceiling(self) -> float:
        """An image has as many pairs of edges that meet as the pattern has, and shares none."""
        if self.are_private:
            return math.inf
        degrees = np.bincount(self.edges.ends[:, self.fits.any(axis=0)].ravel()).astype(float)
        own = sum(math.comb(degree, 2) for degree in self.pattern.degrees())
        return float(degrees @ (degrees - 1)) / 2 / own


def pair_keys(one: np.ndarray, other: np.ndarray, base: int) -> np.ndarray:
    """A number for each unordered pair of numbers below `base`."""
    return np.minimum(one, other).astype(np.int64) * base + np.maximum(one, other)


def _among(known: tuple[str, ...], labels: tuple[str, ...]) -> np.ndarray:
    """By code, whether a label is one of `labels`."""
    return np.array([label in labels for label in known] or [False])


def _least_share(places: np.ndarray) -> float:
    """Each image has a different resource in each row of flags, so r rows give a cover of 1/r."""
    least = math.inf
    for row in places:
        for group in ~(places & ~row).any(axis=1), (places & row).any(axis=1):
            least = min(least, np.count_nonzero(places[group].any(axis=0)) / max(group.sum(), 1))
    return min(least, np.count_nonzero(places.any(axis=0)) / len(places)) if len(places) else least
