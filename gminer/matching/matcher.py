"""The cyclic breadth-first backtracking matcher that stops at τ (thesis, section 3.5).

Images are rows of vertex ranks, with a column for each vertex of the pattern.
"""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from gminer.matching.index import NOT_INDUCED, Index
from gminer.matching.kernels.adjacency import Adjacency, set_sizes
from gminer.matching.kernels.backtrack import Space
from gminer.matching.kernels.cycle import EXHAUST, LIST, TAKE
from gminer.matching.kernels.lookahead import NO_LOOKAHEAD
from gminer.matching.kernels.plan import Plan, make_plan, open_core, twin_order
from gminer.matching.kernels.timing import Timing
from gminer.matching.search import Queue, Search, joined
from gminer.patterns.canonical import orbits
from gminer.patterns.pattern import Pattern
from gminer.work import UNLIMITED, Meter

NO_PRICES = np.zeros(0)
LARGEST_RANKED_CORE = 6  # in a longer cycle, a rare label is a better root than a high degree


class Matcher:
    """Searches for one pattern. `domains` may rule out vertices that are in no image.

    `adjacency` may be a part of the index's, to search only some of the graph's edges.
    """

    def __init__(
        self,
        index: Index,
        pattern: Pattern,
        tau: int,
        meter: Meter,
        domains: np.ndarray | None = None,
        induced: bool = False,
        adjacency: Adjacency | None = None,
        orbit: np.ndarray | None = None,
    ) -> None:
        self.index, self.pattern, self.tau, self.meter = index, pattern, tau, meter
        self.domains = index.domains(pattern) if domains is None else domains
        self.sizes = set_sizes(self.domains)
        self.induced = index.induced(pattern) if induced else NOT_INDUCED
        self._part, self._orbit = adjacency, orbit
        self.whole_list: np.ndarray | None = None  # once a measure has listed all the images

    def within(self, domains: np.ndarray, adjacency: Adjacency | None = None) -> "Matcher":
        """Return a matcher for the same pattern in a part of the graph."""
        induced, part = self.induced is not NOT_INDUCED, adjacency or self._part
        return Matcher(self.index, self.pattern, self.tau, self.meter, domains, induced, part)

    # Many candidates are refuted by the sizes of their domains, and need none of the following.

    @cached_property
    def _arcs(self) -> tuple[Adjacency, np.ndarray]:
        return self.index.links(self.pattern)

    @property
    def adjacency(self) -> Adjacency:
        return self._part or self._arcs[0]

    @property
    def links(self) -> np.ndarray:
        return self._arcs[1]

    @cached_property
    def timing(self) -> Timing | None:
        return self.index.timing(self.pattern)

    @cached_property
    def orbit(self) -> np.ndarray:
        return np.array(orbits(self.pattern)) if self._orbit is None else self._orbit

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
            self.timing,
        )

    def passes(self, most: int = UNLIMITED) -> Iterator[np.ndarray]:
        """Yield each image once, τ to a pass. Every root gives one before any gives a second."""
        return self.listing(LIST).batches(self.tau, most)

    def in_any_order(self) -> Iterator[np.ndarray]:
        """Yield each image once, up to τ at a time, in whichever way is the cheapest."""
        if self.whole_list is None:
            yield from self.listing().batches(self.tau)
        elif len(self.whole_list):
            yield self.whole_list

    def all_images(self) -> np.ndarray | None:
        """Return the images if there are at most τ."""
        search = self.listing()
        batches = list(search.batches(UNLIMITED, self.tau + 1))
        return joined(batches, search.k) if search.found <= self.tau else None

    def count(self, most: int = UNLIMITED) -> int:
        """Count the images, up to `most`, without storing them."""
        search = self.listing()
        while not search.is_done and search.found < most:
            search.count(most - search.found)
        return search.found

    def pack(self, enough: int = UNLIMITED) -> np.ndarray:
        """Take disjoint images, low degrees first, until there are `enough` or no more fit."""
        search = self.packing()
        return joined(list(search.batches(int(self.sizes.min()) + 1, enough)), search.k)

    def listing(self, action: int = EXHAUST) -> Search:
        """Begin a search that finds each image once."""
        space = self.space(self.domains)
        return Search([Queue(space, plan, action) for plan in self._listing_plans()], self.meter)

    def packing(self) -> Search:
        """Begin a search for disjoint images."""
        root = int(self.sizes.argmin())
        plan = make_plan(self.links, twin_order(self.links, self.orbit, root), self.sizes, root)
        orbit = _mates(self.orbit.tolist(), root) | 1 << root
        return Search([Queue(self.space(self.domains.copy()), plan, TAKE)], self.meter, orbit)

    def _listing_plans(self) -> list[Plan]:
        """Return plans that together find each image once.

        A short cycle is walked from its vertex of highest rank, whichever role that has. No step
        then leads to a hub from below, which would be quadratic in its degree.
        """
        degrees = self.pattern.degrees()
        root = min(range(len(degrees)), key=lambda role: (self.sizes[role], -degrees[role]))
        core = 0 if self.pattern.is_tree else open_core(self.links, len(degrees))
        if not 0 < core.bit_count() <= LARGEST_RANKED_CORE:
            return [self._plan_from(root, 0)]
        roots = [role for role in sorted(set(self.orbit.tolist())) if core >> role & 1]
        return [self._plan_from(role, core & ~(1 << role)) for role in roots]

    def _plan_from(self, root: int, below_the_root: int) -> Plan:
        """Break the symmetries, so that just one embedding of each image is found.

        The root is the highest of its orbit. Each later role is the lowest of what is left of its
        own, so that the vertices which are tried first leave the most room for its mates.
        """
        lower, orbit = np.zeros(len(self.sizes), np.int64), self.orbit.tolist()
        lower[root] = below_the_root | _mates(orbit, root)
        plan, fixed = make_plan(self.links, lower, self.sizes, root), [root]
        orbit = orbits(self.pattern, fixed) if _mates(orbit, root) else orbit
        for role in plan.role.tolist():
            if mates := _mates(orbit, role):
                lower |= (mates >> np.arange(len(orbit)) & 1) << role
                fixed.append(role)
                orbit = orbits(self.pattern, fixed)
        return plan if len(fixed) == 1 else make_plan(self.links, lower, self.sizes, root)


def _mates(orbit: list[int], role: int) -> int:
    """The other roles of a role's orbit, as bits."""
    return sum(1 << mate for mate, lowest in enumerate(orbit) if lowest == orbit[role]) ^ 1 << role
