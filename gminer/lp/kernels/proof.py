"""The one place where a solver's answer becomes proof: a feasible packing and a full cover."""

import numpy as np

from gminer.compiled import inner, kernel, signed, unsigned
from gminer.lp.columns import Columns


@inner
def span(columns: Columns, column: int) -> tuple[int, int]:
    """Where a column's entries begin and end."""
    if columns.width:
        return unsigned(column * columns.width), unsigned((column + 1) * columns.width)
    return unsigned(columns.start[unsigned(column)]), unsigned(columns.start[unsigned(column + 1)])


@inner
def of_width(columns: Columns, width: int) -> Columns:
    """The same columns. Given a constant, the compiler unrolls the loops over their entries.

    It counts no references to the arrays that it returns, so only inner functions may call it.
    """
    return Columns(columns.start, columns.entries, columns.n_resources, width)


@inner
def cost(columns: Columns, column: int, prices: np.ndarray) -> float:
    """The sum of the positive prices of a column's resources."""
    total = 0.0
    for at in range(*span(columns, column)):
        total += max(prices[np.uint32(columns.entries[at])], 0.0)
    return total


@inner
def spread(columns: Columns, column: int, amount: float, totals: np.ndarray) -> None:
    """Add `amount` to the total of each of a column's resources."""
    for at in range(*span(columns, column)):
        totals[np.uint32(columns.entries[at])] += amount


@inner
def _peak(columns: Columns, column: int, loads: np.ndarray) -> float:
    peak = 0.0
    for at in range(*span(columns, column)):
        peak = max(peak, loads[np.uint32(columns.entries[at])])
    return peak


@kernel
def make_feasible(columns: Columns, weights: np.ndarray) -> float:
    """Change `weights` until no resource carries more than 1, and return their sum."""
    loads = np.zeros(columns.n_resources)
    for column in range(len(weights)):
        if weights[column] > 0:
            weights[column] = min(weights[column], 1.0)
            spread(columns, column, weights[column], loads)
        else:
            weights[column] = 0.0  # NaN too, which a truncated solve can return
    scaled = np.zeros(columns.n_resources)
    for column in range(len(weights)):
        if weights[column] > 0:
            weights[column] /= max(1.0, _peak(columns, column, loads))
            spread(columns, column, weights[column], scaled)
    total = 0.0
    for column in range(len(weights)):
        room = min(1 - _peak(columns, column, scaled), 1 - weights[column])
        if room > 1e-12:
            weights[column] += room
            spread(columns, column, room, scaled)
        total += weights[column]
    return total


@kernel
def make_cover(
    columns: Columns, prices: np.ndarray, cheap: np.ndarray, notable: float
) -> tuple[float, int]:
    """Raise `prices` until every column costs at least 1, and return their sum.

    The columns that were short by more than `notable` are noted in `cheap`, and counted.
    """
    for resource in range(len(prices)):
        prices[resource] = min(prices[resource], 1.0) if prices[resource] > 0 else 0.0
    total, n_cheap = _raise_unrolled(columns, prices, cheap, notable)
    for price in prices:
        total += price
    return total, n_cheap


@inner
def _raise_unrolled(
    columns: Columns, prices: np.ndarray, cheap: np.ndarray, notable: float
) -> tuple[float, int]:
    if columns.width == 4:
        return _raise(of_width(columns, signed(4)), prices, cheap, notable)
    if columns.width == 5:
        return _raise(of_width(columns, signed(5)), prices, cheap, notable)
    return _raise(columns, prices, cheap, notable)


@inner
def _raise(
    columns: Columns, prices: np.ndarray, cheap: np.ndarray, notable: float
) -> tuple[float, int]:
    """Return how many columns are empty, and how many cheap."""
    total, n_cheap = 0.0, 0
    for column in range(len(columns.start) - 1):
        shortfall = 1 - cost(columns, column, prices)
        if shortfall > 0:
            length = columns.start[column + 1] - columns.start[column]
            spread(columns, column, shortfall / length, prices)
            total += length == 0
            if shortfall > notable:
                cheap[n_cheap] = column
                n_cheap += 1
    return total, n_cheap
