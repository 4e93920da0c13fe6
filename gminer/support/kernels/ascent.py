"""The first-order pass: coordinate ascent on the augmented Lagrangian of the packing LP."""

import numpy as np

from gminer.compiled import kernel
from gminer.support.columns import Columns
from gminer.support.kernels.proof import cost, spread


@kernel
def renumber(columns: Columns) -> tuple[np.ndarray, np.ndarray]:
    """Number the resources in use from 0. Return the new entries and each number's resource."""
    number = np.zeros(columns.n_resources, np.int32)
    entries = np.empty(len(columns.entries), np.int32)
    resources = np.empty(min(columns.n_resources, len(entries)), np.int32)
    used = 0
    for at, resource in enumerate(columns.entries):
        if number[resource] == 0:
            resources[used] = resource
            used += 1
            number[resource] = used
        entries[at] = number[resource] - 1
    return entries, resources[:used]


@kernel
def costs(columns: Columns, prices: np.ndarray) -> np.ndarray:
    """The total price of each column."""
    totals = np.empty(len(columns.start) - 1)
    for column in range(len(totals)):
        totals[column] = cost(columns, column, prices)
    return totals


@kernel
def ascend(
    columns: Columns, weights: np.ndarray, prices: np.ndarray, penalty: float, rounds: int
) -> int:
    """Improve `weights` and `prices` in place, and return the number of entries visited."""
    pressure = prices - penalty
    active = np.empty(len(weights), np.int64)
    n_active = 0
    for column in range(len(weights)):
        if weights[column] > 0:
            spread(columns, column, penalty * weights[column], pressure)
    for column in range(len(weights)):
        if weights[column] > 0 or cost(columns, column, pressure) < 1.05:
            active[n_active] = column
            n_active += 1
    for _ in range(rounds):
        for _ in range(2):
            for column in active[:n_active]:
                length = max(1, columns.start[column + 1] - columns.start[column])
                step = (1 - cost(columns, column, pressure)) / (penalty * length)
                step = max(step, -weights[column])
                weights[column] += step
                spread(columns, column, penalty * step, pressure)
        for resource in range(len(prices)):
            price = max(pressure[resource], 0.0)
            pressure[resource] += price - prices[resource]
            prices[resource] = price
    return len(columns.entries) * (1 + 2 * rounds * n_active // max(1, len(weights)))
