"""The matcher's short cut: a batch's patterns that have few images are listed all at once."""

import math
from collections import deque
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from gminer import costs
from gminer.clock import clock
from gminer.matching.kernels.extension import Packed
from gminer.matching.lists import Lists
from gminer.measures.bounds import Goal
from gminer.measures.lists import glance, solve_briefly, takes_lists
from gminer.mining.heritage import Heritage
from gminer.mining.tasks import Cost
from gminer.patterns.kernels.additions import FAR, NEW, Patterns
from gminer.work import Meter

LISTS_OF_A_CALL, ROWS_OF_A_CALL = 4096, 1 << 17


class Listed(NamedTuple):
    """Some patterns' images, and the bounds that a glance at them gives."""

    lists: Lists
    lower: np.ndarray
    upper: np.ndarray
    cost: Cost


class _Call(NamedTuple):
    links: np.ndarray
    bases: list[Packed]  # the list of each link's parent


def list_images(batch: Patterns, heritage: Heritage, goal: Goal) -> Iterator[Listed]:
    """Yield the lists of the patterns that have a listed parent and few images."""
    few, enough = heritage.few, goal.needed if goal.precision == "decide" else math.inf
    lister, executor, k = heritage.lister, heritage.executor, batch.labels.shape[1]

    def glanced(lists: Lists, looks: int, began: float) -> Listed:
        orbits, options = batch.orbits[lists.chosen, :k], executor.context.options
        bounds = glance(lists, orbits, enough, lister.index, options)
        meter, matching = Meter(), clock.now() - began
        if takes_lists(options):
            bounds = solve_briefly(lists, bounds, goal.needed, lister.index, meter)
        meter.spend(costs.lists(looks, len(orbits), k * int(lists.start[-1])))
        return Listed(lists, *bounds, Cost(meter.steps, matching, meter.solving_seconds))

    def by_kind(batch: Patterns) -> Listed:
        began = clock.now()
        return glanced(lister.by_kind(batch, few), 0, began)

    def extended(call: _Call) -> tuple[Listed, _Call, int]:
        began = clock.now()
        lists, done, looks = lister.extended(batch, keys, *call, few)
        return glanced(lists, looks, began), call, done

    def in_turn(calls: Iterable[_Call]) -> Iterator[Listed]:
        """A call that runs out of room leaves the rest of its links to two further ones."""
        for listed, (links, bases), done in executor.spread(extended, calls):
            yield listed
            # Not when the call is sent: how far ahead that is depends on the number of threads.
            if batch.additions[links[0], FAR] == NEW:
                spare.extend(np.unique(batch.parents[links])[:-1].tolist())
            middle = (done + len(links)) // 2
            halves = slice(done, middle), slice(middle, None)
            yield from in_turn(_Call(links[its], bases[its]) for its in halves if bases[its])

    def calls(links: np.ndarray, lengths: np.ndarray) -> Iterator[_Call]:
        """A smaller parent's list is of no more use once the last of its children has it."""
        smaller = wave.parents.serials[wave.parents.labels[:, -1] == NEW]
        spare.extend(np.setdiff1d(smaller, batch.parents[links]).tolist())
        for share in _shares(batch, links, lengths):
            parents = batch.parents[share]
            yield _Call(share, [heritage.lists[serial] for serial in parents.tolist()])

    if batch.edges.shape[1] < 2:
        listings, many = executor.spread(by_kind, [batch]), np.ones(len(batch.serials), bool)
    else:
        heritage.prepare(batch, heritage.shortest_lists(batch)[1] < 0)
        wave = heritage.wave
        spare = heritage.lists.spare if wave.tried == wave.tries else deque()
        keys, (links, lengths) = lister.keys(batch), heritage.shortest_lists(batch)
        listings = in_turn(calls(links[lengths >= 0], lengths[lengths >= 0]))
        # A leaf more seldom makes the images fewer, so those are not worth trying to list.
        has_leaf = np.minimum.reduceat(batch.additions[:, FAR], batch.first_link[:-1]) == NEW
        many = (lengths >= 0) | has_leaf
    for listed in listings:
        heritage.spend(listed.cost)
        many[listed.lists.chosen] = False
        yield listed
    heritage.have_many.update(batch.serials[many].tolist())


def _shares(batch: Patterns, links: np.ndarray, lengths: np.ndarray) -> list[np.ndarray]:
    """Divide the work evenly. A call has parents of one size, and siblings stay together."""
    order = np.argsort(batch.parents[links], stable=True)
    links, weights = links[order], lengths[order] + ROWS_OF_A_CALL // LISTS_OF_A_CALL
    call = np.cumsum(weights) // ROWS_OF_A_CALL + (batch.additions[links, FAR] != NEW)
    return [part for part in np.split(links, np.flatnonzero(np.diff(call)) + 1) if len(part)]
