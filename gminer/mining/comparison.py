"""Observed values against those of rewirings: means, z-scores, both tails and q-values."""

from collections.abc import Sequence

import numpy as np


class Comparison:
    """One statistic of many patterns. A value is a pair of bounds, and NaN where it is unknown.

    Values within `tolerance`, relatively, tie. So do bounds that overlap, and a tie counts in both
    tails, so loose bounds can only make a p-value larger.
    """

    def __init__(self, lower: np.ndarray, upper: np.ndarray, tolerance: float = 0) -> None:
        self.tolerance, self.rewirings = tolerance, 0
        self._table = np.zeros((8, len(lower)))
        self._table[:2], self._table[-1] = (lower, upper), np.inf

    def extend(self, size: int) -> None:
        """Make room for patterns that have had the value 0 so far, in the graph and rewirings."""
        if more := size - self._table.shape[1]:
            ties, lowest_upper = self.rewirings, 0 if self.rewirings else np.inf
            column = np.array([[0, 0, ties, ties, 0, 0, 0, lowest_upper]]).T
            self._table = np.hstack((self._table, column.repeat(more, axis=1)))

    def add(self, lower: np.ndarray, upper: np.ndarray) -> None:
        """Take in one rewiring."""
        own_lower, own_upper, as_high, as_low, excess, squares, highest, lowest = self._table
        self.rewirings += 1
        as_high += upper >= own_lower * (1 - self.tolerance)
        as_low += lower * (1 - self.tolerance) <= own_upper
        difference = lower - own_lower  # sums of the values themselves would lose digits
        excess += difference
        squares += difference**2
        np.maximum(highest, lower, out=highest)
        np.minimum(lowest, upper, out=lowest)

    def figures(self, rivals: Sequence[int] = ()) -> dict[str, np.ndarray]:
        """Return a column for each figure, with NaN where it has no value."""
        own, _, as_high, as_low, excess, squares, highest, lowest = self._table
        n, is_known = self.rewirings, ~np.isnan(excess)
        varies = highest * (1 - self.tolerance) > lowest
        with np.errstate(all="ignore"):
            spread = np.sqrt(np.maximum(squares - excess**2 / n, 0) / (n - 1))
            z_scores = np.where(varies, -excess / n / spread, np.nan)
        ranks = np.where(is_known, 1 + as_high, n + 1)
        figures = {
            "null_mean": np.maximum(own + excess / n, 0),
            "null_deviation": spread * varies,
            "z_score": z_scores + 0.0,  # not -0.0
            "p_value": ranks / (n + 1),
            "p_below": (1 + as_low) / (n + 1),
            "q_value": q_values(ranks, n, rivals),
        }
        return {name: np.where(is_known, column, np.nan) for name, column in figures.items()}


def q_values(ranks: np.ndarray, rewirings: int, rivals: Sequence[int]) -> np.ndarray:
    """Benjamini and Hochberg's adjustment, for tested patterns that were chosen among rivals.

    A pattern's p-value is its rank among the graph and its rewirings, as a share of them all. By
    chance it has a rank of r or better in r of them. A rival, which is not tested but would have
    been in f of the rewirings, is both tested and so ranked in at most min(r, f).
    """
    order = np.argsort(ranks, kind="stable")
    ranked, times = ranks[order], np.sort(np.array(rivals, float))
    rarer = np.searchsorted(times, ranked)
    of_rivals = np.append(0, np.cumsum(times))[rarer] + (len(times) - rarer) * ranked
    by_chance = (len(ranks) * ranked + of_rivals) / (rewirings + 1)
    adjusted = np.empty(len(ranks))
    adjusted[order] = np.minimum.accumulate((by_chance / np.arange(1, len(ranks) + 1))[::-1])[::-1]
    return np.minimum(adjusted, 1)
