"""The first images of ν*: a greedy packing and a listing up to τ, which take turns.

Either may be far cheaper than the other, and either may be stuck on roots that have no image. With
turns that double, neither costs much more than the one that ends first.
"""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from gminer.matching.matcher import Matcher
from gminer.matching.search import Search, joined
from gminer.measures.bounds import Bounds
from gminer.measures.master import Done, Pricer

STEPS_OF_A_TURN, STEPS_OF_A_ROOT = 2_000_000, 30  # at first


class Gathering:
    def __init__(self, matcher: Matcher, pricer: Pricer) -> None:
        self.matcher, self.pricer, self.master = matcher, pricer, pricer.master
        self.packed: list[np.ndarray] = []
        self.listed: list[np.ndarray] = []
        self.is_listed = self.lists_next = False
        self.steps = STEPS_OF_A_TURN + STEPS_OF_A_ROOT * sum(matcher.sizes.tolist())

    @cached_property
    def packing(self) -> Search:
        return self.matcher.packing()

    @cached_property
    def listing(self) -> Search:
        return self.matcher.listing()

    def pack_and_list(self, done: Done, enough: int) -> Iterator[Bounds]:
        """Go on until the images are listed, or known to be more than τ."""
        while not self.is_listed and not done(self.master.bounds):
            if self.lists_next:
                self._list()
            else:
                self._pack(enough)
            self.lists_next = not self.lists_next
            yield self.master.bounds

    def pack_on(self, done: Done, enough: int) -> Iterator[Bounds]:
        """Pack until a turn finds nothing. To prove that no more fit may take for ever."""
        while not done(self.master.bounds) and self._pack(enough):
            yield self.master.bounds
        yield self.master.bounds

    def _pack(self, enough: int) -> int:
        search = self.packing
        if search.is_done or search.found >= enough:
            return 0
        most = min(enough - search.found, min(self.matcher.sizes.tolist()) + 1)
        self.packed.append(search.take(most, self.steps))
        if search.is_done and not search.found:
            self._offer_all(self.packed[0])
        else:
            self.pricer.offer_disjoint(joined(self.packed, search.k), search.is_done)
        return len(self.packed[-1])

    def _list(self) -> None:
        search, tau = self.listing, self.matcher.tau
        self.listed.append(search.take(tau + 1 - search.found, self.steps))
        self.steps *= 2
        if search.found > tau:
            self.is_listed, self.listed = True, []
        elif search.is_done:
            self._offer_all(joined(self.listed, search.k))

    def _offer_all(self, maps: np.ndarray) -> None:
        self.is_listed, self.listed = True, []
        self.master.bounds = self.master.bounds._replace(images=len(maps))
        if not len(maps):
            self.master.offer_cover(0, lambda: np.zeros(self.matcher.index.n_vertices))
        self.pricer.offer_all(maps)
