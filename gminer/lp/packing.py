"""The packing LP: the most weight on columns, with at most 1 on each resource.

It knows nothing of graphs. CBC solves a small LP outright. A larger one gets a first-order pass,
which bounds the optimum and finds the columns that matter, and CBC solves the LP on those unless
the bounds are already as close as was asked.
"""

from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from gminer import costs
from gminer.lp.columns import Columns
from gminer.lp.kernels import ascent, proof
from gminer.lp.kernels.ascent import ROUNDING, Best, Point
from gminer.work import Meter

SMALL = 64  # columns
TIGHT = 1e-6  # a gap for which a small LP goes to CBC, and a modest one is polished
MODEST = 10_000  # entries
TURNS_OF_A_CALL = 8
ENTRIES_OF_A_CALL = 1_000_000  # a larger LP takes fewer turns at a time, so that it can be stopped


class Solution(NamedTuple):
    """Proof that `lower` ≤ the LP's optimum ≤ `upper`."""

    lower: float
    upper: float
    weights: np.ndarray  # (columns,) a packing that sums to `lower`
    prices: np.ndarray  # (resources,) a cover that sums to `upper`, less the empty columns

    def within(self, gap: float) -> bool:
        return self.upper - self.lower <= max(gap, ROUNDING) * self.lower


def solve_packing(
    columns: Columns, gap: float, meter: Meter, start: Solution | None = None
) -> Solution:
    """Solve until upper − lower ≤ gap · lower."""
    return deque(solutions(columns, gap, meter, start), maxlen=1)[0]


def solutions(
    columns: Columns, gap: float, meter: Meter, start: Solution | None = None, threshold: float = 0
) -> Iterator[Solution]:
    """Yield ever better solutions, so that a limit or a stop loses nothing that was proved.

    The last has an upper bound below `threshold`, or else is within `gap` and not below it.
    """
    with meter.solving():
        local, order, resources = ascent.scatter(columns)
        solver = _Solver(local, meter)
        if start:
            solver.point = Point(start.weights[order], start.prices[resources])
        for _ in solver.solve(gap, float(threshold)):
            weights, prices = np.empty(len(order)), np.zeros(columns.n_resources)
            weights[order], prices[resources] = solver.best.weights, solver.best.prices
            lower, upper = solver.best.sums.tolist()
            yield Solution(lower, upper, weights, prices)


def solve_whole(columns: Columns, meter: Meter) -> Solution:
    """Give all the columns to CBC, as the thesis does. Its own start is then the fastest."""
    from gminer.lp.cbc import Simplex

    with meter.solving():
        simplex = Simplex(cold=True)
        simplex.add(columns)
        weights, prices = simplex.solve(columns.n_resources, meter)
        lower, upper = proof.make_feasible(columns, weights), proof.make_cover(columns, prices)
        return Solution(lower, upper, weights, prices)


class _Solver:
    def __init__(self, columns: Columns, meter: Meter) -> None:
        self.columns, self.meter = columns, meter
        sizes = columns.n_columns, columns.n_resources
        self.point = Point(*map(np.zeros, sizes))
        self.best = Best(np.zeros(sizes[0]), np.zeros(sizes[1]), np.array([0, np.inf]))
        self.turn = self.steps = 0

    def solve(self, gap: float, threshold: float) -> Iterator[None]:
        """Alternate the first-order pass and CBC, each for as long as the other may need."""
        is_tight, entries = 0 < gap <= TIGHT, len(self.columns.entries)
        gap = max(gap, ROUNDING)
        self._ascend(1, gap, threshold)  # this much settles disjoint columns, and other plain cases
        yield
        if is_tight and self.columns.n_columns <= SMALL:
            self._call_cbc(np.arange(self.columns.n_columns), ROUNDING, threshold)
            yield
        turns, next_call = max(1, min(TURNS_OF_A_CALL, ENTRIES_OF_A_CALL // (entries + 1))), 0
        while not ascent.is_enough(self.best.sums, gap, threshold):
            self.meter.check()
            if self.steps > next_call and self.steps > self._likely_steps_of_cbc():
                next_call = 4 * self.steps
                with self.meter.at_most(next_call):
                    self._call_cbc(np.flatnonzero(self.point.weights > 0), gap, threshold)
            else:
                self._ascend(turns, gap, threshold)
            yield
        if (
            is_tight
            and entries <= MODEST
            and not ascent.is_enough(self.best.sums, ROUNDING, threshold)
        ):
            self._ascend(self.turn // 2 + 2, ROUNDING)  # convergence is linear: twice the digits
            yield

    def _ascend(self, turns: int, gap: float, threshold: float = 0.0) -> None:
        span = self.turn, self.turn + turns
        self.turn, steps = ascent.converge(
            self.columns, self.point, self.best, span, gap, threshold
        )
        self.steps += steps
        self.meter.spend(costs.ascent(steps))

    def _likely_steps_of_cbc(self) -> int:
        weighted, full = np.sum(self.point.weights > 0), np.sum(self.point.prices > 1e-3)
        return costs.cbc_forecast(int(weighted), int(full))

    def _call_cbc(self, chosen: np.ndarray, gap: float, threshold: float = 0.0) -> None:
        """Solve the LP on the `chosen` columns, adding those that its prices leave too cheap."""
        simplex, added = None, chosen[:0]
        while len(chosen) and not ascent.is_enough(self.best.sums, gap, threshold):
            from gminer.lp.cbc import Simplex  # loading CBC takes longer than many runs

            simplex = simplex or Simplex()
            simplex.add(self.columns.take(chosen))
            added = np.concatenate((added, chosen))
            weights = np.zeros(self.columns.n_columns)
            weights[added], prices = simplex.solve(self.columns.n_resources, self.meter)
            cost = ascent.column_costs(self.columns, prices)
            ascent.offer(self.columns, weights, prices, self.best)
            cost[added] = 1
            cheap = np.flatnonzero(cost < 1 - 1e-9)
            chosen = cheap[np.argsort(cost[cheap], kind="stable")[: len(added)]]
