"""MCP (thesis, definition 3.10): the fewest cliques that make up the overlap graph.

The users of a resource are a clique, so MIS ≤ MCP ≤ MSC. Where those differ, MCP is the least cover
by all the maximal cliques.
"""

import math
from collections.abc import Iterator
from contextlib import closing
from itertools import chain

import numpy as np

from gminer.lp import incidence
from gminer.lp.columns import Columns
from gminer.measures.bounds import Bounds, Goal
from gminer.measures.hard.cliques import maximal_cliques
from gminer.measures.hard.components import MAX_COMPONENT, Components
from gminer.measures.hard.coverer import Coverer
from gminer.measures.hard.mis import from_some, rounded
from gminer.measures.hard.msc import covers_from_some, fewest_resources, whole_cover
from gminer.measures.hard.packer import Packer
from gminer.measures.hard.pursuit import Steps, by_components, listing, pursue, relaxation
from gminer.measures.hard.reductions import overlap_graph, reduce_graph
from gminer.measures.overlap.images import Images
from gminer.runtime import isolated
from gminer.work import Meter

MOST_CLIQUES = 20_000


def minimum_clique_partition(images: Images, goal: Goal) -> Iterator[Bounds]:
    return pursue(images, goal, _cheap(images, goal), _dear(images))


def _cheap(images: Images, goal: Goal) -> Steps:
    with closing(relaxation(images, Goal(math.ceil(goal.needed), "decide"))) as steps:
        for relaxed in steps:
            yield Bounds(rounded(images, relaxed).lower, whole_cover(relaxed, goal))


def _dear(images: Images) -> Steps:
    held, is_all = listing(images)
    if is_all:
        yield from fewest_cliques(held.columns, images.meter)
        return
    packings, covers = from_some(images, held), covers_from_some(images, held)
    for packing, cover in zip(packings, covers, strict=False):
        yield Bounds(packing.lower, cover.upper)
    yield from (Bounds(packing.lower, math.inf) for packing in packings)
    yield from (Bounds(0, cover.upper) for cover in covers)


def fewest_cliques(columns: Columns, meter: Meter) -> Steps:
    """Yield ever closer bounds on the MCP of the columns' overlap graph."""
    return by_components(columns, meter, _of_components)


def _of_components(parts: Components) -> Steps:
    packer, coverer = Packer(parts), Coverer(parts)
    packings = packer.improve()
    next(packings)
    for _ in chain(coverer.improve(), packings):
        yield Bounds(packer.found.sum(), coverer.found.sum())
    lower, upper = packer.found, coverer.found
    for component, members in parts.smallest_first(lower < upper, MAX_COMPONENT):
        overlaps = overlap_graph(parts.columns.take(members).compact()[0])
        for least, most in _of_graph(overlaps, parts.meter):
            lower[component] = max(lower[component], least)
            upper[component] = min(upper[component], most)
            yield Bounds(lower.sum(), upper.sum())
            if lower[component] == upper[component]:
                break


def _of_graph(overlaps: np.ndarray, meter: Meter) -> Iterator[tuple[float, float]]:
    alone, graphs = reduce_graph(overlaps, meter)
    lower, upper = np.ones(len(graphs)), np.array([len(graph) for graph in graphs])
    yield alone + lower.sum(), alone + upper.sum()
    for at, graph in enumerate(graphs):
        meter.charge(20 * graph.size + 100_000)
        cliques = isolated.call(maximal_cliques, graph, MOST_CLIQUES + 1, meter=meter)
        meter.charge(100 * len(cliques.entries))
        # An image that no listed clique has is an empty column, and is a clique by itself.
        columns = incidence.transposed(cliques)
        n_missed = np.count_nonzero(np.diff(columns.start) == 0)
        for least, cover in fewest_resources(columns, meter):
            lower[at] = least if cliques.n_columns <= MOST_CLIQUES else 1
            upper[at] = len(cover) + n_missed
            yield alone + lower.sum(), alone + upper.sum()
