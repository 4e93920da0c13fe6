"""What all hard measures share: cheap bounds first, then a search within a stated limit."""

import math
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from itertools import chain

import numpy as np

from gminer.config.overlap import Notion
from gminer.lp.columns import Columns
from gminer.matching.matcher import Matcher
from gminer.measures import effort
from gminer.measures.bounds import EXACT, NEAR, Bounds, Goal, Packing
from gminer.measures.hard.components import MAX_COMPONENT, Components
from gminer.measures.hard.reductions import overlap_graph, reduce, reduce_graph
from gminer.measures.master import Batch
from gminer.measures.nu import nu_star
from gminer.measures.overlap.counting import count_images
from gminer.measures.overlap.images import Images
from gminer.work import Meter

MOST_IMAGES = 200_000  # or τ, if that is more
CLOSED = 2e-7  # bounds this close, relatively, are not worked on

Steps = Generator[Bounds, None, None]
OfGraph = Callable[[np.ndarray, Meter], Iterator[tuple[float, float]]]  # of an overlap matrix


def pursue(
    matcher: Matcher,
    notion: Notion,
    goal: Goal,
    cheap_steps: Callable[[Images, Goal], Steps],
    dear_steps: Callable[[Images], Steps],
) -> Iterator[Bounds]:
    """Yield the closest of any bounds, until the goal or the limit is met.

    The cheap steps have no limit. The dear ones must not yield inside a limit of their own.
    """
    images, best = Images(matcher, notion), Bounds(0, math.inf)
    if images.are_all_free:
        yield from count_images(matcher, goal)
        return
    cheap, dear = cheap_steps(images, goal), dear_steps(images)
    with closing(cheap):
        for bounds in cheap:
            yield (best := _closer(best, bounds))
            if goal.decided(best):
                break
    if not goal.decided(best):
        with matcher.meter.at_most(effort.steps_of_a_hard_verdict(matcher)):
            for bounds in dear:
                yield (best := _closer(best, bounds))
                if goal.decided(best):
                    break
    if goal.wants_value(best):
        with effort.tightening(matcher, goal):
            yield (best := effort.with_count(best, matcher))
        gap = NEAR if goal.precision == "auto" and best.images is None else EXACT
        with matcher.meter.at_most(effort.steps_of_a_hard_value(matcher, goal)):
            while not best.within(gap) and (closer := next(dear, None)):
                yield (best := _closer(best, closer))


def relaxation(images: Images, goal: Goal) -> Steps:
    """The bounds of ν*, which lies between MIS and MSC (Theorem 3.24)."""
    yield from nu_star(images.matcher, images.notion, goal)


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


def by_overlap_graphs(
    parts: Components,
    lower: np.ndarray,
    upper: np.ndarray,
    bound: OfGraph,
) -> Steps:
    """Close the bounds of each open component, by those of the pieces of its reduced graph."""
    for component, members in parts.smallest_first(upper > lower * (1 + CLOSED), MAX_COMPONENT):
        overlaps = overlap_graph(parts.columns.take(members).compact()[0])
        for least, most in _by_pieces(overlaps, parts.meter, bound):
            lower[component] = max(lower[component], least)
            upper[component] = min(upper[component], most)
            yield Bounds(lower.sum(), upper.sum())
            if upper[component] <= lower[component] * (1 + CLOSED):
                break


def _by_pieces(
    overlaps: np.ndarray,
    meter: Meter,
    bound: OfGraph,
) -> Iterator[tuple[float, float]]:
    alone, graphs = reduce_graph(overlaps, meter)
    lower, upper = np.ones(len(graphs)), np.array([len(graph) for graph in graphs], float)
    yield alone + lower.sum(), alone + upper.sum()
    for at, graph in enumerate(graphs):
        for lower[at], upper[at] in bound(graph, meter):
            yield alone + lower.sum(), alone + upper.sum()


def _weighted(packing: Packing) -> np.ndarray:
    return packing.images[packing.weights > 0]


def _closer(best: Bounds, new: Bounds) -> Bounds:
    packing = new.packing if new.lower > best.lower else best.packing
    lower, upper = max(best.lower, new.lower), min(best.upper, new.upper)
    return best._replace(lower=lower, upper=upper, packing=packing)
