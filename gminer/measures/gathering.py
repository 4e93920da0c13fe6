"""The first images of ν*: a greedy packing and a listing up to τ, which take turns.

Either may be far cheaper than the other, and either may be stuck on roots that have no image. So
the turns grow, and the packing gets a long one when its rate says that it would then end first.
"""

import math
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from gminer.matching.matcher import Matcher
from gminer.matching.search import Search, joined
from gminer.measures.bounds import Bounds
from gminer.measures.master import Done, Pricer
from gminer.work import UNLIMITED

FIRST_STEPS, STEPS_OF_A_ROOT = 500_000, 0.5  # of the packing's first turn
FIRST_LISTING, GROWTH = 8, 4  # the listing's first turn is so much longer, and each next one again


class Gathering:
    def __init__(self, matcher: Matcher, pricer: Pricer, lists_first: bool) -> None:
        self.matcher, self.pricer, self.master = matcher, pricer, pricer.master
        self.packed: list[np.ndarray] = []
        self.listed: list[np.ndarray] = []
        self.is_listed, self.lists_next = False, lists_first
        self.packing_steps = int(FIRST_STEPS + STEPS_OF_A_ROOT * sum(matcher.sizes.tolist()))
        self.listing_steps = FIRST_LISTING * self.packing_steps

    @cached_property
    def packing(self) -> Search:
        return self.matcher.packing()

    @cached_property
    def listing(self) -> Search:
        return self.matcher.listing()

    def pack_and_list(self, done: Done, threshold: float = 0) -> Iterator[Bounds]:
        """Go on until the images are listed, or known to be more than τ."""
        enough = math.ceil(threshold) or UNLIMITED
        while not self.is_listed and not done(self.master.bounds):
            if self.lists_next:
                self._list(threshold)
                self.lists_next = False
            else:
                found = self._pack(enough)
                forecast = self.packing_steps * (enough - self.packing.found) // (found + 1)
                is_near = 0 < 2 * forecast <= self.listing_steps and not self.packing.is_done
                self.packing_steps = max(
                    2 * forecast * is_near, self.listing_steps // FIRST_LISTING
                )
                self.lists_next = not (is_near and found)
            yield self.master.bounds

    def pack_on(self, done: Done, enough: int) -> Iterator[Bounds]:
        """Pack until a turn finds nothing. To prove that no more fit may take for ever."""
        while not done(self.master.bounds) and self._pack(enough):
            self.packing_steps *= 2
            yield self.master.bounds
        yield self.master.bounds

    def _pack(self, enough: int) -> int:
        search = self.packing
        if search.is_done or search.found >= enough:
            return 0
        most = min(enough - search.found, min(self.matcher.sizes.tolist()) + 1)
        self.packed.append(search.take(most, self.packing_steps))
        if search.is_done and not search.found:
            self._offer_all(self.packed[0])
        else:
            self.pricer.offer_disjoint(joined(self.packed, search.k), search.is_done)
        return len(self.packed[-1])

    def _list(self, threshold: float) -> None:
        search, tau = self.listing, self.matcher.tau
        self.listed.append(search.take(tau + 1 - search.found, self.listing_steps))
        self.listing_steps *= GROWTH
        if search.is_done and search.found <= tau:
            # Low degrees first, which is the better order for a greedy packing.
            images = joined(self.listed, search.k)
            self._offer_all(images.take(np.arange(len(images) - 1, -1, -1), axis=0))
            return
        if self.packed and 0 < threshold <= search.found:
            self.pricer.offer_some(joined(self.listed, search.k), threshold)
        if search.found > tau:
            self.master.bounds = self.master.bounds._replace(over_tau=True)
            self.is_listed, self.listed = True, []

    def _offer_all(self, maps: np.ndarray) -> None:
        self.is_listed, self.listed, self.matcher.whole_list = True, [], maps
        self.master.bounds = self.master.bounds._replace(images=len(maps))
        if not len(maps):
            self.master.offer_cover(0, lambda: np.zeros(self.matcher.index.n_vertices))
        self.pricer.offer_all(maps)
