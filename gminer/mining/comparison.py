"""Observed values against those of rewirings: means, z-scores, both tails and q-values."""

from collections.abc import Sequence

import numpy as np


class NullTest:
    """One statistic of many patterns. A value is a pair of bounds, and NaN where it is unknown.

    Values within `tolerance`, relatively, tie. So do bounds that overlap, and a tie counts in both
    tails. Loose bounds can thus only make a p-value larger, and a z-score's distance smaller.
    """

    def __init__(self, lower: np.ndarray, upper: np.ndarray, tolerance: float = 0) -> None:
        self.tolerance, self.rewirings = tolerance, 0
        self._own = np.array([lower, upper], float)
        self._tails = np.zeros((2, len(lower)))  # the rewirings that are as high, and as low
        # Of the lower bounds less the first rewiring's, which keeps the digits of large values;
        # of the squares of those; and of the gaps between bounds.
        self._sums = np.zeros((3, len(lower)))
        self._first = np.zeros(len(lower))

    def add(self, lower: np.ndarray, upper: np.ndarray) -> None:
        """Take in one rewiring. Any further patterns have had the value 0 in all graphs so far."""
        if more := len(lower) - len(self._first):
            wider = (0, 0), (0, more)
            self._own, self._sums = np.pad(self._own, wider), np.pad(self._sums, wider)
            self._tails = np.pad(self._tails, wider, constant_values=self.rewirings)
            self._first = np.pad(self._first, (0, more))
        if not self.rewirings:
            self._first = lower
        self.rewirings += 1
        (own_lower, own_upper), nearly = self._own, 1 - self.tolerance
        self._tails += upper >= own_lower * nearly, lower * nearly <= own_upper
        self._sums += lower - self._first, (lower - self._first) ** 2, upper - lower

    def figures(self, rivals: Sequence[int] = ()) -> dict[str, np.ndarray]:
        """Return a column for each figure, with NaN where it has no value."""
        n, (own_lower, own_upper), (as_high, as_low) = self.rewirings, self._own, self._tails
        shift, square, gap = self._sums / n
        mean = self._first + shift
        is_known = ~np.isnan(mean + own_lower)
        distance = np.maximum(own_lower - mean - gap, 0) - np.maximum(mean - own_upper, 0)
        with np.errstate(all="ignore"):
            deviation = np.sqrt(np.maximum(square - shift**2, 0) * n / (n - 1))
            deviation[deviation <= self.tolerance * mean] = 0
            z_scores = np.where(deviation > 0, distance / deviation, np.nan)
        ranks = np.where(is_known, 1 + as_high, n + 1)
        figures = {
            "null_mean": mean,
            "null_deviation": deviation,
            "z_score": z_scores,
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
