"""A scikit-learn transformer from lists of graphs to counts of patterns."""

import math
from collections.abc import Iterable
from dataclasses import replace
from typing import Any, Self

import numpy as np

from gminer.api.mine import mine
from gminer.config.model import build
from gminer.config.search import SearchOptions
from gminer.errors import InputError, MissingLibrary
from gminer.graph.load import read_graph
from gminer.graph.model import Graph
from gminer.graph.parts import join_graphs, split_graph
from gminer.mining.features import Tabulation

try:
    from sklearn.base import BaseEstimator, TransformerMixin
    from sklearn.utils.validation import check_is_fitted
except ImportError as error:
    raise MissingLibrary("This needs scikit-learn. Type: pip install scikit-learn") from error


class PatternFeatures(TransformerMixin, BaseEstimator):
    """Mines the patterns of the training graphs in `fit`, and counts them in `transform`.

    X is a list of graphs: NetworkX's, igraph's, gminer's, or anything else that `read_graph` takes.
    The result has a row for each graph and a column for each pattern.

    Parameters:
        minsup: In how many training graphs a pattern must be: a count, or a share below 1.
        min_vertices, max_vertices, max_edges, induced, jobs: As for `mine`.
        vertex_label, edge_label: The attributes that label graphs which are not gminer's.
        binary: Give 1 where a graph has a pattern, in place of the number of images.
        sparse_output: Give SciPy's CSR array, and else NumPy's.
        options: Further keywords of `mine`, such as {"closed": True}.

    Attributes:
        patterns_: The patterns by their ids, in the order of the columns.
    """

    def __init__(
        self,
        minsup: float | str = 0.1,
        *,
        min_vertices: int = 1,
        max_vertices: int | str = 5,
        max_edges: int | None = None,
        induced: bool = False,
        vertex_label: str | None = None,
        edge_label: str | None = None,
        binary: bool = False,
        sparse_output: bool = True,
        jobs: int | None = None,
        options: dict[str, Any] | None = None,
    ) -> None:
        self.minsup, self.induced, self.jobs, self.options = minsup, induced, jobs, options
        self.min_vertices, self.max_vertices, self.max_edges = min_vertices, max_vertices, max_edges
        self.vertex_label, self.edge_label = vertex_label, edge_label
        self.binary, self.sparse_output = binary, sparse_output

    def fit(self, X: Iterable[Any], y: Any = None) -> Self:
        """Mine the patterns. The classes `y` are not looked at."""
        names = "minsup", "min_vertices", "max_vertices", "max_edges", "induced", "jobs"
        options: dict[str, Any] = {name: getattr(self, name) for name in names}
        graph = self._joined(X)
        options |= {"measure": "graphs", **(self.options or {})}
        result = mine(graph, **options)
        if not len(result):
            raise InputError(f"No pattern is frequent at minsup={self.minsup!r}. Lower it.")
        self.patterns_, self.directed_ = result.patterns(), graph.directed
        self.induced_ = result.run["options"]["induced"]
        return self

    def transform(self, X: Iterable[Any]) -> Any:
        check_is_fitted(self)
        graph = self._joined(X)
        if graph.n_edges and graph.directed != self.directed_:
            raise InputError(
                "Only one of these and the training graphs are directed. Make both so."
            )
        options = build(SearchOptions, {"induced": self.induced_, "jobs": self.jobs})
        graph = replace(graph, directed=self.directed_)
        tabulation = Tabulation(graph, self.patterns_, False, options)
        tabulation.fill(math.inf)
        matrix = tabulation.table.to_sparse(float)
        matrix = matrix.sign() if self.binary else matrix
        return matrix if self.sparse_output else matrix.toarray()

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        """The patterns' ids."""
        check_is_fitted(self)
        return np.array(list(self.patterns_), object)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array, tags.transformer_tags.preserves_dtype = False, []
        return tags

    def _joined(self, X: Any) -> Graph:
        if isinstance(X, Graph):
            X = split_graph(X)
        if isinstance(X, str) or hasattr(X, "is_directed") or not len(X := list(X)):
            raise InputError("X is a list of one or more graphs. For a file, use split_graph.")
        if all(hasattr(one, "is_directed") for one in X):
            return self._read(X, X)  # many times faster than one by one
        return join_graphs([one if isinstance(one, Graph) else self._read(one, [one]) for one in X])

    def _read(self, source: Any, graphs: list[Any]) -> Graph:
        """Lone atoms have no bond that could show the attribute."""
        edge_label = self.edge_label if any(map(_may_have_edges, graphs)) else None
        return read_graph(source, vertex_label=self.vertex_label, edge_label=edge_label)


def _may_have_edges(graph: Any) -> bool:
    count = getattr(graph, "ecount", None) or getattr(graph, "number_of_edges", None)
    return count is None or count() > 0
