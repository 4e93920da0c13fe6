"""ν* under any notion of overlap, with proved bounds and without holding the images.

The matcher can't price these resources, so its stream is priced instead. The LP of any images is a
lower bound, and a whole pass that raises the prices of what is cheap ends with a cover. A pass
skips the edges that are too dear by themselves. Where whole passes are long, passes over random
parts of the graph find the columns.
"""

import math
from collections.abc import Callable, Iterator

import numpy as np

from gminer.lp.kernels.ascent import costs
from gminer.lp.packing import ROUNDING, Solution, solve_packing
from gminer.matching import roles
from gminer.measures.bounds import EXACT, NEAR, Bounds, Goal, Packing
from gminer.measures.effort import brief_tightening
from gminer.measures.overlap.images import ENTRIES_OF_AN_IMAGE, Images, Sieve, padded
from gminer.measures.overlap.sampling import peel, sample
from gminer.work import UNLIMITED

SHARE_OF_OPEN_GAP, SHARE_OF_WANTED_GAP = 0.1, 0.3
IDLE_COST = 1.1
IMAGES_ALWAYS_AFFORDABLE = 50_000
STEPS_OF_A_PASS = 10_000_000  # at first: a pass that is cut short doubles it
WORTH_ANOTHER_SAMPLE = 0.05  # of the open gap


def nu_star_of_any_overlap(images: Images, goal: Goal) -> Iterator[Bounds]:
    """Yield ever closer bounds, by the cheapest means first, until the goal is met."""
    proof = _Proof(images)
    yield proof.pack(math.ceil(goal.needed))
    if not goal.decided(proof.bounds):
        yield proof.list_images()
        yield from proof.tighten(goal.decided, 0, goal.needed)
    if goal.wants_value(proof.bounds):
        with goal.tightening(images.matcher):
            yield proof.list_images()
            if proof.bounds.images is not None:
                yield from proof.tighten(lambda bounds: bounds.within(EXACT), EXACT)
                return
            gap = NEAR if goal.precision == "auto" else EXACT
            with brief_tightening(images.matcher, goal, UNLIMITED):
                yield from proof.tighten(lambda bounds: bounds.within(gap), gap)


