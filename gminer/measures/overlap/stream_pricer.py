"""ν* under any notion of overlap. The matcher can't price these resources, so its stream is priced.

A pass skips the edges that are too dear by themselves. Where whole passes are long, passes over
random parts of the graph find the columns.
"""

from collections.abc import Iterator

import numpy as np

from gminer.matching import roles
from gminer.measures.bounds import Bounds, Goal
from gminer.measures.effort import steps_of_a_slow_value
from gminer.measures.master import Batch, Done, Master
from gminer.measures.overlap.images import ENTRIES_OF_AN_IMAGE, Images, PricingPass
from gminer.measures.overlap.sampling import peel, sample

STEPS_OF_A_PASS = 10_000_000  # at first: a pass that is cut short doubles it
WORTH_ANOTHER_SAMPLE = 0.05  # of the open gap


class StreamPricer:
    finds_it_easy = False

    def __init__(self, images: Images) -> None:
        self.images, self.master, self.meter = images, Master(images.matcher), images.meter
        self.steps_of_a_pass, self.passes_are_long = STEPS_OF_A_PASS, False
        self.last_lower = 0.0
        self.random = np.random.default_rng(0)

    def offer_disjoint(self, maps: np.ndarray, is_maximal: bool) -> None:
        """Images without a common vertex are disjoint under most notions."""
        packing = PricingPass.for_disjoint(np.zeros(0))
        packing.price(self.images.batches([maps], once_each=False))
        self.master.hold_disjoint(self.images.joined(packing.kept))
        self.master.offer_free(packing.n_free)

    def offer_some(self, maps: np.ndarray, threshold: float) -> None:
        """They lie at hubs, and would cost more to give their resources than they could prove."""

    def offer_all(self, maps: np.ndarray) -> None:
        listed, is_all = self.images.first([maps], self.master.room)
        if is_all:
            held = listed.take(np.flatnonzero(~listed.is_free))
            self.master.hold_all(held, len(listed.rows) - len(held.rows))

    def prepare(self, done: Done, enough: int) -> Iterator[Bounds]:
        if done(self.master.bounds):
            return
        roles.narrow(self.images.matcher)
        self.master.offer_cover(self.images.resources.ceiling(), None)
        yield self.master.bounds
        if not done(self.master.bounds):
            packing = PricingPass.for_disjoint(np.zeros(self.images.resources.n_resources))
            with self.meter.at_most(self.meter.left // 2):
                peel(self.images, packing, self.images.usable, enough)
            self.master.hold_disjoint(self.images.joined(packing.kept))
            self.last_lower = self.master.bounds.lower
            yield self.master.bounds

    def price(self, prices: np.ndarray, limit: float, done: Done) -> list[Batch]:
        lower, upper = self.master.bounds[:2]
        rise, open_gap = 1 - self.last_lower / max(lower, 1), 1 - self.last_lower / upper
        self.last_lower = lower
        room = ENTRIES_OF_AN_IMAGE * self.master.room // 4 + self.images.resources.n_resources
        pricing = PricingPass(prices, limit, room)
        if self.passes_are_long:
            sample(self.images, pricing, self.random)
        if not self.passes_are_long or rise <= WORTH_ANOTHER_SAMPLE * open_gap or not pricing.kept:
            self._price_all(pricing, done)
        return pricing.kept

    def steps_of_a_value(self, goal: Goal) -> int:
        return steps_of_a_slow_value(self.images.matcher, goal)

    def _price_all(self, pricing: PricingPass, done: Done) -> None:
        """Price all the images, if that can be done within the steps of a pass."""
        pricing.n_free = 0  # a sample has met some of them already
        matcher = self.images.affordable(pricing.prices, pricing.limit)
        with self.meter.at_most(self.steps_of_a_pass):
            for batch in self.images.batches(matcher.passes()):
                pricing.price([batch])
                self.master.offer_free(pricing.n_free)
                if done(self.master.bounds):
                    return
            cover = np.minimum(pricing.prices / pricing.limit, 1)
            self.master.offer_cover(float(cover.sum()), cover.copy, pricing.n_free)
            return
        self.steps_of_a_pass, self.passes_are_long = 2 * self.steps_of_a_pass, True
