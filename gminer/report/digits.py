"""Numbers as they are printed. A support has no digit that its bounds don't prove."""

import math

from gminer.results import Row

DECIMALS = 3
NOISE = 1e-14  # of floating point, which would print a bound of 4.35 as 4.349


def number(value: float, decimals: int = DECIMALS) -> str:
    text = f"{value:,.{decimals}f}"
    return text.rstrip("0").rstrip(".") if decimals else text


def figure(value: float | None) -> str:
    """An estimate, such as a mean or a p-value: three digits, or a whole number."""
    if value is None:
        return ""
    if math.isinf(value):
        return "∞" if value > 0 else "-∞"
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


def duration(seconds: float) -> str:
    if seconds < 100:
        return f"{seconds:.0f} s" if seconds >= 10 else f"{seconds:.1f} s"
    return f"{seconds / 60:.0f} min" if seconds < 6000 else f"{seconds / 3600:.1f} h"


def z_score(row: Row, prefix: str) -> float | None:
    """A test's z-score, which is infinite where the rewirings share a value that the graph lacks.

    Those are the strongest results, but a row has None for them, as JSON has no infinity.
    """
    z, above, below = (getattr(row, prefix + name) for name in ("z_score", "p_value", "p_below"))
    if z is None and row.count_null_deviation is not None and above != below:
        return math.copysign(math.inf, below - above)
    return z


def count_text(row: Row) -> str:
    if row.images is None:
        return "over τ" if row.over_tau else "not counted"
    return f"{row.images:,}"


def support_text(row: Row) -> str:
    """The value, to as many decimals as both bounds round to, or else bounds rounded outwards."""
    if row.support is None:
        return ""
    if row.exact and row.upper is not None:
        for decimals in range(DECIMALS, -1, -1):
            if (text := number(row.support, decimals)) == number(row.upper, decimals):
                return text
    scale = 10 if row.support >= 100 else 10**DECIMALS
    lower = number(math.floor(row.support * scale * (1 + NOISE)) / scale)
    if row.upper is None:
        return f"at least {lower}"
    return f"{lower} to {number(math.ceil(row.upper * scale * (1 - NOISE)) / scale)}"
