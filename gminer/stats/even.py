"""FMN: among the weights that reach ν*, those of least Σw².

The packing LP seldom has one optimum, but Σw − (ε/2)·Σw² always has. No packing of as much weight
is more even than that one, and once the penalty ε is small enough its weight is ν* (Mangasarian and
Meyer, 1979). So ε falls until the weight is near enough to the LP's bound.

Any prices p prove how far weights are from that optimum, since the objective is at most
Σp + Σ max(0, 1 − cost)² / 2ε over the rows. Rows on one edge share its weight equally.
"""

import math

import numpy as np

from gminer import costs
from gminer.lp import incidence
from gminer.lp.columns import Columns
from gminer.lp.kernels.ascent import column_costs
from gminer.lp.packing import ROUNDING, Solution, solutions, solve_packing
from gminer.stats.hypergraph import Weighting
from gminer.stats.kernels.saddle import approach
from gminer.work import STEPS_PER_SECOND, Meter

# By default FMN is proved to the first gap, and then tightened for as long as a budget lasts.
SURE_GAP, CLOSER_GAPS = 1e-3, (1e-4, 2e-6, 1e-6, 1e-9)
SMALL_EDGES, SMALL_STEPS, LARGE_STEPS = 100_000, 10 * STEPS_PER_SECOND, STEPS_PER_SECOND
MAX_STEPS = 120 * STEPS_PER_SECOND  # to reach the gap that was promised
UNEVENNESS = 0.02  # the share of Σw² that may be left unproved
EXACT = 1e-6
NUDGE = 0.1  # times √ν*: a move of weight that shifts a mean by 4% of the 95% half-width at most
SETTLED = 1e-13  # a slack, as a share of the size, that is all rounding
PENALTY_FALL = 4
STRIDE, IDLE_STRIDE = 0.25, 0.1  # of a weight, and the share of that for an edge that has none
FIRST_ROUNDS, MOST_ROUNDS = 20, 2_000  # between two proofs


def most_even(edges: Columns, copies: np.ndarray, gap: float | None, meter: Meter) -> Weighting:
    """Weigh edges that have `copies` rows each. None is empty."""
    promised = gap or SURE_GAP
    budget = SMALL_STEPS if edges.n_columns <= SMALL_EDGES else LARGE_STEPS
    packing = solve_packing(edges, promised, meter)
    is_easy = meter.steps < budget  # else no closer bound is in reach of the budget
    with meter.at_most(budget):
        for closer in CLOSER_GAPS if is_easy and not gap else ():
            if not packing.within(closer):
                packing = solve_packing(edges, closer, meter, packing)

    path = _Path(edges, copies)
    while not (path.is_even and packing.upper <= path.size * (1 + promised)):
        if path.steps > MAX_STEPS:
            return _topped_up(path.weights, packing, promised)
        path.advance(packing.upper)
        enough = path.size * (1 + promised)
        is_open = packing.lower <= enough < packing.upper
        if path.is_even and is_open and (is_easy or path.size > packing.lower):
            # ν* should decide where to stop, not a loose bound that depends on the objects' names.
            with meter.at_most(max(budget, path.steps)):
                start = packing._replace(weights=path.weights, prices=path.prices)
                for found in solutions(edges, promised / 4, meter, start, enough):
                    if found.upper < packing.upper:
                        packing = packing._replace(upper=found.upper, prices=found.prices)
                    if found.lower > enough:
                        break

    weights = path.weights
    if not gap:
        goal = packing.lower * (1 - ROUNDING)
        weights = path.follow(goal, budget)
        if packing.within(EXACT) and weights.sum() < packing.upper * (1 - EXACT):
            with meter.at_most(LARGE_STEPS):
                weights = _nudged(edges, copies, weights, packing, meter)
    return Weighting(weights, math.fsum(weights), packing.upper)


def levelled(edges: Columns, weights: np.ndarray, rounds: int) -> np.ndarray:
    """Scale each edge by its fullest object. One round gives a packing, and more only add to it."""
    for _ in range(rounds):
        peaks = incidence.peaks(edges, incidence.loads(edges, weights))
        weights = weights / np.where(weights > 0, peaks, 1)
    return weights


