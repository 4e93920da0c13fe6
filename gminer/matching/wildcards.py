"""The images of a pattern as subgraphs, which are not always what the matcher lists.

The matcher lists one map of vertices for each class of the pattern's automorphisms: a *fit*. A
wildcard edge on parallel edges makes several images of one such map. Where one vertex or edge
meets two of the pattern's labels, as one is a wildcard or as the vertex has both, an image may have
several fits. Neither changes ν* or MNI, only counts and listings.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache

import numpy as np
from igraph import GraphBase

from gminer import costs
from gminer.matching.index import Index
from gminer.matching.kernels.duplicates import is_first_of_its_image
from gminer.patterns.canonical import (
    count_automorphisms,
    generated,
    halved_edges,
    shape_symmetries,
    symmetries,
)
from gminer.patterns.pattern import Label, Pattern
from gminer.work import Meter

ENTRIES_OF_A_BATCH = 1 << 19
MOST_SYMMETRIES = 50_000  # that are tried on each fit. With more, a search is cheaper
ANY = -1


class Subgraphs:
    """Turns listed maps into rows of the graph's k vertex numbers and then its edge numbers."""

    def __init__(self, index: Index, pattern: Pattern) -> None:
        self.index, self.pattern = index, pattern
        of_vertices = [_code(label, index.vertex_code) for label in pattern.labels]
        of_edges = [_code(label, index.edge_code) for _, _, label in pattern.edges]
        self.wanted, self.domains = np.array(of_vertices + of_edges), index.domains(pattern)
        self.edges_mix = edges_mix = ANY in of_edges and max(of_edges) != ANY
        self.symmetries, self.may_repeat = None, False
        if edges_mix or _meet(self.domains, of_vertices):
            bare = pattern._replace(labels=(None,) * pattern.n_vertices, given_names=())
            self.symmetries = turns = _symmetries(bare, edges_mix)
            self.may_repeat = turns is None or (self.wanted[turns] != self.wanted[turns[0]]).any()
        may_split = ANY in of_edges and bool((self.pairs[1:] == self.pairs[:-1]).any())
        self.needs_edges = edges_mix or may_split
        self.as_listed = not self.may_repeat and not may_split

    @property
    def countable(self) -> bool:
        """Whether its images are told apart soon enough to count them unasked."""
        return not self.may_repeat or self.symmetries is not None

    @cached_property
    def pairs(self) -> np.ndarray:
        graph = self.index.graph
        return graph.sources.astype(np.int64) * graph.n_vertices + graph.targets

    def fits(self, maps: np.ndarray, meter: Meter) -> Iterator[np.ndarray]:
        """Yield each fit as its vertices' ranks and then, if they matter, its edges' labels."""
        return map(self._as_fits, self.rows(maps, meter)) if self.needs_edges else iter([maps])

    def are_first(self, fits: np.ndarray, role: int = -1, orbit: Sequence[int] = ()) -> np.ndarray:
        """Flag one fit of each image, or one of those that put the vertex in `role` in `orbit`."""
        if not self.may_repeat:
            return np.ones(len(fits), bool)
        if (turns := self.symmetries) is None:
            return self._are_found_first(fits, role, orbit)
        if orbit:
            turns = turns[(turns[:, orbit] == role).any(axis=1)]
        fits = np.ascontiguousarray(fits, np.int32)
        return is_first_of_its_image(fits, self.domains, self.wanted, turns)

    def _are_found_first(self, fits: np.ndarray, role: int, orbit: Sequence[int]) -> np.ndarray:
        """Flag the fits that label their image as does the first one that a search finds.

        The search sees an image in the order of its ranks, and so the same from each of its fits.
        """
        k, wanted, directed = self.pattern.n_vertices, self.wanted, self.pattern.directed
        is_allowed = np.ones((k, k), bool)
        if orbit:
            is_allowed[:, role] = np.isin(np.arange(k), orbit)
        ends = np.array([edge[:2] for edge in self.pattern.edges])
        shape = _graph_of(subdivided(self.pattern))
        labellings: dict[bytes, np.ndarray] = {}
        flags = np.zeros(len(fits), bool)
        for at, fit in enumerate(fits):
            # Whether each role could be taken by the vertex that the fit has in each role.
            takes = (self.domains[:, fit[:k] >> 6] >> (fit[:k] & 63) & 1 != 0) & is_allowed
            by_rank = np.argsort(fit[:k])
            pairs = np.argsort(by_rank)[ends]
            pairs = pairs if directed else np.sort(pairs, axis=1)
            codes = fit[k:] if self.edges_mix else wanted[k:]
            by_ends = np.lexsort((codes, *pairs.T))
            image = pairs[by_ends], codes[by_ends], takes[:, by_rank]
            if (key := b"".join(part.tobytes() for part in image)) not in labellings:
                labellings[key] = self._first_labelling(shape, *image)
            flags[at] = np.array_equal(labellings[key], wanted[np.append(by_rank, k + by_ends)])
        return flags

    def _first_labelling(
        self, shape: GraphBase, pairs: np.ndarray, codes: np.ndarray, takes: np.ndarray
    ) -> np.ndarray:
        """Return the label that LAD's first embedding puts on each place of an image."""
        k, wanted = self.pattern.n_vertices, self.wanted
        edges = tuple((a, b, None) for a, b in pairs.tolist())
        image = _graph_of(subdivided(self.pattern._replace(edges=edges)))
        domains = [np.flatnonzero(flags).tolist() for flags in takes]
        domains += [(k + np.flatnonzero((codes == x) | (x == ANY))).tolist() for x in wanted[k:]]
        _, places = image.subisomorphic_lad(shape, domains=domains, return_mapping=True)
        return wanted[np.argsort(places)]

    def repeats(self, batches: Iterable[np.ndarray], meter: Meter) -> int | None:
        """How many maps of a whole listing have the image of another, if that can be told."""
        if not self.may_repeat:
            return 0
        if self.symmetries is None or self.needs_edges:
            return None
        repeats = 0
        for maps in batches:
            meter.spend(costs.array_pass(len(maps) * len(self.symmetries)))
            repeats += len(maps) - int(np.count_nonzero(self.are_first(maps)))
        return repeats

    def rows(self, maps: np.ndarray, meter: Meter, one_each: bool = False) -> Iterator[np.ndarray]:
        """Yield a row for each way to choose the edges of each map, or for only the first way.

        Parallel edges multiply, so the rows come in batches of a bounded size, and in order.
        """
        k, width = self.pattern.n_vertices, len(self.wanted)
        most = max(ENTRIES_OF_A_BATCH // width, 1)
        rows = np.empty((len(maps), width), np.int64)
        rows[:, :k] = self.index.vertex_of[maps]
        waiting = [(rows, k)]
        while waiting:
            rows, column = waiting.pop()
            if column == width:
                meter.charge(costs.subgraphs(rows.size))
                yield rows
                continue
            first, parallel = self._edges_between(rows[:most], column)
            fitting = max(int(np.searchsorted(np.cumsum(parallel), most, side="right")), 1)
            if fitting < len(rows):
                waiting.append((rows[fitting:], column))
            source, edges = self._choices(first[:fitting], parallel[:fitting], column)
            if one_each:
                source, at = np.unique(source, return_index=True)
                edges = edges[at]
            rows = rows[source]
            rows[:, column] = edges
            waiting.append((rows, column + 1))

    def _edges_between(self, rows: np.ndarray, column: int) -> tuple[np.ndarray, np.ndarray]:
        """The graph's first edge between the ends of a pattern's edge, and how many there are."""
        graph = self.index.graph
        ends = rows[:, list(self.pattern.edges[column - self.pattern.n_vertices][:2])]
        ends = ends if graph.directed else np.sort(ends, axis=1)
        pairs = ends[:, 0] * graph.n_vertices + ends[:, 1]
        first = np.searchsorted(self.pairs, pairs)
        return first, np.searchsorted(self.pairs, pairs, side="right") - first

    def _choices(
        self, first: np.ndarray, parallel: np.ndarray, column: int
    ) -> tuple[np.ndarray, np.ndarray]:
        """Return each of those edges that fits, after the row that it is for."""
        k = self.pattern.n_vertices
        source = np.repeat(np.arange(len(first)), parallel)
        edges = np.arange(len(source)) + (first - np.cumsum(parallel) + parallel)[source]
        codes = self.index.graph.edge_codes[edges]
        if self.wanted[column] == ANY:
            # The pattern's labelled edges between the same two vertices have the first claim.
            claimed = [
                code
                for code, edge in zip(self.wanted[k:], self.pattern.edges, strict=True)
                if edge[:2] == self.pattern.edges[column - k][:2]
            ]
            fits = ~np.isin(codes, claimed)
        else:
            fits = codes == self.wanted[column]
        return source[fits], edges[fits]

    def once_each(self, rows: np.ndarray) -> np.ndarray:
        """Of the rows of a whole listing, keep one for each image. Batches may come one by one."""
        return rows[self.are_first(self._as_fits(rows))] if self.may_repeat else rows

    def _as_fits(self, rows: np.ndarray) -> np.ndarray:
        index, k = self.index, self.pattern.n_vertices
        return np.hstack((index.rank_of[rows[:, :k]], index.graph.edge_codes[rows[:, k:]]))

    def keys(self, rows: np.ndarray) -> list[bytes]:
        """Equal for the rows of one image, and only for those."""
        k = self.pattern.n_vertices
        covered = np.ascontiguousarray(np.sort(rows[:, k:], axis=1) if self.pattern.edges else rows)
        return covered.view(f"V{covered.shape[1] * 8}").ravel().tolist()


def subdivided(pattern: Pattern) -> Pattern:
    """Return the shape with a vertex for each place: for each vertex, and then amid each edge."""
    halves = [(a, b, None) for a, b in halved_edges(pattern)]
    labels = ("vertex",) * pattern.n_vertices + ("edge",) * pattern.n_edges
    return Pattern(labels, tuple(halves), pattern.directed)


def _graph_of(shape: Pattern) -> GraphBase:
    return GraphBase(shape.n_vertices, [edge[:2] for edge in shape.edges], shape.directed)


def _meet(domains: np.ndarray, labels: list[int]) -> bool:
    """Whether some vertex is in the domains of two different labels."""
    distinct = domains[[labels.index(label) for label in set(labels)]]
    return bool((np.bitwise_or.accumulate(distinct[:-1]) & distinct[1:]).any())


@lru_cache(maxsize=256)
def _symmetries(bare: Pattern, moves_edges: bool) -> np.ndarray | None:
    """Unless the edges' labels mix, a symmetry keeps them, and its vertices say all about it."""
    found = None
    if moves_edges:
        found = shape_symmetries(bare, MOST_SYMMETRIES)
    elif count_automorphisms(bare) <= MOST_SYMMETRIES:
        found = generated(symmetries(bare, ()), bare.n_vertices, MOST_SYMMETRIES)
    return None if found is None else np.array(found, np.int16)


def _code(label: Label, codes: dict[Label, int]) -> int:
    return ANY if label is None else codes.get(label, len(codes))
