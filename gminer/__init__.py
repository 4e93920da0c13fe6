"""Frequent subgraph patterns of one large graph, with proved supports.

Names are imported on first use, so that `gminer --help` doesn't wait for numba.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from gminer.errors import GminerError, IncompleteWarning, InputError, LabelWarning
from gminer.version import __version__

if TYPE_CHECKING:
    from gminer.api.compare import Comparison, compare
    from gminer.api.draw import draw
    from gminer.api.features import Features, features
    from gminer.api.learn import PatternFeatures as PatternFeatures
    from gminer.api.mine import iter_mine, mine
    from gminer.api.motifs import motifs
    from gminer.api.results import Result, read_result
    from gminer.api.support import iter_support, support
    from gminer.graph.load import read_graph
    from gminer.graph.model import Graph
    from gminer.graph.parts import split_graph
    from gminer.mining.query import Support
    from gminer.patterns.pattern import Pattern
    from gminer.results import Row
    from gminer.stats import Estimate, Weights, estimate, weights

_HOMES = {
    "Comparison": "api.compare",
    "Estimate": "stats",
    "Features": "api.features",
    "Graph": "graph.model",
    "Pattern": "patterns.pattern",
    "PatternFeatures": "api.learn",  # not in __all__, as it needs scikit-learn
    "Result": "api.results",
    "Row": "results",
    "Support": "mining.query",
    "Weights": "stats",
    "compare": "api.compare",
    "draw": "api.draw",
    "estimate": "stats",
    "features": "api.features",
    "iter_mine": "api.mine",
    "iter_support": "api.support",
    "mine": "api.mine",
    "motifs": "api.motifs",
    "read_graph": "graph.load",
    "read_result": "api.results",
    "split_graph": "graph.parts",
    "support": "api.support",
    "weights": "stats",
}

__all__ = [
    "Comparison",
    "Estimate",
    "Features",
    "GminerError",
    "Graph",
    "IncompleteWarning",
    "InputError",
    "LabelWarning",
    "Pattern",
    "Result",
    "Row",
    "Support",
    "Weights",
    "__version__",
    "compare",
    "draw",
    "estimate",
    "features",
    "iter_mine",
    "iter_support",
    "mine",
    "motifs",
    "read_graph",
    "read_result",
    "split_graph",
    "support",
    "weights",
]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'gminer' has no attribute {name!r}")
    return getattr(import_module(f"gminer.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