def _nudged(
    edges: Columns, copies: np.ndarray, weights: np.ndarray, packing: Solution, meter: Meter
) -> np.ndarray:
    """Let the LP find the last digits of ν* from `weights`, if that hardly changes them."""
    nudged = solve_packing(edges, EXACT, meter, packing._replace(weights=weights)).weights
    is_near = abs(nudged - weights).sum() <= NUDGE * math.sqrt(packing.lower)
    is_even = (nudged**2 / copies).sum() <= (1 + UNEVENNESS / 10) * (weights**2 / copies).sum()
    return nudged if is_near and is_even else weights


def _topped_up(weights: np.ndarray, packing: Solution, gap: float) -> Weighting:
    """Mix in as little of the LP's own optimum as keeps the promise of the gap."""
    needed, size = min(packing.lower, packing.upper / (1 + gap)), weights.sum()
    if size < needed:
        weights = weights + (packing.weights - weights) * (needed - size) / (packing.lower - size)
    return Weighting(weights, math.fsum(weights), packing.upper)


class _Path:
    """Follows the optimum as the penalty falls. `weights` is always a packing."""

    def __init__(self, edges: Columns, copies: np.ndarray) -> None:
        self.edges, self.copies = edges, copies
        self.weights = self.point = levelled(edges, copies, 1)
        self.prices, self.costs = np.zeros(edges.n_resources), np.zeros(edges.n_columns)
        self.earlier_prices: np.ndarray | None = None
        self.penalty, self.size, self.slack, self.is_even = 1.0, 0.0, math.inf, False
        self.rounds = self.steps = 0

    def follow(self, goal: float, budget: int) -> np.ndarray:
        """Go on to the size `goal`. Return the best even weights that `budget` steps allow."""
        best = self.weights
        while self.steps < budget and (self.size < goal or self.slack > SETTLED * self.size):
            self.advance(goal)
            if self.is_even and self.size >= min(goal, best.sum()):
                best = self.weights
        return best

    def advance(self, goal: float) -> None:
        """Take one turn, at a lower penalty if that is what keeps the size from `goal`."""
        if self.is_even and max(self.slack, 0) < 0.3 * (goal - self.size):
            self._lower_penalty()
        is_live = (self.point > 0) | (self.costs < 1)
        near = np.flatnonzero(is_live | (self.costs < 1 + 0.3 * math.sqrt(self.penalty)))
        edges = self.edges if len(near) == len(is_live) else self.edges.take(near)
        copies = self.copies[near]

        # Any scales converge if a price's stride is 1 over its edges' sum (Pock and Chambolle).
        unit = STRIDE / self.penalty**0.25
        scales = unit * copies * np.where(is_live[near], 1, IDLE_STRIDE)
        strides = scales / np.diff(edges.start)
        shrinks = 1 / (1 + strides * self.penalty / copies)
        price_strides = 1 / np.maximum(incidence.loads(edges, scales), unit)
        rounds = min(FIRST_ROUNDS + self.rounds // 10, MOST_ROUNDS)
        point = self.point[near]
        approach(edges, point, self.prices, strides, shrinks, price_strides, rounds)

        self.point, self.weights = np.zeros((2, self.edges.n_columns))
        self.point[near], self.weights[near] = point, levelled(edges, point, 3)
        self._prove()
        self.rounds += rounds
        self.steps += costs.even_turn(rounds, len(edges.entries), len(self.edges.entries))

    def _lower_penalty(self) -> None:
        """Prices are piecewise linear in the penalty, so the last two foretell the next."""
        prices = self.prices
        if self.earlier_prices is not None:
            self.prices = np.maximum(prices + (prices - self.earlier_prices) / PENALTY_FALL, 0)
            self.costs = column_costs(self.edges, self.prices)
        self.earlier_prices = prices.copy()
        self.penalty /= PENALTY_FALL

    def _prove(self) -> None:
        self.costs = column_costs(self.edges, self.prices)
        gains = (self.copies * np.maximum(1 - self.costs, 0) ** 2).sum() / (2 * self.penalty)
        charge = self.penalty / 2 * (self.weights**2 / self.copies).sum()
        self.size = self.weights.sum()
        self.slack = self.prices.sum() + gains - (self.size - charge)
        self.is_even = self.slack <= UNEVENNESS * charge
