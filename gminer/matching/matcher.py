"""The cyclic breadth-first backtracking matcher that stops at τ (thesis, section 3.5).

Images are rows of vertex ranks, with a column for each vertex of the pattern.
"""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from gminer.matching.index import NOT_INDUCED, Index
from gminer.matching.kernels.adjacency import Adjacency, set_sizes
from gminer.matching.kernels.backtrack import Space
from gminer.matching.kernels.cycle import (
    LIST,
    ROUND_END,
    TAKE,
    Roots,
    Rule,
    cycle,
    make_roots,
)
from gminer.matching.kernels.lookahead import NO_LOOKAHEAD
from gminer.matching.kernels.plan import Plan, from_the_lower_end, make_plan, twin_order
from gminer.patterns.canonical import orbits, symmetry_order
from gminer.patterns.pattern import Pattern
from gminer.work import UNLIMITED, Meter

NO_PRICES = np.zeros(0)
LARGEST_BATCH = 1 << 20  # a pass stops here if τ is higher, and the next one goes on
STEPS_OF_A_TURN = 2000  # so that one hard root doesn't hold up the many easy ones


class Matcher:
    """Searches for one pattern. `domains` may rule out vertices that are in no image."""

    def __init__(
        self,
        index: Index,
        pattern: Pattern,
        tau: int,
        meter: Meter,
        domains: np.ndarray | None = None,
        induced: bool = False,
    ) -> None:
        self.index, self.pattern, self.tau, self.meter = index, pattern, tau, meter
        self.domains = index.domains(pattern) if domains is None else domains
        self.sizes = set_sizes(self.domains)
        self.induced = index.induced(pattern) if induced else NOT_INDUCED

    # Many candidates are refuted by the sizes of their domains, and need none of the following.

    @cached_property
    def _arcs(self) -> tuple[Adjacency, np.ndarray]:
        return self.index.links(self.pattern)

    @cached_property
    def adjacency(self) -> Adjacency:
        return self._arcs[0]

    @cached_property
    def links(self) -> np.ndarray:
        return self._arcs[1]

    @cached_property
    def orbit(self) -> np.ndarray:
        return np.array(orbits(self.pattern))

    def space(self, domains: np.ndarray) -> Space:
        return Space(
            self.adjacency,
            domains,
            NO_PRICES,
            NO_PRICES,
            1.0,
            NO_LOOKAHEAD,
            self.meter.stop.flag,
            self.induced,
        )

    def passes(self, most: int = UNLIMITED) -> Iterator[np.ndarray]:
        """Yield each image once, τ to a pass. Every root gives one before any gives a second."""
        plan, space = self._listing()[0], self.space(self.domains)
        return self.run_passes(space, plan, self._roots(plan), LIST, UNLIMITED, most)

    def all_images(self) -> np.ndarray | None:
        """Return the images if there are at most τ."""
        images = np.empty((min(self.tau, LARGEST_BATCH), self.pattern.n_vertices), np.int32)
        count = self._exhaust(self.tau + 1, images)
        if len(images) < count <= self.tau:
            images = np.empty((count, self.pattern.n_vertices), np.int32)
            self._exhaust(count, images)
        return images[:count] if count <= self.tau else None

    def count(self, most: int = UNLIMITED) -> int:
        """Count the images, up to `most`, without storing them."""
        return self._exhaust(most, np.empty((0, self.pattern.n_vertices), np.int32))

    def pack(self, enough: int = UNLIMITED) -> np.ndarray:
        """Take disjoint images, low degrees first, until there are `enough` or no more fit."""
        root = int(self.sizes.argmin())
        plan = make_plan(self.links, twin_order(self.links, self.orbit, root), self.sizes, root)
        space, roots = self.space(self.domains.copy()), self._roots(plan)
        return self.joined(list(self.run_passes(space, plan, roots, TAKE, STEPS_OF_A_TURN, enough)))

    def _listing(self) -> tuple[Plan, np.ndarray]:
        """Return a plan that finds each image once, and the order among roles that does so."""
        degrees = self.pattern.degrees()
        root = min(range(len(degrees)), key=lambda role: (self.sizes[role], -degrees[role]))
        lower = np.zeros(len(degrees), np.int64)
        for low, high in symmetry_order(self.pattern, root):
            lower[high] |= 1 << low
        return make_plan(self.links, lower, self.sizes, root), lower

    def _roots(self, plan: Plan) -> Roots:
        return make_roots(self.domains, plan.role[0], self.sizes[plan.role[0]], UNLIMITED)

    def _exhaust(self, most: int, images: np.ndarray) -> int:
        """Where only a whole listing is of use, each root gives all its images in one turn."""
        space, count = self.space(self.domains), 0
        for plan in from_the_lower_end(*self._listing(), self.links, self.sizes):
            rule = Rule(LIST, most, UNLIMITED, most - count, self.meter.left)
            more, steps = cycle(space, plan, self._roots(plan), rule, images[count:])
            count += more
            self.meter.charge(steps)
        return count

    def run_passes(
        self,
        space: Space,
        plan: Plan,
        roots: Roots,
        action: int,
        patience: int,
        most: int = UNLIMITED,
    ) -> Iterator[np.ndarray]:
        """Yield the images of one cyclic pass after another, up to `most` in all."""
        while roots.queue[ROUND_END] and most:
            images = np.empty((min(self.tau, most, LARGEST_BATCH), len(plan.role)), np.int32)
            rule = Rule(action, 1, patience, len(images), self.meter.left)
            count, steps = cycle(space, plan, roots, rule, images)
            most -= count
            if count:
                yield images[:count]
            self.meter.charge(steps)

    def joined(self, batches: list[np.ndarray]) -> np.ndarray:
        return np.concatenate([np.empty((0, self.pattern.n_vertices), np.int32), *batches])
