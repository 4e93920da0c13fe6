"""Which patterns a run looks at, which it reports, and how much work it may do."""

from gminer.config.search import MineOptions
from gminer.errors import InputError
from gminer.graph.model import Graph
from gminer.mining.label_filter import LabelFilter
from gminer.patterns.pattern import MAX_VERTICES, Pattern
from gminer.results import Reason
from gminer.work import STEPS_PER_SECOND, UNLIMITED

BUILT_IN_BUDGET = 45 * STEPS_PER_SECOND  # half a minute on two cores that are mostly busy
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
        self.budget = UNLIMITED if options.has_limit else BUILT_IN_BUDGET
        self.last_level, self.last_level_reason = MAX_VERTICES, Reason.PATTERN_SIZE
        if threshold <= 1 and not options.has_limit and not options.top:
            self.last_level = max(VERTICES_IF_ALL_IS_FREQUENT, self.min_vertices)
            self.last_level_reason = Reason.LOW_THRESHOLD

    def admits_size(self, n_vertices: int, n_edges: int) -> bool:
        """Whether patterns of this size are reported, or lead to some that are."""
        tree = n_edges < n_vertices
        if self.options.shape in ("tree", "path") and not tree:
            return False
        edges_to_come = max(self.min_vertices - n_vertices, 0)
        edges_to_come += tree and self.options.shape == "cyclic"
        return n_vertices <= self.max_vertices and n_edges + edges_to_come <= self.max_edges

    def admits(self, pattern: Pattern) -> bool:
        """Whether a pattern of an admitted size is reported, or leads to one that is."""
        if self.options.shape == "path" and max(pattern.degrees()) > 2:
            return False
        if not self.labels.is_active:
            return True
        vertices, edges = self.labels.lacking(pattern)
        return (
            pattern.n_vertices + vertices <= self.max_vertices
            and pattern.n_edges + max(vertices, edges) <= self.max_edges
            and self.labels.allows(pattern)
        )

    def reports(self, pattern: Pattern) -> bool:
        return (
            pattern.n_vertices >= self.min_vertices
            and not (self.options.shape == "cyclic" and pattern.is_tree)
            and not (self.labels.included and any(self.labels.lacking(pattern)))
        )
