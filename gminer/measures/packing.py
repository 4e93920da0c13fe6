"""The packing LP: the most weight on columns, with at most 1 on each resource.

It knows nothing of graphs. CBC solves a small LP outright. A larger one gets a first-order pass,
which bounds the optimum and finds the columns that matter, and CBC solves the LP on those unless
the bounds are already as close as was asked.
"""

from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

import numpy as np

from gminer.measures.columns import Columns
from gminer.measures.kernels import ascent, proof
from gminer.work import Meter

SMALL = 64  # columns
TIGHT = 1e-6  # a gap for which a small LP goes to CBC, and a modest one is polished
MODEST = 10_000  # entries
ROUNDING = 1e-12  # no gap is expected to close further
STEPS_OF_A_VISIT = 2


class Solution(NamedTuple):
    """Proof that `lower` ≤ the LP's optimum ≤ `upper`."""

    lower: float
    upper: float
    weights: np.ndarray  # (columns,) a packing that sums to `lower`
    prices: np.ndarray  # (resources,) a cover that sums to `upper`, less the empty columns

    def within(self, gap: float) -> bool:
        return self.upper - self.lower <= max(gap, ROUNDING) * self.lower


def solve_packing(
    columns: Columns, gap: float, meter: Meter, start: Solution | None = None, threshold: float = 0
) -> Solution:
    """Solve until upper − lower ≤ gap · lower, or both are on one side of a `threshold`."""
    with meter.solving():
        local, order, resources = ascent.scatter(columns)
        weights = start.weights[order] if start else np.zeros(len(order))
        prices = start.prices[resources] if start else np.zeros(len(resources))
        best = Solution(-1, np.inf, weights, prices)
        polish = 0 < gap <= TIGHT and len(local.entries) <= MODEST
        last_turn = np.inf
        for turn, found in enumerate(_attempts(local, weights, prices, polish, meter), 1):
            best = _best_of(best, found)
            if best.within(gap) or (threshold and not best.lower < threshold <= best.upper):
                # Convergence is linear, so as many turns again double the digits.
                last_turn = min(last_turn, max(2 * turn, 3) if polish else turn)
            if turn >= last_turn or best.within(0):
                break
        weights, prices = np.empty(len(order)), np.zeros(columns.n_resources)
        weights[order], prices[resources] = best.weights, best.prices
        return best._replace(weights=weights, prices=prices)


def solve_whole(columns: Columns, meter: Meter) -> Solution:
    """Give all the columns to CBC, as the thesis does. Its own start is then the fastest."""
    from gminer.measures.cbc import Simplex

    with meter.solving():
        simplex = Simplex(cold=True)
        simplex.add(columns)
        return _proved(columns, *simplex.solve(columns.n_resources, meter))


def _attempts(
    columns: Columns, weights: np.ndarray, prices: np.ndarray, tight: bool, meter: Meter
) -> Iterator[Solution]:
    """Alternate the first-order pass and CBC, each for as long as the other is likely to need."""
    spent, next_call = 0, 0
    for turn in count():
        steps = STEPS_OF_A_VISIT * ascent.ascend(columns, weights, prices, min(3 + turn, 30))
        steps += 3 * columns.n_columns + 3000
        meter.charge(steps)
        spent += steps
        yield _proved(columns, weights.copy(), prices.copy())
        if tight and columns.n_columns <= SMALL and not turn:
            yield from _by_cbc(columns, np.arange(columns.n_columns), meter)
        elif turn % 8 == 7 and spent > next_call:
            matter = np.flatnonzero(weights > 0)
            if spent > _likely_steps(len(matter), int(np.sum(prices > 1e-3))):
                with meter.at_most(4 * spent):
                    yield from _by_cbc(columns, matter, meter)
                next_call = 4 * spent


def _likely_steps(n_columns: int, n_full_rows: int) -> int:
    return 200_000 + 1000 * n_columns + 20 * n_full_rows**2


def _by_cbc(columns: Columns, chosen: np.ndarray, meter: Meter) -> Iterator[Solution]:
    """Solve the LP on the `chosen` columns, adding those that its prices leave too cheap."""
    from gminer.measures.cbc import Simplex  # loading CBC takes longer than many whole runs

    simplex = Simplex()
    added = chosen[:0]
    while len(chosen):
        simplex.add(columns.take(chosen))
        added = np.concatenate((added, chosen))
        weights = np.zeros(columns.n_columns)
        weights[added], prices = simplex.solve(columns.n_resources, meter)
        costs = ascent.costs(columns, prices)
        yield _proved(columns, weights, prices)
        costs[added] = 1
        cheap = np.flatnonzero(costs < 1 - 1e-9)
        chosen = cheap[np.argsort(costs[cheap], kind="stable")[: len(added)]]


def _proved(columns: Columns, weights: np.ndarray, prices: np.ndarray) -> Solution:
    lower, upper = proof.make_feasible(columns, weights), proof.make_cover(columns, prices)
    return Solution(lower, upper, weights, prices)


def _best_of(old: Solution, new: Solution) -> Solution:
    packing = new if new.lower >= old.lower else old
    cover = new if new.upper <= old.upper else old
    return Solution(packing.lower, cover.upper, packing.weights, cover.prices)
