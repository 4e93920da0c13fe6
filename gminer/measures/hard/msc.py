"""MSC (thesis, equation 3.6): the fewest resources that leave no image without one."""

import math
from collections.abc import Iterator
from contextlib import closing
from itertools import chain

import numpy as np

from gminer.config.overlap import Notion
from gminer.lp.columns import Columns
from gminer.matching.matcher import Matcher
from gminer.measures.bounds import Bounds, Goal
from gminer.measures.hard.components import NOISE, Components
from gminer.measures.hard.coverer import Coverer
from gminer.measures.hard.pursuit import MOST_IMAGES, Steps, listing, promising, pursue, relaxation
from gminer.measures.hard.reductions import reduce
from gminer.measures.master import Batch
from gminer.measures.overlap.images import Images, PricingPass
from gminer.work import Meter

JUST_OVER = 1e-3
ROUNDS = 30


def minimum_set_cover(matcher: Matcher, notion: Notion, goal: Goal) -> Iterator[Bounds]:
    return pursue(matcher, notion, goal, _cheap, _dear)


def _cheap(images: Images, goal: Goal) -> Steps:
    enough = Goal(math.ceil(goal.needed) - 1 + JUST_OVER, "decide")
    with closing(relaxation(images, enough)) as steps:
        for relaxed in steps:
            yield Bounds(math.ceil(relaxed.lower - NOISE), whole_cover(relaxed, goal))


def whole_cover(relaxed: Bounds, goal: Goal) -> float:
    """The size of the cover that takes every resource with a price, if that may settle a goal."""
    if relaxed.cover is None or relaxed.upper >= goal.needed:
        return math.inf if relaxed.upper else 0
    return int(np.count_nonzero(relaxed.cover()))


def _dear(images: Images) -> Steps:
    held, is_all = listing(images)
    if not is_all:
        held, relaxed = promising(images, held)
        yield Bounds(math.ceil(relaxed.lower - NOISE), math.inf)
        yield from covers_from_some(images, held)
        return
    n_free = int(np.count_nonzero(held.is_free))
    for lower, cover in fewest_resources(held.columns, images.meter):
        yield Bounds(lower, len(cover) + n_free)


def fewest_resources(
    columns: Columns, meter: Meter, searching: bool = True
) -> Iterator[tuple[float, np.ndarray]]:
    """Yield ever closer lower bounds and covers. An empty column counts 1 in the bound alone."""
    reduced = reduce(columns, meter)
    if not reduced.core.n_columns:
        yield len(reduced.alone), reduced.their_resources
        return
    coverer = Coverer(Components(reduced.core, meter))
    for _ in chain(coverer.improve(), coverer.search() if searching else ()):
        cover = np.concatenate((reduced.their_resources, reduced.resources[coverer.is_chosen]))
        yield len(reduced.alone) + coverer.lower.sum(), cover


def covers_from_some(images: Images, held: Batch) -> Steps:
    """Cover the images that are held, add some that the cover misses, and do so again."""
    for _ in range(ROUNDS):
        *_, (lower, cover) = fewest_resources(held.columns, images.meter, searching=False)
        yield Bounds(lower, math.inf)
        prices = np.zeros(images.resources.n_resources)
        prices[cover] = 1
        missed = PricingPass.for_disjoint(prices)
        while True:  # each listing has fewer edges to follow, until one runs to its end
            before = missed.n_cheap
            matcher = images.affordable(missed.prices, 1)
            missed.price(images.batches([matcher.pack()], once_each=False))
            if missed.n_cheap == before:
                break
        missed.n_free = 0
        missed.price(images.batches(matcher.passes()))
        yield Bounds(lower, int(np.count_nonzero(missed.prices)) + missed.n_free)
        if not missed.n_cheap or len(held.rows) > 2 * max(matcher.tau, MOST_IMAGES):
            return
        held = images.joined([held, *missed.kept])
