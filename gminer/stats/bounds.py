"""Tail bounds for means of networked examples (chapters 5 and 6 of the thesis).

Each bound limits the probability that a weighted mean exceeds its expectation by `epsilon` or
more. By symmetry it limits the other tail too; double it for both. The arguments are:

    size        the sum of weights that load no object above 1: ν* for FMN, n/ω for equal
                weights (Corollary 5.16), and n for independent examples
    deviation   M, a bound on |value − expectation|
    variance    σ², a bound on the variance of one value
"""

import math
from collections.abc import Callable

from gminer.errors import InputError


def hoeffding(epsilon: float, size: float, deviation: float) -> float:
    """Inequality 5.3 of Theorem 5.10.

    >>> round(hoeffding(0.1, size=600, deviation=1), 4)
    0.0498
    """
    _require_positive(epsilon=epsilon, size=size, deviation=deviation)
    return math.exp(-size * (epsilon / deviation) ** 2 / 2)


def bernstein(epsilon: float, size: float, deviation: float, variance: float) -> float:
    """Inequality 5.2 of Theorem 5.10."""
    _require_positive(epsilon=epsilon, size=size, deviation=deviation, variance=variance)
    return math.exp(-size * epsilon**2 / (2 * (variance + deviation * epsilon / 3)))


def weak_bennett(epsilon: float, size: float, deviation: float, variance: float) -> float:
    """Inequality 5.1 of Theorem 5.10.

    The first line of Corollary 5.16 is this at size n/ω. It is printed with ε² for ε, and is
    false in that form.
    """
    _require_positive(epsilon=epsilon, size=size, deviation=deviation, variance=variance)
    return math.exp(-size * epsilon / (2 * deviation) * math.log1p(deviation * epsilon / variance))


def bennett(epsilon: float, size: float, deviation: float, variance: float) -> float:
    """Theorem 5.13, restated for the mean. It is never above `bernstein` or `weak_bennett`."""
    _require_positive(epsilon=epsilon, size=size, deviation=deviation, variance=variance)
    ratio = deviation * epsilon / variance
    return math.exp(-size * variance / deviation**2 * ((1 + ratio) * math.log1p(ratio) - ratio))


def janson(
    epsilon: float, rows: int, chromatic: float, deviation: float, variance: float | None = None
) -> float:
    """Theorem 5.6, for the plain mean of `rows` examples with this fractional chromatic number.

    Without a `variance` this is the theorem's first line, and with one its second.
    """
    _require_positive(rows=rows, chromatic=chromatic)
    if variance is None:
        return hoeffding(epsilon, rows / chromatic, deviation)
    return bernstein(epsilon, 16 / 25 * rows / chromatic, deviation, variance)


def u_statistic(
    epsilon: float, sample: int, order: int, deviation: float, variance: float | None = None
) -> float:
    """Section 5.3, for the mean of a function over all subsets of `order` out of `sample` draws.

    Without a `variance` the bound is of Hoeffding's kind, and with one of Bernstein's. The size is
    sample/order, which the classical bounds round down.
    """
    if not 1 <= order <= sample:
        raise InputError(f"order can't be {order}: give a number from 1 to the sample's {sample}.")
    if variance is None:
        return hoeffding(epsilon, sample / order, deviation)
    return bernstein(epsilon, sample / order, deviation, variance)


def sample_error(
    epsilon: float, size: float, residual: float, log_covering: Callable[[float], float]
) -> float:
    """Bound the chance that weighted least squares ends `epsilon` above the best risk in its class.

    The class is compact and convex, and |f(x) − y| ≤ `residual` throughout it. `log_covering(r)`
    is the logarithm of the number of balls of radius r that cover it. Size n gives Theorem 6.3,
    n/ω Theorem 6.4 and ν* Theorem 6.5, whose M² is a misprint for M⁴.
    """
    _require_positive(epsilon=epsilon, size=size, residual=residual)
    exponent = log_covering(epsilon / (12 * residual)) - size * epsilon**2 / (300 * residual**4)
    return math.exp(min(exponent, 0.0))


def margin(tail: Callable[[float], float], probability: float) -> float:
    """Return the smallest epsilon at which a decreasing bound is at most `probability`.

    >>> round(margin(lambda epsilon: hoeffding(epsilon, 600, 1), 0.0498), 4)
    0.1
    """
    if not 0 < probability < 1:
        raise InputError(f"probability can't be {probability}: give a number between 0 and 1.")
    low, high = 0.0, 1.0
    while tail(high) > probability:
        low, high = high, 2 * high
    while low < (middle := (low + high) / 2) < high:
        low, high = (middle, high) if tail(middle) > probability else (low, middle)
    return high


def _require_positive(**numbers: float) -> None:
    for name, number in numbers.items():
        if not 0 < number < math.inf:
            raise InputError(f"{name} can't be {number}: give a finite number above 0.")
