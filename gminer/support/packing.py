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


def solve_packing(columns: Columns, gap: float, meter: Meter) -> Solution:
    """Solve until upper − lower ≤ gap · upper."""
    x, y = np.zeros(columns.n_columns), np.zeros(columns.n_resources)
    with meter.solving():
        for _ in range(2000):
            meter.charge(ascent.ascend(columns, x, y, 0.5, 5))
            weights, prices = x.copy(), y.copy()
            lower, upper = proof.make_feasible(columns, weights), proof.make_cover(columns, prices)
            if upper - lower <= gap * upper:
                return Solution(lower, upper, weights, prices)
        from gminer.support.cbc import Simplex

        simplex = Simplex()
        simplex.add(columns)
        weights, prices = simplex.solve(columns.n_resources, meter)
        lower, upper = proof.make_feasible(columns, weights), proof.make_cover(columns, prices)
        return Solution(lower, upper, weights, prices)
