"""The ν* stage (thesis, definition 3.19), with proved bounds however many images there are."""

import math
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from gminer.matching.kernels.adjacency import set_sizes
from gminer.matching.matcher import Matcher
from gminer.support.bounds import EXACT, NEAR, Bounds, Goal, Packing
from gminer.support.columns import Columns
from gminer.support.packing import Solution, solve_packing
from gminer.work import UNLIMITED
import os
P = eval(os.environ.get("P", "{}"))
TRACE = os.environ.get("TRACE")

AUTO_STEPS = 2_000_000_000


def nu_star(matcher: Matcher, goal: Goal) -> Iterator[Bounds]:
    """Yield ever closer bounds, by the cheapest means first, until the goal is met."""
    proof = _Proof(matcher)
    yield proof.bounds
    if not goal.decided(proof.bounds):
        yield proof.pack(math.ceil(goal.needed))
    if not goal.decided(proof.bounds):
        proof.list_images()
        yield from proof.tighten(goal.decided, 0, goal.needed)
    if goal.frequent(proof.bounds) and goal.precision != "decide":
        with matcher.meter.at_most(AUTO_STEPS if goal.precision == "auto" else UNLIMITED):
            proof.list_images()
            yield proof.bounds
            gap = NEAR if goal.precision == "auto" and proof.bounds.images is None else EXACT
            yield from proof.tighten(lambda bounds: bounds.within(gap), gap)


class _Proof:
    """The best packing and cover so far, and the columns of the LP that improves them."""

    def __init__(self, matcher: Matcher) -> None:
        self.matcher, self.meter = matcher, matcher.meter
        self.n = matcher.index.n_vertices
        self.bounds = Bounds(0, math.inf)
        self.images = np.empty((0, matcher.pattern.n_vertices), np.int32)
        self.solution: Solution | None = None
        self.listed = False
        self.maximal = False
        self._offer_cover(*bound_by_domains(matcher))

    def _offer_packing(self, lower: float, images: np.ndarray, weights: np.ndarray) -> None:
        if lower > self.bounds.lower:
            self.bounds = self.bounds._replace(lower=lower, packing=Packing(images, weights))

    def _offer_cover(self, upper: float, cover: Callable[[], np.ndarray]) -> None:
        if upper < self.bounds.upper:
            self.bounds = self.bounds._replace(upper=upper, cover=cover)

    def pack(self, enough: int) -> Bounds:
        """M disjoint images prove ν* ≥ M and, if no more fit, ν* ≤ k·M."""
        self.images = images = self.matcher.pack(enough)
        self._offer_packing(len(images), images, np.ones(len(images)))
        if len(images) < enough:
            self.maximal = True
            self._offer_cover(images.size, lambda: np.bincount(images.ravel(), minlength=self.n))
        return self.bounds

    def list_images(self) -> None:
        if not self.listed:
            self.listed = True
            images = self.matcher.all_images()
            if images is not None:
                self.images = images
                self.bounds = self.bounds._replace(images=len(images))

    def tighten(self, done: Callable[[Bounds], bool], gap: float, threshold: float = 0) -> Iterator[Bounds]:
        """Column generation: solve the LP, then price the images that it doesn't have."""
        if self.bounds.images is not None:
            if not done(self.bounds):
                self._solve(gap * 0.9, threshold)
                yield self.bounds
            return
        if not self.maximal:
            yield self.pack(UNLIMITED)
        steps = P.get("steps", 20) * int(self.matcher.sizes.sum()) + 100_000
        import time
        while not done(self.bounds):
            open_gap = 1 - self.bounds.lower / self.bounds.upper
            t0=time.thread_time(); s0=self.meter.steps
            solution = self._solve(max(open_gap * P.get("tol", .1), gap * P.get("ftol", .3)))
            t1=time.thread_time(); s1=self.meter.steps
            yield self.bounds
            if done(self.bounds):
                return
            limit = 1 - max(open_gap * P.get("slack", .1), gap * P.get("fslack", .3))
            pricing = self.matcher.price(solution.prices, limit, self.n, steps)
            cover = np.minimum(pricing.prices / limit, 1)
            self._offer_cover(float(cover.sum()), cover.copy)
            if TRACE: print(f"cols {len(self.images)} lp {solution.lower:.1f} {solution.upper:.1f} {1e3*(t1-t0):.1f}ms {s1-s0:.1e} limit {limit:.4f} new {len(pricing.cheap)} raised {pricing.prices.sum():.1f} sur {pricing.surcharge:.1f} ub {cover.sum():.1f} {1e3*(time.thread_time()-t1):.1f}ms {self.meter.steps-s1:.1e}")
            yield self.bounds
            if pricing.surcharge > P.get("sur", .5) * (cover.sum() - self.bounds.lower):
                steps *= 2
            keep = (solution.weights > 0) | (solution.prices[self.images].sum(axis=1) < P.get("idle", 1.1))
            self.images = np.concatenate((self.images[keep], pricing.cheap))
            weights = np.concatenate((solution.weights[keep], np.zeros(len(pricing.cheap))))
            self.solution = solution._replace(weights=weights, prices=pricing.prices if P.get("warm") else solution.prices)

    def _solve(self, gap: float, threshold: float = 0) -> Solution:
        columns = Columns.of_rows(self.images, self.n)
        self.solution = solution = solve_packing(columns, gap, self.meter, self.solution, threshold)
        self._offer_packing(solution.lower, self.images, solution.weights)
        if self.bounds.images is not None:
            self._offer_cover(solution.upper, solution.prices.copy)
        return solution


def bound_by_domains(matcher: Matcher) -> tuple[float, Callable[[], np.ndarray]]:
    """Every image has r vertices in the domains of any r roles, so 1/r on each is a cover."""
    alike: dict[object, list[int]] = {}
    for role, orbit in enumerate(matcher.orbit.tolist()):
        alike.setdefault(orbit, []).append(role)
        alike.setdefault(matcher.pattern.labels[role], []).append(role)
    options = []
    for roles in alike.values():
        members = np.bitwise_or.reduce(matcher.domains[roles], keepdims=True)
        options.append((int(set_sizes(members)[0]) / len(roles), members, len(roles)))
    upper, members, share = min(options, key=lambda option: option[0])
    n = matcher.index.n_vertices
    return upper, lambda: np.unpackbits(members.view(np.uint8), count=n, bitorder="little") / share
