"""The images of a pattern as subgraphs, which with wildcards are not what the matcher lists.

The matcher lists one map of vertices for each class of the pattern's automorphisms. A wildcard
edge on parallel edges makes several images of one such map, and a wildcard that meets a label of
the pattern makes several maps of one image. Neither changes ν* or MNI, only counts and listings.
"""

from collections.abc import Iterator

import numpy as np

from gminer import costs
from gminer.errors import InputError
from gminer.matching.index import Index
from gminer.matching.kernels.duplicates import is_first_of_its_image
from gminer.patterns.canonical import count_automorphisms, shape_symmetries
from gminer.patterns.pattern import Label, Pattern
from gminer.work import Meter

ENTRIES_OF_A_BATCH = 1 << 19
MOST_SYMMETRIES = 50_000
ANY = -1


class Subgraphs:
    """Turns listed maps into rows of the graph's k vertex numbers and then its edge numbers."""

    def __init__(self, index: Index, pattern: Pattern) -> None:
        self.index, self.pattern = index, pattern
        graph = index.graph
        self.pairs = graph.sources.astype(np.int64) * graph.n_vertices + graph.targets
        wanted = [_code(label, index.vertex_code) for label in pattern.labels]
        wanted += [_code(label, index.edge_code) for _, _, label in pattern.edges]
        self.wanted = np.array(wanted)
        of_vertices, of_edges = wanted[: pattern.n_vertices], wanted[pattern.n_vertices :]
        mixed = any(ANY in codes and max(codes) != ANY for codes in (of_vertices, of_edges))
        self.symmetries = shape_symmetries(pattern, MOST_SYMMETRIES) if mixed else []
        may_repeat = self.symmetries is None or len(self.symmetries) > count_automorphisms(pattern)
        may_split = ANY in of_edges and bool((self.pairs[1:] == self.pairs[:-1]).any())
        self.as_listed = not may_repeat and not may_split

    @property
    def countable(self) -> bool:
        return self.symmetries is not None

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
        if self.symmetries is None:
            raise too_symmetric()
        if not self.symmetries:
            return rows
        graph, k = self.index.graph, self.pattern.n_vertices
        codes = np.hstack((graph.vertex_codes[rows[:, :k]], graph.edge_codes[rows[:, k:]]))
        return rows[is_first_of_its_image(rows, codes, self.wanted, np.array(self.symmetries))]

    def keys(self, rows: np.ndarray) -> list[bytes]:
        """Equal for the rows of one image, and only for those."""
        k = self.pattern.n_vertices
        covered = np.ascontiguousarray(np.sort(rows[:, k:], axis=1) if self.pattern.edges else rows)
        return covered.view(f"V{covered.shape[1] * 8}").ravel().tolist()


def too_symmetric() -> InputError:
    return InputError(
        f"The pattern mixes labels and wildcards on a shape with over {MOST_SYMMETRIES:,} "
        "symmetries, so its images can't be told apart. Label all of it, or none."
    )


def _code(label: Label, codes: dict[Label, int]) -> int:
    return ANY if label is None else codes.get(label, len(codes))
