"""The matcher's short cut: a batch's patterns that have few images are listed all at once."""

import math
from collections.abc import Iterable, Iterator
from itertools import zip_longest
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

    def by_kind(batch: Patterns) -> Glanced:
        began = clock.now()
        return glance(heritage.lister.by_kind(batch, heritage.few), batch.serials[:0], 0, began)

    if batch.edges.shape[1] < 2:
        listings = heritage.executor.spread(by_kind, [batch])
        many = np.ones(len(batch.serials), bool)
    else:
        extension = _Extension(batch, heritage, glance)
        listings = extension.in_turn(extension.calls())
        # A leaf more seldom makes the images fewer, so those are not worth trying to list.
        has_leaf = np.minimum.reduceat(batch.additions[:, FAR], batch.first_link[:-1]) == NEW
        many = has_leaf | (extension.places[:, BLOCK] != NOT_LISTED)
    for listed in listings:
        heritage.spend(listed.cost)
        heritage.lists.add(heritage.wave.size, listed.of_parents)
        many[listed.chosen] = False
        yield listed
    heritage.have_many.update(batch.serials[many].tolist())


class _Extension:
    """Each pattern of a batch extends the shortest list that any of its parents has."""

    def __init__(self, batch: Patterns, heritage: Heritage, glance: Glance) -> None:
        self.batch, self.heritage, self.glance = batch, heritage, glance
        self.links, self.places = heritage.shortest_lists(batch)
        if (lacking := self.places[:, BLOCK] == NOT_LISTED).any():
            heritage.prepare(batch, lacking)
            self.links, self.places = heritage.shortest_lists(batch)
        if (self.places[:, BLOCK] != NOT_LISTED).any():
            self.arcs, self.keys = heritage.lister.arcs(batch)

    def calls(self) -> Iterator[_Call]:
        """A smaller parent's list is of no more use once the last of its children has it."""
        wave, shelf, shares = self.heritage.wave, self.heritage.lists, _shares(self.places)
        is_last_batch = wave.tried == wave.tries
        smaller = shelf.smaller_than((wave.n_vertices - 1, wave.n_edges)) if is_last_batch else []
        numbers = [self.places.item(share[0], BLOCK) for share in shares]
        shelf.spare.extend(sorted(set(smaller) - set(numbers)))
        for share, number, next_number in zip_longest(shares, numbers, numbers[1:]):
            uses_it_up = number != next_number and number in smaller
            yield _Call(share, shelf[number], [number] * uses_it_up)

    def in_turn(self, calls: Iterable[_Call]) -> Iterator[Glanced]:
        """A call that runs out of room leaves the rest of its children to two further ones."""
        for listed, call, left in self.heritage.executor.spread(self._run, calls, CALLS_AHEAD):
            yield listed
            halves = np.array_split(left, 2)
            yield from self.in_turn(_Call(half, call.block, []) for half in halves if len(half))
            # Not when the call is sent: how far ahead that is depends on the number of threads.
            self.heritage.lists.spare.extend(call.uses_up)

    def _run(self, call: _Call) -> tuple[Glanced, _Call, np.ndarray]:
        """Return the children that are left, too."""
        began, children, lister = clock.now(), call.children, self.heritage.lister
        parents, packed, looks = call.block.images, children[:0], 0
        if len(hopeful := children[self.glance.needs_only_a_packing[children]]):
            order, enough = self._order(hopeful), math.ceil(self.glance.needed)
            flags, looks = lister.packs(self.batch, self.arcs, order, parents, enough)
            packed = hopeful[flags]
            children = children[~np.isin(children, packed)]
        lists, done, more = lister.extended(self.batch, self.arcs, self._order(children), parents)
        return self.glance(lists, packed, looks + more, began), call, children[done:]

    def _order(self, children: np.ndarray) -> Order:
        rows, heritage = np.ascontiguousarray(self.places[children, BEGIN:]), self.heritage
        directed = heritage.index.graph.directed
        return Order(children, self.links[children], rows, self.keys, directed, heritage.few)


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
