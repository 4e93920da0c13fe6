"""Two-sided intervals for an expectation: one that is guaranteed, and two that are not.

Sums are exact (fsum), so the order of the rows can't change a last digit.
"""

import math
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from gminer.stats import bounds


class Interval(NamedTuple):
    low: float | None = None
    high: float | None = None


def weighted_moments(values: np.ndarray, weights: np.ndarray) -> tuple[float, float]:
    """Return the weighted mean, and the weighted mean of the squared deviations from it."""
    total = math.fsum(weights)
    mean = float(np.clip(math.fsum(weights * values) / total, values.min(), values.max()))
    return mean, math.fsum(weights * (values - mean) ** 2) / total


def guaranteed_margin(
    size: float, width: float, variance: float | None, confidence: float
) -> tuple[float, str]:
    """Return the half-width for values in a range of `width`, and the inequality that gave it.

    `size` is the sum of vertex-bounded weights. The choice of inequality doesn't look at the
    values, so taking the better one costs no confidence.
    """
    tail = (1 - confidence) / 2
    # Inequality 5.3 uses M only to bound E exp(cξ) by exp(c²M²/2). By Hoeffding's lemma that holds
    # for half the width, wherever in the range the expectation lies.
    margins = {"hoeffding": bounds.margin(lambda e: bounds.hoeffding(e, size, width / 2), tail)}
    if variance is not None and variance < (width / 2) ** 2:
        # Here M must bound |ξ − μ| for an unknown μ. Bernstein's bound is never below this one.
        margins["bennett"] = bounds.margin(lambda e: bounds.bennett(e, size, width, variance), tail)
    best = min(margins, key=margins.__getitem__)
    return margins[best], best


def variance_bound(limits: tuple[float, float] | None, variance: float | None) -> float | None:
    """The least σ² that the user's statements prove. A range allows (width / 2)² at most."""
    if limits is None:
        return variance
    return min(((limits[1] - limits[0]) / 2) ** 2, variance or math.inf)


def normal_interval(mean: float, spread: float, size: float, confidence: float) -> Interval:
    """The textbook interval for `size` independent values with the mean square `spread`."""
    if size <= 1 + 1e-6:
        return Interval()
    half = -NormalDist().inv_cdf((1 - confidence) / 2) * math.sqrt(spread / (size - 1))
    return Interval(mean - half, mean + half)
