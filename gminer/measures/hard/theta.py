"""Lovász's ϑ and Schrijver's measure of the overlap graph (thesis, definitions 3.12 and 3.15).

Both lie between MIS and ν*, as ν* is the weight of a fractional cover by cliques. So a semidefinite
program is needed only for the components in which those two differ.
"""

from collections.abc import Iterator
from contextlib import closing
from functools import partial

import numpy as np

from gminer import costs
from gminer.config.overlap import Notion
from gminer.lp.columns import Columns
from gminer.matching.matcher import Matcher
from gminer.measures.bounds import Bounds, Goal
from gminer.measures.hard.components import Components
from gminer.measures.hard.mis import from_some, rounded
from gminer.measures.hard.packer import Packer
from gminer.measures.hard.pursuit import (
    CLOSED,
    Steps,
    by_components,
    by_overlap_graphs,
    listing,
    pursue,
    relaxation,
)
from gminer.measures.hard.semidefinite import iterate
from gminer.measures.overlap.images import Images
from gminer.runtime import isolated
from gminer.work import Meter

MAX_ORDER = 300  # of a semidefinite program
ITERATIONS = 100, 200, 400, 800, 1600, 3200, 6400, 12800


def lovasz_theta(matcher: Matcher, notion: Notion, goal: Goal) -> Iterator[Bounds]:
    return pursue(matcher, notion, goal, _cheap, partial(_dear, schrijver=False))


def schrijver_theta(matcher: Matcher, notion: Notion, goal: Goal) -> Iterator[Bounds]:
    return pursue(matcher, notion, goal, _cheap, partial(_dear, schrijver=True))


def _cheap(images: Images, goal: Goal) -> Steps:
    with closing(relaxation(images, goal._replace(precision="decide"))) as steps:
        yield from (rounded(images, relaxed)._replace(packing=None) for relaxed in steps)


def _dear(images: Images, schrijver: bool) -> Steps:
    held, is_all = listing(images)
    if is_all:
        yield from theta_of_columns(held.columns, schrijver, images.meter)
    else:
        yield from (bounds._replace(packing=None) for bounds in from_some(images, held))


def theta_of_columns(columns: Columns, schrijver: bool, meter: Meter) -> Steps:
    """Yield ever closer bounds on the measure of the columns' overlap graph."""
    return by_components(columns, meter, lambda parts: _of_components(parts, schrijver))


def _of_components(parts: Components, schrijver: bool) -> Steps:
    packer = Packer(parts)
    for _ in packer.improve():
        yield Bounds(packer.found.sum(), parts.relaxed.upper)
    parts.refine()
    lower, upper = packer.found, parts.by_resource(parts.relaxed.prices)
    yield Bounds(lower.sum(), upper.sum())
    yield from by_overlap_graphs(parts, lower, upper, partial(_of_graph, schrijver))


def _of_graph(schrijver: bool, overlaps: np.ndarray, meter: Meter) -> Iterator[tuple[float, float]]:
    """Yield ever closer bounds from SCS, for the graph as it is."""
    n, last = len(overlaps), None
    lower, upper = 1.0, float(n)
    for iterations in ITERATIONS if n <= MAX_ORDER else ():
        meter.charge(costs.semidefinite(n, iterations))
        last = isolated.call(iterate, overlaps, schrijver, iterations, last, meter=meter)
        lower, upper = max(lower, last.lower), min(upper, last.upper)
        yield lower, upper
        if upper <= lower * (1 + CLOSED):
            return
