"""Which patterns a run looks at, which it reports, and how much work it may do."""

import numpy as np

from gminer.config.search import MineOptions
from gminer.errors import InputError
from gminer.graph.model import Graph
from gminer.mining.label_filter import LabelFilter, repeats_more_than
from gminer.patterns.kernels.additions import Patterns
from gminer.patterns.pattern import MAX_EVENTS, MAX_VERTICES
from gminer.results import Reason
from gminer.work import STEPS_PER_SECOND, UNLIMITED

BUILT_IN_BUDGET = 36 * STEPS_PER_SECOND  # of two cores, so under half a minute on slow ones too
VERTICES_IF_ALL_IS_FREQUENT = 4


class Limits:
    """The user's limits, and the built-in ones that stand in where the user gave none."""

    def __init__(self, graph: Graph, options: MineOptions, threshold: float) -> None:
        self.options, self.labels = options, LabelFilter(graph, options)
        self.min_vertices = options.fewest_vertices
        if self.min_vertices > MAX_VERTICES:
            raise InputError(f"--min-vertices is over the limit of {MAX_VERTICES} for a pattern.")
        most = options.max_vertices
        self.max_vertices = most if isinstance(most, int) else UNLIMITED
        self.max_edges = UNLIMITED if options.max_edges is None else options.max_edges
        has_limit = options.has_limit(graph.timed)
        self.budget = UNLIMITED if has_limit else BUILT_IN_BUDGET
        self.last_level = MAX_EVENTS + 1 if graph.timed else MAX_VERTICES
        self.last_level_reason = Reason.PATTERN_SIZE
        if threshold <= 1 and not has_limit and not options.top:
            # With time, a level has one event fewer than its number.
            self.last_level = max(VERTICES_IF_ALL_IS_FREQUENT, self.min_vertices) + graph.timed
            self.last_level_reason = Reason.LOW_THRESHOLD

    def admits_size(self, n_vertices: int, n_edges: int) -> bool:
        """Whether patterns of this size are reported, or lead to some that are."""
        tree = n_edges < n_vertices
        if self.options.shape in ("tree", "path") and not tree:
            return False
        edges_to_come = max(self.min_vertices - n_vertices, 0)
        edges_to_come += tree and self.options.shape == "cyclic"
        return n_vertices <= self.max_vertices and n_edges + edges_to_come <= self.max_edges

    def admits(self, batch: Patterns) -> np.ndarray:
        """Flag the patterns of an admitted size that are reported, or lead to one that is."""
        (n, n_vertices), n_edges = batch.labels.shape, batch.edges.shape[1]
        vertices, edges = self.labels.lacking(batch)
        flags = self.labels.allows(batch) & (vertices <= self.max_vertices - n_vertices)
        flags &= np.maximum(vertices, edges) <= self.max_edges - n_edges
        if self.options.shape == "path":
            flags &= ~repeats_more_than(batch.edges[:, :, :2].reshape(n, 2 * n_edges), 2)
        return flags

    def reports(self, batch: Patterns) -> np.ndarray:
        n_vertices, n_edges = batch.labels.shape[1], batch.edges.shape[1]
        has_shape = self.options.shape != "cyclic" or n_edges >= n_vertices
        has_labels = np.add(*self.labels.lacking(batch)) == 0
        return has_labels & (has_shape and n_vertices >= self.min_vertices)