class _Proof:
    """The best bounds so far, and the columns of the LP that improves them."""

    def __init__(self, images: Images) -> None:
        self.images, self.matcher, self.meter = images, images.matcher, images.meter
        self.bounds = Bounds(0, math.inf)
        self.held = images.joined([])  # images that use something
        self.n_free = 0  # so many others have been seen in one pass, and each counts 1
        self.packed = 0.0
        self.solution: Solution | None = None
        self.tried_listing = self.holds_all = self.peeled = False
        self.most_held = max(self.matcher.tau, IMAGES_ALWAYS_AFFORDABLE)
        self.steps_of_a_pass = STEPS_OF_A_PASS
        self.random = np.random.default_rng(0)

    def pack(self, enough: int) -> Bounds:
        """Images without a common vertex are disjoint under most notions."""
        maps = self.matcher.pack(enough)
        if not len(maps):
            self.tried_listing = self.holds_all = True
            self.bounds = Bounds(0, 0, 0)
            return self.bounds
        sieve = Sieve(np.zeros(0), 1, UNLIMITED, take=True)
        for batch in self.images.batches([maps], once_each=False):
            sieve.pour(batch)
        return self._offer_disjoint(sieve, sieve.n_free)

    def list_images(self) -> Bounds:
        """If there are at most τ images, make them the LP's columns."""
        if not self.tried_listing:
            self.tried_listing = True
            maps = self.matcher.all_images()
            if maps is not None:
                self.bounds = self.bounds._replace(images=len(maps))
                listed, self.holds_all = self.images.first([maps], self.most_held)
                if self.holds_all:
                    self.held = listed.take(np.flatnonzero(~listed.is_free))
                    self.n_free = len(listed.rows) - len(self.held.rows)
        return self.bounds

    def tighten(
        self, done: Callable[[Bounds], bool], gap: float, threshold: float = 0
    ) -> Iterator[Bounds]:
        if self.holds_all:
            if not done(self.bounds):
                solution = self._solve(0.9 * gap, max(threshold - self.n_free, 0))
                self._offer_cover(solution.upper, solution.prices, self.n_free)
                yield self.bounds
            return
        if not self.peeled and not done(self.bounds):
            yield from self._pack_greedily(done, threshold or UNLIMITED)
        passes_are_long = False
        while not done(self.bounds) and not self.bounds.within(20 * ROUNDING):
            before = self.bounds.lower
            open_gap = 1 - before / self.bounds.upper
            slack = max(SHARE_OF_OPEN_GAP * min(open_gap, 0.5), SHARE_OF_WANTED_GAP * gap)
            solution = self._solve(slack)
            yield self.bounds
            if done(self.bounds):
                return
            rise = 1 - before / max(self.bounds.lower, 1)
            sieve = self._sieve(solution, 1 - slack)
            if passes_are_long:
                sample(self.images, sieve, self.random)
            if not passes_are_long or rise <= WORTH_ANOTHER_SAMPLE * open_gap or not sieve.kept:
                passes_are_long |= not self._pass(sieve, done)
            self._hold(sieve, solution, has_risen=rise > ROUNDING)
            yield self.bounds

    def _pack_greedily(self, done: Callable[[Bounds], bool], enough: float) -> Iterator[Bounds]:
        self.peeled = True
        roles.narrow(self.matcher)
        self._offer_cover(self.images.overlap.ceiling(), None, 0)
        yield self.bounds
        if not done(self.bounds):
            sieve = Sieve(np.zeros(self.images.overlap.n_resources), 1, UNLIMITED, take=True)
            with self.meter.at_most(self.meter.left // 2):
                peel(self.images, sieve, self.images.usable, enough)
            yield self._offer_disjoint(sieve, 0)

    def _pass(self, sieve: Sieve, done: Callable[[Bounds], bool]) -> bool:
        """Price all the images, and say whether that was done within the steps of a pass."""
        matcher = self.images.affordable(sieve.prices, sieve.limit)
        with self.meter.at_most(self.steps_of_a_pass):
            for batch in self.images.batches(matcher.passes()):
                sieve.pour(batch)
                self._offer_free(sieve.n_free)
                if done(self.bounds):
                    return False
            cover = np.minimum(sieve.prices / sieve.limit, 1)
            self._offer_cover(float(cover.sum()), cover, sieve.n_free)
            return True
        self.steps_of_a_pass *= 2
        return False

    def _sieve(self, solution: Solution, limit: float) -> Sieve:
        room = ENTRIES_OF_AN_IMAGE * self.most_held // 4 + self.images.overlap.n_resources
        return Sieve(solution.prices, limit, room)

    def _hold(self, sieve: Sieve, solution: Solution, has_risen: bool) -> None:
        keep = np.arange(len(self.held.rows))
        if has_risen:  # dropping columns at any other time could go round in circles
            cost = costs(self.held.columns, solution.prices)
            keep = np.flatnonzero((solution.weights > 0) | (cost < IDLE_COST))
            most = 2 * self.most_held + 2 * np.count_nonzero(solution.prices)
            if len(keep) > most:
                keep = np.lexsort((cost, -solution.weights))[:most]
        self.held = self.images.joined([self.held.take(keep), *sieve.kept])
        self.solution = solution._replace(
            weights=padded(solution.weights[keep], len(self.held.rows)),
            prices=padded(solution.prices, self.held.columns.n_resources),
        )

    def _solve(self, gap: float, threshold: float = 0) -> Solution:
        columns = self.held.columns
        self.solution = solve_packing(columns, gap, self.meter, self.solution, threshold)
        self._offer_packing(self.solution.lower, self.solution.weights)
        return self.solution

    def _offer_disjoint(self, sieve: Sieve, n_free: int) -> Bounds:
        if sieve.n_cheap >= self.packed:
            self.held = self.images.joined(sieve.kept)
            self._offer_packing(sieve.n_cheap, np.ones(sieve.n_cheap))
        self._offer_free(n_free)
        return self.bounds

    def _offer_packing(self, packed: float, weights: np.ndarray) -> None:
        if packed >= self.packed:
            self.packed = packed
            self.bounds = self.bounds._replace(packing=Packing(self.held.rows, weights))
        self._offer_free(0)

    def _offer_free(self, n_free: int) -> None:
        self.n_free = max(self.n_free, n_free)
        self.bounds = self.bounds._replace(lower=self.packed + self.n_free)

    def _offer_cover(self, total: float, cover: np.ndarray | None, n_free: int) -> None:
        if total + n_free < self.bounds.upper:
            proof = None if cover is None or n_free else cover.copy
            self.bounds = self.bounds._replace(upper=total + n_free, cover=proof)
