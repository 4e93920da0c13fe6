"""Fisher's exact test of whether having something goes with a class, for many tables at once."""

import math
from functools import lru_cache

import numpy as np
from scipy.special import gammaln

TIE = 1e-7  # between the logarithms of two tables' probabilities


class Fisher:
    """Tests tables of at most `most` members.

    With a `slack`, a table gets the largest p-value of those that differ from it by up to that
    many members, so that no finding can rest on so few.
    """

    def __init__(self, most: int, slack: int = 0) -> None:
        self._log_factorials, self.slack = gammaln(np.arange(1, most + 2)), slack
        self._log_p_values = lru_cache(maxsize=1 << 10)(self._of_margins)

    def log_p(self, having: list[int], sizes: list[int]) -> float:
        """Two-sided, given each class's members that have the thing, and all its members.

        Of more than two classes each is set against the rest, with Bonferroni's correction.
        """
        total, holders = sum(sizes), sum(having)
        classes = [(count, size) for count, size in zip(having, sizes, strict=True) if size]
        if len(classes) < 2:
            return 0.0
        classes = classes[:1] if len(classes) == 2 else classes
        least = 0.0
        for count, size in classes:
            at = count - max(holders + size - total, 0)
            near = slice(max(at - self.slack, 0), at + self.slack + 1)
            least = min(least, max(self._log_p_values(total, size, holders)[near].tolist()))
        return min(least + math.log(len(classes)), 0.0)

    def _of_margins(self, total: int, size: int, holders: int) -> np.ndarray:
        """For each possible count in the class, the chance of one that is no more likely."""
        counts = np.arange(max(holders + size - total, 0), min(holders, size) + 1)
        cells = counts, size - counts, holders - counts, total - size - holders + counts
        weights = -self._log_factorials[np.array(cells)].sum(axis=0)
        rising = np.sort(weights, kind="stable")
        sums = np.logaddexp.accumulate(rising)
        return sums[np.searchsorted(rising, weights + TIE, side="right") - 1] - sums[-1]
