"""The packing LP: the most weight on columns, with at most 1 on each resource.

It knows nothing of graphs. A first-order pass bounds the optimum and finds the columns that
matter, and CBC solves the LP on those unless the bounds are already close enough.
"""

from typing import NamedTuple

import numpy as np

from gminer.support.columns import Columns
from gminer.support.kernels import ascent, proof
from gminer.work import Meter


class Solution(NamedTuple):
    """Proof that `lower` ≤ the LP's optimum ≤ `upper`."""

    lower: float
    upper: float
    weights: np.ndarray  # (columns,) a packing that sums to `lower`
    prices: np.ndarray  # (resources,) a cover that sums to `upper`, less the empty columns


def solve_packing(
    columns: Columns,
    gap: float,
    meter: Meter,
    start: Solution | None = None,
    threshold: float = 0,
) -> Solution:
    """Solve until upper − lower ≤ gap · upper, or both are on one side of a `threshold`."""
    with meter.solving():
        entries, resources = ascent.renumber(columns)
        local = Columns(columns.start, entries, len(resources))
        x = start.weights.copy() if start else np.zeros(columns.n_columns)
        y = start.prices[resources] if start else np.zeros(len(resources))
        for turn in range(2000):
            meter.charge(ascent.ascend(local, x, y, 0.5, 5))
            weights, prices = x.copy(), y.copy()
            lower, upper = proof.make_feasible(local, weights), proof.make_cover(local, prices)
            if upper - lower <= gap * upper or (threshold and not lower < threshold <= upper):
                break
        else:
            from gminer.support.cbc import Simplex

            simplex = Simplex()
            simplex.add(local)
            weights, prices = simplex.solve(local.n_resources, meter)
            lower, upper = proof.make_feasible(local, weights), proof.make_cover(local, prices)
        everywhere = np.zeros(columns.n_resources)
        everywhere[resources] = prices
        return Solution(lower, upper, weights, everywhere)


def solve_whole(columns: Columns, meter: Meter) -> Solution:
    """Give all the columns to CBC, as the thesis does."""
    from gminer.support.cbc import Simplex

    with meter.solving():
        simplex = Simplex()
        simplex.add(columns)
        weights, prices = simplex.solve(columns.n_resources, meter)
        lower, upper = proof.make_feasible(columns, weights), proof.make_cover(columns, prices)
        return Solution(lower, upper, weights, prices)
