"""ν* where images overlap in vertices. The matcher knows their prices, and prunes by them."""

from collections.abc import Callable, Iterator
from functools import cached_property

import numpy as np

from gminer.lp.columns import Columns
from gminer.matching.kernels.adjacency import union_size
from gminer.matching.matcher import Matcher
from gminer.matching.pricing import Pricing
from gminer.matching.sets import as_flags
from gminer.measures.bounds import Bounds, Goal
from gminer.measures.master import Batch, Done, Master
from gminer.work import UNLIMITED

STEPS_OF_A_PASS, STEPS_OF_A_ROOT = 100_000, 12  # at first
FIRST_OVERSHOOT = 3.0  # the first cover is never the last, and a dear one brings more varied images


class VertexPricer:
    def __init__(self, matcher: Matcher) -> None:
        self.matcher, self.n, self.master = matcher, matcher.index.n_vertices, Master(matcher)
        self.master.offer_cover(*bound_by_domains(matcher))
        self.steps_of_a_pass = STEPS_OF_A_PASS + STEPS_OF_A_ROOT * sum(matcher.sizes.tolist())
        self.passes, self.finds_it_easy = 0, False

    @cached_property
    def pricing(self) -> Pricing:
        return Pricing(self.matcher)

    def offer_disjoint(self, maps: np.ndarray, is_maximal: bool) -> None:
        """M disjoint images prove ν* ≥ M and, if no more fit, ν* ≤ k·M."""
        self.master.hold_disjoint(self._batch(maps))
        if is_maximal:
            self.master.offer_cover(maps.size, lambda: np.bincount(maps.ravel(), minlength=self.n))

    def offer_some(self, maps: np.ndarray, threshold: float) -> None:
        self.master.try_some(self._batch(maps), threshold)

    def offer_all(self, maps: np.ndarray) -> None:
        self.master.hold_all(self._batch(maps))

    def prepare(self, done: Done, enough: int) -> Iterator[Bounds]:
        return iter(())

    def price(self, prices: np.ndarray, limit: float, done: Done) -> list[Batch]:
        room, overshoot = self.master.room + self.n, 1.0 if self.passes else FIRST_OVERSHOOT
        priced = self.pricing.run(prices, limit, room, self.steps_of_a_pass, overshoot)
        self.finds_it_easy = (self.finds_it_easy or not self.passes) and not priced.surcharge
        self.passes += 1
        cover = np.minimum(priced.prices / limit, 1)
        self.master.offer_cover(total := float(cover.sum()), cover.copy)
        if 2 * priced.surcharge > total - self.master.bounds.lower:
            self.steps_of_a_pass *= 2
        return [self._batch(priced.cheap)]

    def steps_of_a_value(self, goal: Goal) -> int:
        return UNLIMITED

    def _batch(self, maps: np.ndarray) -> Batch:
        return Batch(maps, Columns.of_rows(maps, self.n))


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
        members = as_flags(np.bitwise_or.reduce(matcher.domains[rows]))
        return members[: matcher.index.n_vertices] / len(rows)

    return upper, cover
