"""The ν* stage (thesis, definition 3.19), with proved bounds however many images there are.

The LP of any images is a lower bound. Its duals are prices on the vertices, and the matcher then
looks only for images that cost less than 1. It raises prices as it finds them, so every pass ends
with a cover of all images, which is an upper bound.
"""

import math
from collections.abc import Callable, Iterator

import numpy as np

from gminer.lp.columns import Columns
from gminer.lp.kernels.ascent import costs
from gminer.lp.packing import ROUNDING, Solution, solve_packing
from gminer.matching.kernels.adjacency import union_size
from gminer.matching.matcher import Matcher
from gminer.matching.pricing import price
from gminer.measures.bounds import EXACT, NEAR, Bounds, Goal, Packing
from gminer.work import UNLIMITED

# The LP and the pricing each leave a tenth of the open gap, or at the end 30% of the wanted one.
SHARE_OF_OPEN_GAP, SHARE_OF_WANTED_GAP = 0.1, 0.3
STEPS_OF_A_ROOT = 40  # in the first pricing pass
IDLE_COST = 1.1
COLUMNS_ALWAYS_AFFORDABLE = 50_000


def nu_star(matcher: Matcher, goal: Goal) -> Iterator[Bounds]:
    """Yield ever closer bounds, by the cheapest means first, until the goal is met."""
    proof = _Proof(matcher)
    yield proof.bounds
    if not goal.decided(proof.bounds):
        yield proof.pack(math.ceil(goal.needed))
    if not goal.decided(proof.bounds):
        yield proof.list_images()
        yield from proof.tighten(goal.decided, 0, goal.needed)
    if goal.wants_value(proof.bounds):
        with goal.tightening(matcher):
            yield proof.list_images()
            gap = NEAR if goal.precision == "auto" and proof.bounds.images is None else EXACT
            yield from proof.tighten(lambda bounds: bounds.within(gap), gap)


class _Proof:
    """The best packing and cover so far, and the columns of the LP that improves them."""

    def __init__(self, matcher: Matcher) -> None:
        self.matcher, self.n = matcher, matcher.index.n_vertices
        upper, cover = bound_by_domains(matcher)
        self.bounds = Bounds(0, upper, cover=cover)
        self.images = np.empty((0, matcher.pattern.n_vertices), np.int32)
        self.solution: Solution | None = None
        self.tried_listing = self.packed_all = False
        self.pricing_steps = STEPS_OF_A_ROOT * int(matcher.sizes.sum()) + 100_000

    def pack(self, enough: int) -> Bounds:
        """M disjoint images prove ν* ≥ M and, if no more fit, ν* ≤ k·M."""
        self.images = images = self.matcher.pack(enough)
        self._offer_packing(len(images), np.ones(len(images)))
        if len(images) < enough:
            self.packed_all = True
            self._offer_cover(images.size, lambda: np.bincount(images.ravel(), minlength=self.n))
        return self.bounds

    def list_images(self) -> Bounds:
        """If there are at most τ images, make them the LP's columns."""
        if not self.tried_listing:
            self.tried_listing = True
            images = self.matcher.all_images()
            if images is not None:
                self.images = images
                self.bounds = self.bounds._replace(images=len(images))
        return self.bounds

    def tighten(
        self, done: Callable[[Bounds], bool], gap: float, threshold: float = 0
    ) -> Iterator[Bounds]:
        if self.bounds.images is not None:
            if not done(self.bounds):
                solution = self._solve(0.9 * gap, threshold)
                self._offer_cover(solution.upper, solution.prices.copy)
                yield self.bounds
            return
        if not self.packed_all and not done(self.bounds):
            yield self.pack(UNLIMITED)
        while not done(self.bounds) and not self.bounds.within(20 * ROUNDING):
            before = self.bounds.lower
            open_gap = 1 - before / self.bounds.upper
            slack = max(SHARE_OF_OPEN_GAP * open_gap, SHARE_OF_WANTED_GAP * gap)
            solution = self._solve(slack)
            yield self.bounds
            if not done(self.bounds):
                self._price(solution, 1 - slack, has_risen=solution.lower > before * (1 + ROUNDING))
                yield self.bounds

    def _solve(self, gap: float, threshold: float = 0) -> Solution:
        columns = Columns.of_rows(self.images, self.n)
        self.solution = solve_packing(columns, gap, self.matcher.meter, self.solution, threshold)
        self._offer_packing(self.solution.lower, self.solution.weights)
        return self.solution

    def _price(self, solution: Solution, limit: float, has_risen: bool) -> None:
        """Add images that cost less than `limit` to the columns, and take the resulting cover."""
        room = max(self.matcher.tau, COLUMNS_ALWAYS_AFFORDABLE) + self.n
        pricing = price(self.matcher, solution.prices, limit, room, self.pricing_steps)
        cover = np.minimum(pricing.prices / limit, 1)
        self._offer_cover(float(cover.sum()), cover.copy)
        if 2 * pricing.surcharge > cover.sum() - self.bounds.lower:
            self.pricing_steps *= 2
        keep = np.arange(len(self.images))
        if has_risen:  # dropping columns at any other time could go round in circles
            cost = costs(Columns.of_rows(self.images, self.n), solution.prices)
            keep = np.flatnonzero((solution.weights > 0) | (cost < IDLE_COST))
            if len(keep) > 2 * room:
                keep = np.lexsort((cost, -solution.weights))[: 2 * room]
        self.images = np.concatenate((self.images[keep], pricing.cheap))
        weights = np.concatenate((solution.weights[keep], np.zeros(len(pricing.cheap))))
        self.solution = solution._replace(weights=weights)

    def _offer_packing(self, lower: float, weights: np.ndarray) -> None:
        if lower > self.bounds.lower:
            self.bounds = self.bounds._replace(lower=lower, packing=Packing(self.images, weights))

    def _offer_cover(self, upper: float, cover: Callable[[], np.ndarray]) -> None:
        if upper < self.bounds.upper:
            self.bounds = self.bounds._replace(upper=upper, cover=cover)


def bound_by_domains(matcher: Matcher) -> tuple[float, Callable[[], np.ndarray]]:
    """Every image has r vertices in the domains of any r roles, so 1/r on each is a cover."""
    alike: dict[object, int] = {}  # the roles of each orbit and of each label, as bits
    for role, orbit in enumerate(matcher.orbit.tolist()):
        for kind in orbit, matcher.pattern.labels[role]:
            alike[kind] = alike.get(kind, 0) | 1 << role
    upper, roles = min(
        (union_size(matcher.domains, roles) / roles.bit_count(), roles)
        for roles in set(alike.values())
    )

    def cover() -> np.ndarray:
        rows = [role for role in range(len(matcher.domains)) if roles >> role & 1]
        members = np.bitwise_or.reduce(matcher.domains[rows]).view(np.uint8)
        return np.unpackbits(members, count=matcher.index.n_vertices, bitorder="little") / len(rows)

    return upper, cover
