"""What all hard measures share: cheap bounds first, then a search within a stated limit."""

import math
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from itertools import chain

import numpy as np

from gminer.lp.columns import Columns
from gminer.measures.bounds import EXACT, NEAR, Bounds, Goal, Packing
from gminer.measures.effort import BRIEFS_OF_A_VALUE, BRIEFS_OF_A_VERDICT, brief_tightening, briefs
from gminer.measures.hard.components import Components
from gminer.measures.hard.reductions import reduce
from gminer.measures.nu import nu_star
from gminer.measures.overlap.images import Batch, Images
from gminer.measures.overlap.nu import nu_star_of_any_overlap
from gminer.work import Meter

MOST_IMAGES = 200_000  # or τ, if that is more

Steps = Generator[Bounds, None, None]


def pursue(images: Images, goal: Goal, cheap: Steps, dear: Steps) -> Iterator[Bounds]:
    """Yield the closest of any bounds, until the goal or the limit is met.

    The `cheap` steps have no limit. The `dear` ones must not yield inside a limit of their own.
    """
    matcher, best = images.matcher, Bounds(0, math.inf)
    with closing(cheap):
        for bounds in cheap:
            yield (best := _closer(best, bounds))
            if goal.decided(best):
                break
    if not goal.decided(best):
        with matcher.meter.at_most(briefs(matcher, BRIEFS_OF_A_VERDICT)):
            for bounds in dear:
                yield (best := _closer(best, bounds))
                if goal.decided(best):
                    break
    if goal.wants_value(best):
        with goal.tightening(matcher):
            count = matcher.count(matcher.tau + 1)
            yield (best := best._replace(images=count if count <= matcher.tau else None))
        gap = NEAR if goal.precision == "auto" and best.images is None else EXACT
        with brief_tightening(matcher, goal, briefs(matcher, BRIEFS_OF_A_VALUE)):
            while not best.within(gap) and (closer := next(dear, None)):
                yield (best := _closer(best, closer))


def relaxation(images: Images, goal: Goal) -> Steps:
    """The bounds of ν*, which lies between MIS and MSC (Theorem 3.24)."""
    if images.notion.kind == "vertex":
        yield from nu_star(images.matcher, goal)
    else:
        yield from nu_star_of_any_overlap(images, goal)


def listing(images: Images) -> tuple[Batch, bool]:
    """Return the first images, which are spread evenly, and whether they are all."""
    most = max(images.matcher.tau, MOST_IMAGES)
    return images.first(images.matcher.passes(most + 1), most)


def promising(images: Images, first: Batch) -> tuple[Batch, Bounds]:
    """Where the images are too many, return those that matter to ν* too, and its bounds."""
    bounds = Bounds(0, math.inf)
    with images.meter.at_most(images.meter.left // 2):
        for bounds in relaxation(images, Goal(0, "auto")):  # noqa: B007
            pass
    found = [] if bounds.packing is None else images.of_rows(_weighted(bounds.packing))
    # A column that uses nothing would count twice if it were held twice.
    found = (batch.take(np.flatnonzero(~batch.is_free)) for batch in found)
    return images.joined(chain(found, [first])), bounds


def by_components(columns: Columns, meter: Meter, bound: Callable[[Components], Steps]) -> Steps:
    """Reduce the columns, `bound` the core, and add 1 for each column that is left alone."""
    reduced = reduce(columns, meter)
    alone = len(reduced.alone)
    for core in bound(Components(reduced.core, meter)) if len(reduced.columns) else [Bounds(0, 0)]:
        yield Bounds(alone + core.lower, alone + core.upper)


def _weighted(packing: Packing) -> np.ndarray:
    return packing.images[packing.weights > 0]


def _closer(best: Bounds, new: Bounds) -> Bounds:
    packing = new.packing if new.lower > best.lower else best.packing
    return Bounds(max(best.lower, new.lower), min(best.upper, new.upper), best.images, packing)
