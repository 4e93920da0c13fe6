"""The master LP of ν*: the images that are held, and the best packing and cover so far."""

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple, Protocol

import numpy as np

from gminer import costs
from gminer.lp.columns import Columns
from gminer.lp.kernels.ascent import IDLE_COST, column_costs
from gminer.lp.packing import Solution, solutions
from gminer.matching.matcher import Matcher
from gminer.measures.bounds import Bounds, Goal, Packing

IMAGES_ALWAYS_AFFORDABLE = 50_000
# Of all optimal prices, the LP finds some near its start, and even ones leave fewer images cheap.
# Near the optimum that would undo what the LP has found, so it fades with the gap.
EVENING, EVENING_OF_A_GAP = 0.3, 30

Done = Callable[[Bounds], bool]


class Batch(NamedTuple):
    """Some images, and a column for each."""

    rows: np.ndarray
    columns: Columns

    @classmethod
    def joined(cls, batches: list["Batch"], n_resources: int) -> "Batch":
        columns = Columns.joined([batch.columns for batch in batches], n_resources)
        return cls(np.concatenate([batch.rows for batch in batches]), columns)

    def take(self, chosen: np.ndarray) -> "Batch":
        return Batch(self.rows.take(chosen, axis=0), self.columns.take(chosen))

    @property
    def is_free(self) -> np.ndarray:
        """Which images use no resource."""
        return np.diff(self.columns.start) == 0


class Master:
    """Images that use no resource are not held. Each counts 1 in both bounds."""

    held: Batch

    def __init__(self, matcher: Matcher) -> None:
        self.meter = matcher.meter
        self.room = max(matcher.tau, IMAGES_ALWAYS_AFFORDABLE)  # images
        self.bounds = Bounds(0, math.inf)
        self.holds_all = False
        self.solution: Solution | None = None
        self._packed, self._n_disjoint, self._n_free = 0.0, 0, 0

    def hold_disjoint(self, batch: Batch) -> None:
        if len(batch.rows) >= self._n_disjoint:
            self.held, self._n_disjoint = batch, len(batch.rows)
            self._offer_packing(batch, len(batch.rows), np.ones(len(batch.rows)))

    def try_some(self, batch: Batch, threshold: float) -> None:
        """Solve the LP of these images for the verdict alone. The columns stay as they are."""
        found = next(solutions(batch.columns, math.inf, self.meter, None, threshold))
        self._offer_packing(batch, found.lower, found.weights)

    def hold_all(self, batch: Batch, n_free: int = 0) -> None:
        self.held, self.holds_all = batch, True
        self.offer_free(n_free)

    def hold_more(self, batches: list[Batch], may_drop: bool) -> None:
        """Add columns to those that the last solution has a use for."""
        assert self.solution
        weights, prices = self.solution.weights, self.solution.prices
        most = 2 * self.room + 2 * np.count_nonzero(is_priced := prices > 0)
        if may_drop and len(weights) > most // 2:
            cost = column_costs(self.held.columns, prices)
            keep = np.flatnonzero((weights > 0) | (cost < IDLE_COST))
            keep = keep if len(keep) <= most else np.lexsort((cost, -weights))[:most]
            self.held, weights = self.held.take(keep), weights[keep]
        even_price = len(weights) / max(len(self.held.columns.entries), 1)
        evening = min(EVENING, EVENING_OF_A_GAP * (1 - self.bounds.lower / self.bounds.upper))
        prices = (1 - evening) * prices + evening * even_price * is_priced
        batches = [self.held, *batches]
        self.held = Batch.joined(batches, max(batch.columns.n_resources for batch in batches))
        self.meter.spend(costs.pricing_round(len(prices), len(self.held.columns.entries)))
        self.solution = self.solution._replace(
            weights=padded(weights, len(self.held.rows)),
            prices=padded(prices, self.held.columns.n_resources),
        )

    def solve(self, gap: float, threshold: float = 0) -> Iterator[Bounds]:
        """Yield what the LP of the held images proves, as it is solved."""
        threshold = max(threshold - self._n_free, 0)
        for solution in solutions(self.held.columns, gap, self.meter, self.solution, threshold):
            self.solution = solution
            self._offer_packing(self.held, solution.lower, solution.weights)
            if self.holds_all:
                self.offer_cover(solution.upper, solution.prices.copy, self._n_free)
            yield self.bounds

    def offer_free(self, n_free: int) -> None:
        """So many images that use nothing have been seen in one pass."""
        self._n_free = max(self._n_free, n_free)
        self.bounds = self.bounds._replace(lower=self._packed + self._n_free)

    def offer_cover(
        self, total: float, cover: Callable[[], np.ndarray] | None, n_free: int = 0
    ) -> None:
        if total + n_free < self.bounds.upper:
            cover = None if n_free else cover
            self.bounds = self.bounds._replace(upper=total + n_free, cover=cover)

    def _offer_packing(self, batch: Batch, packed: float, weights: np.ndarray) -> None:
        if packed >= self._packed:
            self._packed, packing = packed, Packing(batch.rows, weights)
            self.bounds = self.bounds._replace(lower=packed + self._n_free, packing=packing)


class Pricer(Protocol):
    """What ν* needs to know of a notion of overlap. All that it proves, it offers to `master`."""

    master: Master
    finds_it_easy: bool  # there has been a pass, and none had to be cut short

    def offer_disjoint(self, maps: np.ndarray, is_maximal: bool) -> None:
        """Take note of images without a common vertex."""

    def offer_some(self, maps: np.ndarray, threshold: float) -> None:
        """Take note of the first images of a listing, which may reach the threshold already."""

    def offer_all(self, maps: np.ndarray) -> None:
        """Take note of all the images."""

    def prepare(self, done: Done, enough: int) -> Iterator[Bounds]:
        """Find better first columns, and bounds that need no pricing."""

    def price(self, prices: np.ndarray, limit: float, done: Done) -> list[Batch]:
        """Return some images that cost less than `limit`. A whole pass also gives a cover."""

    def steps_of_a_value(self, goal: Goal) -> int:
        """How much pricing the value of a pattern with more than τ images is worth."""


def padded(values: np.ndarray, size: int) -> np.ndarray:
    """Just so many values, with 0 for the resources or columns that have come since."""
    if size <= len(values):
        return values[:size]
    return np.concatenate((values, np.zeros(size - len(values))))
