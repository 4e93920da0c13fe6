"""Lovász's ϑ and Schrijver's measure of the overlap graph (thesis, definitions 3.12 and 3.15).

Both lie between MIS and ν*, as ν* is the weight of a fractional cover by cliques. So a semidefinite
program is needed only for the components in which those two differ.
"""

from collections.abc import Iterator
from contextlib import closing

import numpy as np

from gminer.lp.columns import Columns
from gminer.measures.bounds import Bounds, Goal
from gminer.measures.hard.components import MAX_COMPONENT, Components
from gminer.measures.hard.mis import from_some, rounded
from gminer.measures.hard.packer import Packer
from gminer.measures.hard.pursuit import Steps, by_components, listing, pursue, relaxation
from gminer.measures.hard.reductions import overlap_graph, reduce_graph
from gminer.measures.hard.semidefinite import iterate
from gminer.measures.overlap.images import Images
from gminer.runtime import isolated
from gminer.work import Meter

MAX_ORDER = 300  # of a semidefinite program
ITERATIONS = 100, 200, 400, 800, 1600, 3200, 6400, 12800
CLOSED = 2e-7


def lovasz_theta(images: Images, goal: Goal) -> Iterator[Bounds]:
    return pursue(images, goal, _cheap(images, goal), _dear(images, schrijver=False))


def schrijver_theta(images: Images, goal: Goal) -> Iterator[Bounds]:
    return pursue(images, goal, _cheap(images, goal), _dear(images, schrijver=True))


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
    for component, members in parts.smallest_first(upper > lower * (1 + CLOSED), MAX_COMPONENT):
        overlaps = overlap_graph(parts.columns.take(members).compact()[0])
        for least, most in _of_reduced_graph(overlaps, schrijver, parts.meter):
            lower[component] = max(lower[component], least)
            upper[component] = min(upper[component], most)
            yield Bounds(lower.sum(), upper.sum())
            if upper[component] <= lower[component] * (1 + CLOSED):
                break


def theta_of_graph(
    overlaps: np.ndarray, schrijver: bool, meter: Meter
) -> Iterator[tuple[float, float]]:
    """Yield ever closer bounds from SCS, for the graph as it is."""
    n, last = len(overlaps), None
    lower, upper = 1.0, float(n)
    steps_of_an_iteration = n**3 // 16 + 20 * n**2 + 2000
    for iterations in ITERATIONS:
        meter.charge(500_000 + iterations * steps_of_an_iteration)
        last = isolated.call(iterate, overlaps, schrijver, iterations, last, meter=meter)
        lower, upper = max(lower, last.lower), min(upper, last.upper)
        yield lower, upper
        if upper <= lower * (1 + CLOSED):
            return


def _of_reduced_graph(
    overlaps: np.ndarray, schrijver: bool, meter: Meter
) -> Iterator[tuple[float, float]]:
    alone, graphs = reduce_graph(overlaps, meter)
    lower, upper = np.ones(len(graphs)), np.array([len(graph) for graph in graphs], float)
    yield alone + lower.sum(), alone + upper.sum()
    for at, graph in enumerate(graphs):
        if len(graph) <= MAX_ORDER:
            for lower[at], upper[at] in theta_of_graph(graph, schrijver, meter):
                yield alone + lower.sum(), alone + upper.sum()
