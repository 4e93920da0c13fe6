"""The ν* stage (thesis, definition 3.19), with proved bounds however many images there are.

The LP of any images is a lower bound. Its duals are prices on the resources, and a pricer then
looks only for images that cost less than 1. It raises prices as it finds them, so a whole pass ends
with a cover of all images, which is an upper bound.
"""

import math
from collections.abc import Iterator

import numpy as np

from gminer.config.overlap import BY_VERTEX, Notion
from gminer.lp.columns import Columns
from gminer.lp.packing import ROUNDING, solutions
from gminer.matching.matcher import Matcher
from gminer.measures.bounds import EXACT, GAP_OF_ALL_IMAGES, NEAR, Bounds, Goal, Packing
from gminer.measures.effort import STEPS_OF_AUTO, tightening
from gminer.measures.gathering import Gathering
from gminer.measures.master import Done, Pricer
from gminer.measures.vertex_pricer import VertexPricer
from gminer.work import UNLIMITED, Meter

# The LP leaves a tenth of the open gap, or at the end a fifth of the wanted one, and pricing less.
SHARE_OF_OPEN_GAP, SHARE_OF_WANTED_GAP, SHARE_OF_PRICING = 0.1, 0.2, 0.5
# Noise in the prices can keep a search from pruning, so a round that gains little sharpens the LP.
SLOW_ROUND, SHARPENING, SHARPEST = 0.9, 0.3, 1e-4


def nu_star(matcher: Matcher, notion: Notion, goal: Goal) -> Iterator[Bounds]:
    if notion is BY_VERTEX:
        return _meet(goal, matcher, VertexPricer(matcher))
    from gminer.measures.overlap.counting import count_images
    from gminer.measures.overlap.images import Images
    from gminer.measures.overlap.stream_pricer import StreamPricer

    images = Images(matcher, notion)
    if images.are_all_free:
        return count_images(matcher, goal)
    return _meet(goal, matcher, StreamPricer(images))


def _meet(goal: Goal, matcher: Matcher, pricer: Pricer) -> Iterator[Bounds]:
    """Yield ever closer bounds, by the cheapest means first, until the goal is met."""
    # A value needs the listing in any case, and a whole list makes the packing needless.
    master, gathering = pricer.master, Gathering(matcher, pricer, goal.precision != "decide")
    yield master.bounds
    yield from gathering.pack_and_list(goal.decided, goal.needed)
    if master.holds_all and goal.precision != "decide" and not goal.decided(master.bounds):
        with tightening(matcher, goal):  # one LP then gives the verdict and the value
            yield from master.solve(GAP_OF_ALL_IMAGES, goal.needed)
    if not goal.decided(master.bounds):
        yield from _tighten(gathering, goal.decided, 0, goal.needed)
    if goal.wants_value(master.bounds):
        with tightening(matcher, goal):
            yield from gathering.pack_and_list(lambda _: False)
            is_listed = master.bounds.images is not None
            gap = NEAR if goal.precision == "auto" and not is_listed else EXACT
            with matcher.meter.at_most(UNLIMITED if is_listed else pricer.steps_of_a_value(goal)):
                yield from _tighten(gathering, lambda bounds: bounds.within(gap), gap)


def nu_of_listed(images: np.ndarray, goal: Goal, meter: Meter) -> Bounds:
    """Meet the goal for a pattern whose images are all at hand, as rows of vertex ranks."""
    columns = Columns.of_rows(images, int(images.max(initial=0)) + 1)
    gap = math.inf if goal.precision == "decide" else GAP_OF_ALL_IMAGES
    end = meter.steps + STEPS_OF_AUTO if goal.precision == "auto" else UNLIMITED
    for lower, upper, weights, _ in solutions(columns, gap, meter, None, goal.needed):
        bounds = Bounds(lower, upper, len(images), Packing(images, weights))
        if meter.steps > meter.limit or (meter.steps > end and goal.decided(bounds)):
            break
    return bounds


def _tighten(
    gathering: Gathering, done: Done, gap: float, threshold: float = 0
) -> Iterator[Bounds]:
    """Solve the LP of all the images if they are held, and else generate columns."""
    pricer, master = gathering.pricer, gathering.pricer.master
    if master.holds_all:
        if not done(master.bounds):
            yield from master.solve(GAP_OF_ALL_IMAGES if gap else math.inf, threshold)
        return
    if master.solution is None:
        enough = math.ceil(threshold) or UNLIMITED
        yield from gathering.pack_on(done, enough)
        yield from pricer.prepare(done, enough)
    sharpness, last_width = 1.0, math.inf
    while not done(master.bounds) and not master.bounds.within(20 * ROUNDING):
        before = master.bounds.lower
        open_gap = min(1 - before / master.bounds.upper, 0.5)
        slack = max(SHARE_OF_OPEN_GAP * open_gap, SHARE_OF_WANTED_GAP * gap)
        yield from master.solve(sharpness * slack)
        width = master.bounds.upper - master.bounds.lower
        if SLOW_ROUND * last_width < width < SHARE_OF_OPEN_GAP * master.bounds.upper:
            sharpness = max(sharpness * SHARPENING, SHARPEST)
        last_width = width
        if master.solution and not done(master.bounds):
            # Dropping columns at any other time could go round in circles.
            has_risen = master.bounds.lower > before * (1 + ROUNDING)
            # A cover is scaled by the limit, so a close one may end the rounds. It prunes less.
            is_close = gap == NEAR and pricer.finds_it_easy
            limit = 1 - SHARE_OF_PRICING * (SHARE_OF_WANTED_GAP * gap if is_close else slack)
            master.hold_more(pricer.price(master.solution.prices, limit, done), has_risen)
            yield master.bounds
