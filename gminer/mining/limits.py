"""Which patterns a run looks at, which it reports, and how much work it may do."""

from gminer.config.search import MineOptions
from gminer.errors import InputError
from gminer.patterns.pattern import MAX_VERTICES, Pattern
from gminer.work import STEPS_PER_SECOND, UNLIMITED

BUILT_IN_BUDGET = 2 * 30 * STEPS_PER_SECOND  # two cores for half a minute
VERTICES_IF_ALL_IS_FREQUENT = 4


class Limits:
    """The user's limits, and the built-in ones that stand in where the user gave none."""

    def __init__(self, options: MineOptions, threshold: float) -> None:
        self.options = options
        if options.min_vertices > MAX_VERTICES:
            raise InputError(f"--min-vertices is over the limit of {MAX_VERTICES} for a pattern.")
        self.max_vertices = (
            options.max_vertices if isinstance(options.max_vertices, int) else UNLIMITED
        )
        self.max_edges = UNLIMITED if options.max_edges is None else options.max_edges
        self.budget = UNLIMITED if options.has_size_limit else BUILT_IN_BUDGET
        self.last_level, self.last_level_reason = MAX_VERTICES, "pattern size"
        if threshold <= 1 and not options.has_size_limit:
            self.last_level = max(VERTICES_IF_ALL_IS_FREQUENT, options.min_vertices)
            self.last_level_reason = "low threshold"

    def admits_size(self, n_vertices: int, n_edges: int) -> bool:
        """Whether patterns of this size are reported, or lead to some that are."""
        tree = n_edges < n_vertices
        if self.options.shape in ("tree", "path") and not tree:
            return False
        edges_to_come = max(self.options.min_vertices - n_vertices, 0)
        edges_to_come += tree and self.options.shape == "cyclic"
        return n_vertices <= self.max_vertices and n_edges + edges_to_come <= self.max_edges

    def admits(self, pattern: Pattern) -> bool:
        return self.options.shape != "path" or max(pattern.degrees()) <= 2

    def reports_size(self, n_vertices: int, n_edges: int) -> bool:
        shape_fits = self.options.shape != "cyclic" or n_edges >= n_vertices
        return shape_fits and n_vertices >= self.options.min_vertices
