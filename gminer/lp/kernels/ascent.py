"""The first-order pass: coordinate ascent on the augmented Lagrangian of the packing LP."""

from typing import NamedTuple

import numpy as np

from gminer.compiled import brief, inner, kernel
from gminer.lp.columns import Columns
from gminer.lp.kernels.proof import cost, make_cover, make_feasible, spread

ROUNDING = 1e-12  # no gap is expected to close further
PENALTY = 1.0
PRICE_STEP = 1.3
IDLE_COST = 1.05  # a column without weight that costs this much sits a turn out
STEPS_OF_A_VISIT = 2


class Point(NamedTuple):
    weights: np.ndarray  # (columns,)
    prices: np.ndarray  # (resources,)


class Best(NamedTuple):
    """The best packing and the best cover that have been proved."""

    weights: np.ndarray
    prices: np.ndarray
    sums: np.ndarray  # (2,) the lower and the upper bound


@kernel
def converge(
    columns: Columns, point: Point, best: Best, turns: tuple[int, int], gap: float, threshold: float
) -> tuple[int, int]:
    """Take ever longer turns until `best` is good enough. Return the next turn, and the steps."""
    steps = 0
    for turn in range(*turns):
        visits = ascend(columns, point.weights, point.prices, min(3 + turn, 30))
        steps += STEPS_OF_A_VISIT * visits + 3 * len(point.weights) + 300
        offer(columns, point.weights.copy(), point.prices.copy(), best)
        if is_enough(best.sums, gap, threshold):
            return turn + 1, steps
    return turns[1], steps


@kernel
def offer(columns: Columns, weights: np.ndarray, prices: np.ndarray, best: Best) -> None:
    """Make proof of any weights and prices, in place, and keep what is better than `best`."""
    lower, upper = make_feasible(columns, weights), make_cover(columns, prices)
    if lower >= best.sums[0]:
        best.sums[0] = lower
        _copy(weights, best.weights)
    if upper <= best.sums[1]:
        best.sums[1] = upper
        _copy(prices, best.prices)


@brief
def is_enough(sums: np.ndarray, gap: float, threshold: float) -> bool:
    """Whether the optimum is below `threshold`, or not below it and known to within `gap`."""
    spread = sums[1] - sums[0]
    if sums[1] < threshold or spread <= ROUNDING * sums[0]:
        return True
    return sums[0] >= threshold and spread <= gap * sums[0]


@inner
def _copy(values: np.ndarray, into: np.ndarray) -> None:
    for at in range(len(values)):
        into[at] = values[at]


@kernel
def scatter(columns: Columns) -> tuple[Columns, np.ndarray, np.ndarray]:
    """Return the columns in a fixed pseudo-random order, with the resources in use numbered from 0.

    With them come each new column's and each new resource's old number. Neighbours in a listing
    share most of their resources, and in that order the ascent is several times slower.
    """
    order = np.empty(len(columns.start) - 1, np.int64)
    state = 0
    for at in range(len(order)):
        state = (state * 1664525 + 1013904223) & 0xFFFFFFFF
        other = state * (at + 1) >> 32
        order[at] = order[other]
        order[other] = at
    number = np.zeros(columns.n_resources, np.int32)
    start = np.zeros(len(order) + 1, np.int64)
    entries = np.empty(len(columns.entries), np.int32)
    resources = np.empty(min(columns.n_resources, len(entries)), np.int64)
    used = filled = 0
    for at, column in enumerate(order):
        for entry in range(columns.start[column], columns.start[column + 1]):
            resource = columns.entries[entry]
            if number[resource] == 0:
                resources[used] = resource
                used += 1
                number[resource] = used
            entries[filled] = number[resource] - 1
            filled += 1
        start[at + 1] = filled
    return Columns(start, entries, used), order, resources[:used]


@kernel
def column_costs(columns: Columns, prices: np.ndarray) -> np.ndarray:
    """The total price of each column."""
    totals = np.empty(len(columns.start) - 1)
    for column in range(len(totals)):
        totals[column] = cost(columns, column, prices)
    return totals


@kernel
def ascend(columns: Columns, weights: np.ndarray, prices: np.ndarray, rounds: int) -> int:
    """Improve `weights` and `prices` in place, and return the number of columns visited.

    A round sweeps forwards and then backwards. Sweeps in one direction diverge where many columns
    share few resources, as in a clique.
    """
    pressure = prices - PENALTY  # price + PENALTY · (load − 1)
    for column in range(len(weights)):
        if weights[column] > 0:
            spread(columns, column, PENALTY * weights[column], pressure)
    active = np.empty(len(weights), np.int64)
    n_active = 0
    for column in range(len(weights)):
        active[n_active] = column
        n_active += (weights[column] > 0) | (cost(columns, column, pressure) < IDLE_COST)
    for _ in range(rounds):
        for at in range(2 * n_active):
            _step(columns, active[min(at, 2 * n_active - 1 - at)], weights, pressure)
        for resource in range(len(prices)):
            change = PRICE_STEP * (max(pressure[resource], 0.0) - prices[resource])
            pressure[resource] += change
            prices[resource] += change
    return len(weights) + 2 * rounds * n_active


@inner
def _step(columns: Columns, column: int, weights: np.ndarray, pressure: np.ndarray) -> None:
    length = max(1, columns.start[column + 1] - columns.start[column])
    step = max((1 - cost(columns, column, pressure)) * (1 / (PENALTY * length)), -weights[column])
    weights[column] += step
    spread(columns, column, PENALTY * step, pressure)
