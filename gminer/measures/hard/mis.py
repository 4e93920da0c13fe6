"""MIS (thesis, definition 3.9): the most images of which no two overlap."""

import math
from collections.abc import Iterator
from contextlib import closing
from itertools import chain

import numpy as np

from gminer.config.overlap import Notion
from gminer.lp.columns import Columns
from gminer.matching.matcher import Matcher
from gminer.measures.bounds import Bounds, Goal, Packing
from gminer.measures.hard.components import NOISE, Components
from gminer.measures.hard.kernels.greedy import take_disjoint
from gminer.measures.hard.packer import Packer
from gminer.measures.hard.pursuit import Steps, listing, promising, pursue, relaxation
from gminer.measures.hard.reductions import reduce
from gminer.measures.master import Batch
from gminer.measures.overlap.images import Images
from gminer.work import Meter


def maximum_independent_set(matcher: Matcher, notion: Notion, goal: Goal) -> Iterator[Bounds]:
    return pursue(matcher, notion, goal, _cheap, _dear)


def _cheap(images: Images, goal: Goal) -> Steps:
    with closing(relaxation(images, Goal(math.ceil(goal.needed), "decide"))) as steps:
        for relaxed in steps:
            yield rounded(images, relaxed)._replace(upper=np.floor(relaxed.upper + NOISE))


def _dear(images: Images) -> Steps:
    held, is_all = listing(images)
    if is_all:
        yield from _packed(held, images.meter, True)
    else:
        for bounds in from_some(images, held):
            yield bounds._replace(upper=np.floor(bounds.upper + NOISE))


def rounded(images: Images, relaxed: Bounds) -> Bounds:
    """Keep the upper bound of ν*, and for a lower one take its heaviest disjoint images."""
    if relaxed.packing is None:
        return Bounds(0, relaxed.upper)
    rows, weights = relaxed.packing
    n_free = round(relaxed.lower - weights.sum())
    order = np.flatnonzero(weights > 0)
    rows = rows[order[np.argsort(-weights[order], kind="stable")]]
    if (weights[order] < 1).any():
        rows = rows[take_disjoint(images.resources.columns(rows), np.arange(len(rows)))]
    return Bounds(len(rows) + n_free, relaxed.upper, packing=Packing(rows, np.ones(len(rows))))


def from_some(images: Images, first: Batch) -> Steps:
    """Bound anything from MIS to ν*, where there are too many images to hold."""
    held, relaxed = promising(images, first)
    yield rounded(images, relaxed)
    yield from _packed(held, images.meter, False)


def most_disjoint(columns: Columns, meter: Meter) -> Iterator[tuple[np.ndarray, float]]:
    """Yield ever more disjoint columns, each time with a bound on how many there can be."""
    yield take_disjoint(columns, np.arange(columns.n_columns)), columns.n_columns
    reduced = reduce(columns, meter)
    if not reduced.core.n_columns:
        yield take_disjoint(columns, reduced.alone), len(reduced.alone)
        return
    packer = Packer(Components(reduced.core, meter))
    for _ in chain(packer.improve(), packer.search()):
        chosen = np.concatenate((reduced.alone, reduced.columns[packer.is_chosen]))
        yield take_disjoint(columns, chosen), len(reduced.alone) + packer.upper.sum()


def _packed(held: Batch, meter: Meter, is_all: bool) -> Steps:
    for chosen, upper in most_disjoint(held.columns, meter):
        packing = Packing(held.rows[chosen], np.ones(len(chosen)))
        yield Bounds(len(chosen), upper if is_all else math.inf, packing=packing)
