"""MCP (thesis, definition 3.10): the fewest cliques that make up the overlap graph.

The users of a resource are a clique, so MIS ≤ MCP ≤ MSC. Where those differ, MCP is the least cover
by all the maximal cliques.
"""

import math
from collections.abc import Iterator
from contextlib import closing
from itertools import chain

import numpy as np

from gminer import costs
from gminer.config.overlap import Notion
from gminer.lp import incidence
from gminer.lp.columns import Columns
from gminer.matching.matcher import Matcher
from gminer.measures.bounds import Bounds, Goal
from gminer.measures.hard.cliques import maximal_cliques
from gminer.measures.hard.components import Components
from gminer.measures.hard.coverer import Coverer
from gminer.measures.hard.mis import from_some, rounded
from gminer.measures.hard.msc import covers_from_some, fewest_resources, whole_cover
from gminer.measures.hard.packer import Packer
from gminer.measures.hard.pursuit import (
    Steps,
    by_components,
    by_overlap_graphs,
    listing,
    pursue,
    relaxation,
)
from gminer.measures.overlap.images import Images
from gminer.runtime import isolated
from gminer.work import Meter

MOST_CLIQUES = 20_000


def minimum_clique_partition(matcher: Matcher, notion: Notion, goal: Goal) -> Iterator[Bounds]:
    return pursue(matcher, notion, goal, _cheap, _dear)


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
    yield from by_overlap_graphs(parts, packer.found, coverer.found, _of_graph)


def _of_graph(overlaps: np.ndarray, meter: Meter) -> Iterator[tuple[float, float]]:
    meter.charge(costs.clique_search(overlaps.size))
    cliques = isolated.call(maximal_cliques, overlaps, MOST_CLIQUES + 1, meter=meter)
    meter.charge(costs.cliques(len(cliques.entries)))
    # An image that no listed clique has is an empty column, and is a clique by itself.
    columns = incidence.transposed(cliques)
    n_missed = int(np.count_nonzero(np.diff(columns.start) == 0))
    for least, cover in fewest_resources(columns, meter):
        yield least if cliques.n_columns <= MOST_CLIQUES else 1, len(cover) + n_missed
