"""The packing LP: the most weight on columns, with at most 1 on each resource.

It knows nothing of graphs. CBC solves a small LP outright, unless it is plain. A larger one gets a
first-order pass, which bounds the optimum and finds the columns that matter, and CBC solves the LP
on those unless the bounds are already as close as was asked.
"""

from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from gminer import costs
from gminer.lp.columns import Columns
from gminer.lp.kernels import ascent, proof
from gminer.lp.kernels.ascent import MODEST, ROUNDING, Point, Target
from gminer.work import Meter

SMALL = 64  # columns
TIGHT = 1e-6  # a gap for which a small LP goes to CBC, and a modest one is polished
FIRST_STEPS, MOST_STEPS = 2_000_000, 20_000_000  # of a kernel call, which can't be stopped
TINY, TINY_STEPS = 16, 4000  # columns that are mostly solved in a thirtieth of the start of CBC
NO_COLUMNS = np.zeros(0, np.int64)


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
        yield from _Solver(columns, meter, start).solve(float(gap), float(threshold))


def solve_whole(columns: Columns, meter: Meter) -> Solution:
    """Give all the columns to CBC, as the thesis does. Its own start is then the fastest."""
    from gminer.lp.cbc import Simplex

    with meter.solving():
        simplex, solver = Simplex(cold=True), _Solver(columns, meter, None)
        simplex.add(columns)
        return solver.offer(*simplex.solve(columns.n_resources, meter))


class _Solver:
    def __init__(self, columns: Columns, meter: Meter, start: Solution | None) -> None:
        self.columns, self.meter = columns, meter
        n, m = columns.n_columns, columns.n_resources
        weights, prices = np.zeros(n), np.zeros(m)
        self.best = Solution(0.0, np.inf, weights, prices)
        start = start or self.best
        self.point = Point(start.weights.copy(), start.prices.copy())
        self.turn = self.steps = 0

    def solve(self, gap: float, threshold: float) -> Iterator[Solution]:
        """Alternate the first-order pass and CBC, each for as long as the other may need."""
        columns, is_tight = self.columns, 0 < gap <= TIGHT
        if is_tight and columns.n_columns <= SMALL:
            exact = Target(0.0, threshold, False)
            yield self._ascend(exact, TINY_STEPS * (columns.n_columns <= TINY))  # at least a turn
            if self._is_on(exact):
                return
            self._call_cbc(np.arange(columns.n_columns), exact)
        target = Target(gap, threshold, is_tight and len(columns.entries) <= MODEST)
        self._ascend(target, FIRST_STEPS)
        if not self._is_on(target):  # whatever ends the rest, a greedy packing has been proved
            self.offer(np.zeros(columns.n_columns), self.best.prices.copy())
        yield self.best
        next_call = 0
        while not self._is_on(target):
            self.meter.check()
            if self.steps > max(next_call, self._likely_steps_of_cbc()):
                next_call = 4 * self.steps
                with self.meter.at_most(next_call):
                    self._call_cbc(np.flatnonzero(self.point.weights > 0), target)
            else:
                self._ascend(target, min(self.steps, max(MOST_STEPS, 20 * len(columns.entries))))
            yield self.best

    def offer(self, weights: np.ndarray, prices: np.ndarray) -> Solution:
        """Make proof of any weights and prices, in place, and keep what is better."""
        self.meter.spend(costs.ascent(6 * len(self.columns.entries) + len(prices)))
        lower = proof.make_feasible(self.columns, weights)
        upper, _ = proof.make_cover(self.columns, prices, NO_COLUMNS, 1.0)
        if lower >= self.best.lower:
            self.best = self.best._replace(lower=lower, weights=weights)
        if upper <= self.best.upper:
            self.best = self.best._replace(upper=upper, prices=prices)
        return self.best

    def _is_on(self, target: Target) -> bool:
        return ascent.is_enough(self.best.lower, self.best.upper, target.gap, target.threshold)

    def _ascend(self, target: Target, steps: int) -> Solution:
        """Take at least one turn. A solution that has been handed out is not written to."""
        lower, upper, weights, prices = self.best
        if upper < np.inf:
            weights, prices = weights.copy(), prices.copy()
        most_looks = costs.LOOKS_OF_A_STEP * max(min(steps, self.meter.left), 0)
        best = Point(weights, prices)
        lower, upper, self.turn, looks = ascent.converge(
            self.columns, self.point, best, (lower, upper), target, self.turn, most_looks
        )
        self.steps += (steps := costs.ascent(looks + len(prices)))
        self.meter.spend(steps)
        self.best = Solution(lower, upper, weights, prices)
        return self.best

    def _likely_steps_of_cbc(self) -> int:
        weighted, full = np.sum(self.point.weights > 0), np.sum(self.point.prices > 1e-3)
        return costs.cbc_forecast(int(weighted), int(full))

    def _call_cbc(self, chosen: np.ndarray, target: Target) -> None:
        """Solve the LP on the `chosen` columns, adding those that its prices leave too cheap."""
        simplex, added = None, chosen[:0]
        while len(chosen) and not self._is_on(target):
            from gminer.lp.cbc import Simplex  # loading CBC takes longer than many runs

            simplex = simplex or Simplex()
            simplex.add(self.columns.take(chosen))
            added = np.concatenate((added, chosen))
            weights = np.zeros(self.columns.n_columns)
            weights[added], prices = simplex.solve(self.columns.n_resources, self.meter)
            cost = ascent.column_costs(self.columns, prices)
            self.offer(weights, prices)
            cost[added] = 1
            cheap = np.flatnonzero(cost < 1 - 1e-9)
            chosen = cheap[np.argsort(cost[cheap], kind="stable")[: len(added)]]
