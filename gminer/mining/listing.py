"""The matcher's short cut: a batch's patterns that have few images are listed all at once."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from gminer.clock import clock
from gminer.matching.kernels.extension import Order
from gminer.matching.lists import Lists
from gminer.mining.glance import Glance, Glanced
from gminer.mining.heritage import Heritage
from gminer.mining.shelves import BEGIN, BLOCK, END, NOT_LISTED
from gminer.patterns.kernels.additions import FAR, NEW, Patterns

LISTS_OF_A_CALL, ROWS_OF_A_CALL = 4096, 1 << 17
CALLS_AHEAD = 6  # so that the threads have work while the main one makes rows


class _Call(NamedTuple):
    children: np.ndarray  # places in the batch
    block: Lists  # which holds the lists of their parents
    uses_up: list[int]  # the number of that block, if no later call or wave needs it


def list_images(batch: Patterns, heritage: Heritage, glance: Glance) -> Iterator[Glanced]:
    """List the patterns that have a listed parent and few images, and glance at the lists.

    One thread does both while the images are in its cache, and only what is still needed is held.
    """
    lister, executor, few = heritage.lister, heritage.executor, heritage.few
    k = batch.labels.shape[1]

    def by_kind(batch: Patterns) -> Glanced:
        began = clock.now()
        return glance(lister.by_kind(batch, few), 0, began)

    def extended(call: _Call) -> tuple[Glanced, _Call, int]:
        began, children = clock.now(), call.children
        rows = np.ascontiguousarray(places[children, BEGIN:])
        order = Order(children, links[children], rows, keys, lister.graph.directed, few)
        lists, done, looks = lister.extended(batch, arcs, order, call.block.images)
        return glance(lists, looks, began), call, done

    def in_turn(calls: Iterable[_Call]) -> Iterator[Glanced]:
        """A call that runs out of room leaves the rest of its children to two further ones."""
        for listed, (children, block, uses_up), done in executor.spread(
            extended, calls, CALLS_AHEAD
        ):
            yield listed
            halves = np.array_split(children[done:], 2)
            yield from in_turn(_Call(half, block, []) for half in halves if len(half))
            # Not when the call is sent: how far ahead that is depends on the number of threads.
            heritage.lists.spare.extend(uses_up)

    def calls() -> Iterator[_Call]:
        """A smaller parent's list is of no more use once the last of its children has it."""
        wave, shares = heritage.wave, _shares(places)
        is_whole = wave.tried == wave.tries
        smaller = heritage.lists.smaller_than((k - 1, wave.n_edges)) if is_whole else []
        numbers = [places.item(share[0], BLOCK) for share in shares]
        heritage.lists.spare.extend(sorted(set(smaller) - set(numbers)))
        for share, number, next_number in zip(shares, numbers, [*numbers[1:], None], strict=False):
            is_last = number != next_number and number in smaller
            yield _Call(share, heritage.lists[number], [number] * is_last)

    if batch.edges.shape[1] < 2:
        listings, many = executor.spread(by_kind, [batch]), np.ones(len(batch.serials), bool)
    else:
        links, places = heritage.shortest_lists(batch)
        if (lacking := places[:, BLOCK] == NOT_LISTED).any():
            heritage.prepare(batch, lacking)
            links, places = heritage.shortest_lists(batch)
        if (has_list := places[:, BLOCK] != NOT_LISTED).any():
            arcs, keys = lister.arcs(batch)
        listings = in_turn(calls())
        # A leaf more seldom makes the images fewer, so those are not worth trying to list.
        has_leaf = np.minimum.reduceat(batch.additions[:, FAR], batch.first_link[:-1]) == NEW
        many = has_list | has_leaf
    for listed in listings:
        heritage.spend(listed.cost)
        heritage.lists.add(heritage.wave.size, listed.of_parents)
        many[listed.chosen] = False
        yield listed
    heritage.have_many.update(batch.serials[many].tolist())


def _shares(places: np.ndarray) -> list[np.ndarray]:
    """Divide the children evenly. A call has parents of one block, and siblings stay together."""
    children = np.flatnonzero(places[:, BLOCK] != NOT_LISTED)
    children = children[np.lexsort((places[children, BEGIN], places[children, BLOCK]))]
    weights = places[:, END] - places[:, BEGIN] + ROWS_OF_A_CALL // LISTS_OF_A_CALL
    shares = []
    for its in np.split(children, np.flatnonzero(np.diff(places[children, BLOCK])) + 1):
        call = np.cumsum(weights[its]) // ROWS_OF_A_CALL
        shares += np.split(its, np.flatnonzero(np.diff(call)) + 1)
    return [share for share in shares if len(share)]
