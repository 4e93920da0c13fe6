"""Statistics and learning on examples that share objects (chapters 4 to 6 of the thesis)."""

from gminer.stats import bounds
from gminer.stats.api import estimate, fractional_chromatic_number, weights, worst_case_variance
from gminer.stats.decomposition import Decomposition, hoeffding_decomposition
from gminer.stats.results import Difference, Estimate, Weights
from gminer.stats.synthetic import heavy_tailed_rows

__all__ = [
    "Decomposition",
    "Difference",
    "Estimate",
    "Weights",
    "bounds",
    "estimate",
    "fractional_chromatic_number",
    "heavy_tailed_rows",
    "hoeffding_decomposition",
    "weights",
    "worst_case_variance",
]
