"""The one place where a solver's answer becomes proof: a feasible packing and a full cover."""

import numpy as np

from gminer.compiled import inner, kernel, unsigned
from gminer.lp.columns import Columns


@inner
def cost(columns: Columns, column: int, prices: np.ndarray) -> float:
    """The sum of the positive prices of a column's resources."""
    total = 0.0
    for at in range(columns.start[column], columns.start[column + 1]):
        total += max(prices[np.uint32(columns.entries[unsigned(at)])], 0.0)
    return total


@inner
def spread(columns: Columns, column: int, amount: float, totals: np.ndarray) -> None:
    """Add `amount` to the total of each of a column's resources."""
    for at in range(columns.start[column], columns.start[column + 1]):
        totals[np.uint32(columns.entries[unsigned(at)])] += amount


@inner
def _peak(columns: Columns, column: int, loads: np.ndarray) -> float:
    peak = 0.0
    for at in range(columns.start[column], columns.start[column + 1]):
        peak = max(peak, loads[np.uint32(columns.entries[unsigned(at)])])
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
def make_cover(columns: Columns, prices: np.ndarray) -> float:
    """Raise `prices` until every column costs at least 1, and return their sum."""
    for resource in range(len(prices)):
        prices[resource] = min(prices[resource], 1.0) if prices[resource] > 0 else 0.0
    total = 0.0
    for column in range(len(columns.start) - 1):
        length = columns.start[column + 1] - columns.start[column]
        shortfall = 1 - cost(columns, column, prices)
        if length == 0:
            total += 1
        elif shortfall > 0:
            spread(columns, column, shortfall / length, prices)
    for price in prices:
        total += price
    return total
