"""MinVar: the weights whose mean has the least variance in the worst case (program 4.9).

The program's quadratic form for a part is the sum of the squared loads on that part's objects, so
no n × n matrix is needed. Rescaled, it is a packing: the most weight such that each part's loads
lie in the unit ball. That total is 1/√t.

Prices p under which every row costs at least 1 prove the other side, by Cauchy-Schwarz:
Σw ≤ Σ p·load ≤ the sum over the parts of ‖p‖.
"""

from itertools import count

import numpy as np

from gminer import costs
from gminer.stats.hypergraph import Hypergraph, Weighting
from gminer.stats.kernels.balls import sweep
from gminer.work import STEPS_PER_SECOND, Meter

# A part whose ball is full at a price of 0 makes the last digits come slowly, so they are optional.
GAP, LATE_GAP, EARLY_ROUNDS = 1e-10, 5e-7, 300
MAX_STEPS = 40 * STEPS_PER_SECOND
PENALTY = 0.3  # times the total weight; from 0.03 to 1, this took the fewest sweeps
SWEEPS = 5  # between two proofs


class Parts:
    """The objects of k-partite rows, for sums by object and by part."""

    def __init__(self, tuples: np.ndarray) -> None:
        self.tuples = tuples
        self.part_of = np.zeros(tuples.max() + 1, np.int64)
        self.part_of[tuples] = np.arange(tuples.shape[1])

    def loads(self, weights: np.ndarray) -> np.ndarray:
        return np.bincount(self.tuples.ravel(), np.repeat(weights, self.tuples.shape[1]))

    def squares(self, by_object: np.ndarray) -> np.ndarray:
        return np.bincount(self.part_of, by_object**2)

    def worst_variance(self, weights: np.ndarray) -> float:
        """Program 4.9's t at these weights, for σ² = 1."""
        return float(self.squares(self.loads(weights / weights.sum())).max())


def least_variance(graph: Hypergraph, start: np.ndarray, meter: Meter) -> Weighting:
    """Solve from the edge weights `start`. The result sums to the effective sample size, 1/t."""
    # Copies of a row with an empty cell differ in that cell, so only full rows are merged.
    repeats = np.where(graph.lengths == graph.n_parts, 1, graph.copies)
    edges = np.repeat(np.arange(len(repeats)), repeats)
    parts = Parts(graph.tuples(edges))
    weights, upper = _solve(parts, (start / repeats)[edges], meter)
    merged = np.bincount(edges, weights)
    size = 1 / parts.worst_variance((merged / repeats)[edges])
    return Weighting(merged * (size / merged.sum()), size, max(size, upper))


def _solve(parts: Parts, start: np.ndarray, meter: Meter) -> tuple[np.ndarray, float]:
    """Return the best weights found, and a bound on the effective size of any weights."""
    best, lower, upper = start, 1 / parts.worst_variance(start), float(len(start))
    weights = start * (np.sqrt(lower) / start.sum())
    prices = np.zeros(len(parts.part_of))
    active = np.arange(len(weights))
    random = np.random.default_rng(0)  # in sorted order, the rows of a hub undo each other's steps
    with meter.at_most(MAX_STEPS):
        for rounds in count():
            if upper - lower <= (GAP if rounds < EARLY_ROUNDS else LATE_GAP) * upper:
                break
            penalty = PENALTY * np.sqrt(lower)
            prices = _ascend(parts, random.permutation(active), weights, prices, penalty)
            row_costs = prices[parts.tuples].sum(axis=1)
            active = np.flatnonzero((weights > 0) | (row_costs < 1.05))
            if weights.any() and (size := 1 / parts.worst_variance(weights)) > lower:
                best, lower = weights.copy(), size
            if row_costs.min() > 0:
                upper = min(upper, (np.sqrt(parts.squares(prices)).sum() / row_costs.min()) ** 2)
            meter.charge(costs.minvar_round(parts.tuples.size))
    return best, float(upper)


def _ascend(
    parts: Parts, order: np.ndarray, weights: np.ndarray, prices: np.ndarray, penalty: float
) -> np.ndarray:
    """Improve `weights` in place, and return new prices."""
    pressure = prices + penalty * parts.loads(weights)
    for _ in range(SWEEPS):
        squares = parts.squares(pressure)
        sweep(parts.tuples, order, weights, pressure, penalty, squares)
        outside = 1 - penalty / np.sqrt(np.maximum(squares, penalty**2))
        new_prices = np.maximum(pressure, 0) * outside[parts.part_of]
        pressure += new_prices - prices
        prices = new_prices
    return prices
