"""Vertex extension of whole lists: a child's images, from those of one parent, with no search.

Each image of the child less an edge is an image of the parent, which is listed once. So a child
comes up once for each of its edges that is like the added one, and is taken for the highest.
"""

from typing import NamedTuple

import numpy as np

from gminer.compiled import inner, kernel, signed, unsigned
from gminer.matching.kernels.adjacency import Adjacency, arcs_of, bisect
from gminer.patterns.kernels.additions import FAR, NEAR, NEW, Patterns
from gminer.vectors import SPARE_ROWS, copy_items, has_item

TOO_MANY = -1
WAY_BITS = 16  # a try is two numbers: a row of the parent above a way to extend it, and an arc
TRIES_AT_ONCE, TRIES_OF_A_QUEUE = 4, 256
HEAD_START = 16  # a list is given up once it grows twice as fast as it may, from 1/16 of its room
# A way to extend a parent has NEAR and FAR like an addition. From MOVES on, it has a pair for each
# role that is another in the parent: the role, and its place there.
KEY, ADDED, NEW_ROLE, END_OF_MOVES, MOVES = range(2, 7)


class Packed(NamedTuple):
    """Images in few bytes: their vertices have ranks so near each other that the low bits do.

    Those that are extended or gathered have SPARE_ROWS at their end.
    """

    first: np.ndarray  # (images,) int32: the rank of one vertex of each
    low: np.ndarray  # (images, k) unsigned: the low bits of each rank


@inner
def rank_at(images: Packed, row: int, role: int) -> int:
    near, low = images.first[unsigned(row)], images.low[unsigned(row), unsigned(role)]
    half = 1 << 8 * images.low.itemsize - 1
    return near - half + (signed(low) - near + half & 2 * half - 1)


@kernel
def unpack(images: Packed, ranks: np.ndarray) -> None:
    for row in range(len(ranks)):
        for role in range(ranks.shape[1]):
            ranks[row, role] = rank_at(images, row, role)


@kernel
def gather(images: Packed, begins: np.ndarray, start: np.ndarray, into: Packed) -> None:
    """Copy lists, so that the one which is at `begins[i]` comes to `start[i]`."""
    k = images.low.shape[1]
    for at in range(len(begins)):
        count = start[at + 1] - start[at]
        copy_items(images.low, begins[at] * k, count * k, into.low, start[at] * k)
        copy_items(images.first, begins[at], count, into.first, start[at])


class Order(NamedTuple):
    """Which children to list, and from what."""

    children: np.ndarray  # (c,) their places in the batch
    links: np.ndarray  # (c,) for each, the link to the parent that is extended
    rows: np.ndarray  # (c, 2) the range of that parent's images
    keys: np.ndarray  # (links,) the key of the arc that each link of the batch adds
    directed: bool
    few: int  # the most images of a child


class Child(NamedTuple):
    edges: np.ndarray
    ways: np.ndarray  # a row for each place at which the parent can be extended to it
    rivals: np.ndarray  # its edges that are like the added one


@kernel
def extend(
    adjacency: Adjacency,
    batch: Patterns,
    order: Order,
    parents: Packed,
    counts: np.ndarray,
    images: Packed,
) -> tuple[int, int]:
    """List children one after another while there is room. Return how many, and the looks."""
    k, m = batch.labels.shape[1], batch.edges.shape[1]
    most_ways = 1
    for child in order.children:
        most_ways = max(most_ways, batch.first_link[child + 1] - batch.first_link[child])
    ways, rivals = np.empty((most_ways, MOVES + 2 * k), np.int64), np.empty(m, np.int64)
    tries = np.empty((TRIES_OF_A_QUEUE, 2), np.int64)
    filled = looks = 0
    for at, child in enumerate(order.children):
        if filled + order.few + SPARE_ROWS >= len(images.first):
            return at, looks
        orbit = batch.orbits[child]
        like = orbit[k + batch.added[order.links[at]]]
        n_ways = n_rivals = 0
        for link in range(batch.first_link[child], batch.first_link[child + 1]):
            if orbit[k + batch.added[link]] == like:
                _describe(batch, link, order.keys[link], ways[n_ways])
                n_ways += 1
        for edge in range(m):
            rivals[n_rivals] = edge
            n_rivals += orbit[k + edge] == like
        free = Packed(images.first[filled:], images.low[filled:])
        its = Child(batch.edges[child], ways[:n_ways], rivals[:n_rivals])
        counts[at], taken = _extend(adjacency, order, at, parents, its, tries, free)
        filled += max(counts[at], 0)
        looks += taken
    return len(order.children), looks


@kernel
def pack_by_extension(
    adjacency: Adjacency,
    batch: Patterns,
    order: Order,
    parents: Packed,
    taken: np.ndarray,
    lacking: np.ndarray,
) -> int:
    """Lower each child's `lacking` by one for each disjoint image that a greedy pass finds.

    It is far cheaper than a list, as it skips a parent's image that is not free, and ends at 0.
    `taken` has a 0 for each vertex. Return the looks.
    """
    way, looks = np.empty(MOVES + 2 * batch.labels.shape[1], np.int64), 0
    for at, link in enumerate(order.links):
        _describe(batch, link, order.keys[link], way)
        looks += _pack(adjacency, order, at, parents, way, taken, lacking)
    return looks


@inner
def _pack(
    adjacency: Adjacency,
    order: Order,
    at: int,
    parents: Packed,
    way: np.ndarray,
    taken: np.ndarray,
    lacking: np.ndarray,
) -> int:
    width, mark, row, looks = parents.low.shape[1], at + 1, order.rows[at, 0], 0
    while row < order.rows[at, 1] and lacking[at] > 0:
        clashes = 0
        for role in range(width):
            clashes += taken[unsigned(rank_at(parents, row, role))] == mark
        begin, end = (0, 0) if clashes else _arcs_to_try(adjacency, parents, row, way)
        for arc in range(begin, end):
            vertex, looks = signed(adjacency.neighbours[unsigned(arc)]), looks + 1
            is_new = taken[vertex] != mark and not has_item(parents.low, row * width, width, vertex)
            if is_new or way[FAR] != NEW:
                for role in range(width):
                    taken[unsigned(rank_at(parents, row, role))] = mark
                taken[vertex], lacking[at] = mark, lacking[at] - 1
                break
        row, looks = row + 1, looks + 1
    return looks


@inner
def _describe(batch: Patterns, link: int, key: int, way: np.ndarray) -> None:
    """A child is numbered like the parent that is first among its links, so little has to move."""
    way[NEAR], way[FAR] = batch.additions[link, NEAR], batch.additions[link, FAR]
    way[KEY], way[ADDED], way[END_OF_MOVES] = key, batch.added[link], MOVES
    for role in range(batch.places.shape[1]):
        place = batch.places[link, role]
        if place == NEW:
            way[NEW_ROLE] = role
        elif place != role:
            way[way[END_OF_MOVES]], way[way[END_OF_MOVES] + 1] = role, place
            way[END_OF_MOVES] += 2


@inner
def _extend(
    adjacency: Adjacency,
    order: Order,
    at: int,
    parents: Packed,
    child: Child,
    tries: np.ndarray,
    images: Packed,
) -> tuple[int, int]:
    """Tries are queued, sifted and made by the hundred, in loops with no branch to mispredict."""
    top, bottom = order.rows[at, 0], order.rows[at, 1]
    row, way, begin, end = top - 1, len(child.ways) - 1, signed(0), signed(0)
    count = looks = 0
    while row < bottom:
        queued = 0
        while queued < len(tries) - TRIES_AT_ONCE:
            if begin == end:
                is_last = way + 1 == len(child.ways)
                row, way = row + is_last, 0 if is_last else way + 1
                if row == bottom:
                    break
                begin, end = _arcs_to_try(adjacency, parents, row, child.ways[unsigned(way)])
                looks += 1
            for ahead in range(TRIES_AT_ONCE):  # more than there are, mostly
                its = tries[unsigned(queued + ahead)]
                its[0], its[1] = row << WAY_BITS | way, begin + ahead
            taken = min(end - begin, TRIES_AT_ONCE)
            queued, begin = queued + taken, begin + taken
        looks += queued
        if child.ways[0, FAR] == NEW:
            queued = _keep_new_vertices(adjacency, parents, tries[:queued])
        count = _make(parents, child, tries[:queued], images, count, order)
        ahead_of_time = (count - order.few // HEAD_START) * (bottom - top)
        if count > order.few or ahead_of_time > 2 * order.few * (row + 1 - top):
            return TOO_MANY, looks
    return count, looks


@inner
def _arcs_to_try(
    adjacency: Adjacency, parents: Packed, row: int, way: np.ndarray
) -> tuple[int, int]:
    begin, end = arcs_of(adjacency, rank_at(parents, row, way[NEAR]), way[KEY])
    if way[FAR] != NEW and begin < end:
        wanted = rank_at(parents, row, way[FAR])
        begin = bisect(adjacency.neighbours, begin, end, wanted)
        end = begin + (begin < end and adjacency.neighbours[unsigned(begin)] == wanted)
    return begin, end


@inner
def _keep_new_vertices(adjacency: Adjacency, parents: Packed, tries: np.ndarray) -> int:
    """Keep the tries whose arc leads out of the image, with its vertex in place of the arc."""
    width, kept = parents.low.shape[1], 0
    for at in range(len(tries)):
        source, vertex = tries[at, 0], signed(adjacency.neighbours[unsigned(tries[at, 1])])
        tries[unsigned(kept), 0], tries[unsigned(kept), 1] = source, vertex
        kept += not has_item(parents.low, (source >> WAY_BITS) * width, width, vertex)
    return kept


@inner
def _make(
    parents: Packed,
    child: Child,
    tries: np.ndarray,
    images: Packed,
    count: int,
    order: Order,
) -> int:
    """Write each try after the `count` images so far, and count it unless a rival gives it."""
    k, width = images.low.shape[1], parents.low.shape[1]
    for at in range(len(tries)):
        row, way = (
            tries[at, 0] >> WAY_BITS,
            child.ways[unsigned(tries[at, 0] & (1 << WAY_BITS) - 1)],
        )
        copy_items(parents.low, row * width, width, images.low, count * k)
        images.first[unsigned(count)] = parents.first[unsigned(row)]
        for move in range(MOVES, way[END_OF_MOVES], 2):
            role, place = unsigned(way[unsigned(move)]), unsigned(way[unsigned(move + 1)])
            images.low[unsigned(count), role] = parents.low[unsigned(row), place]
        if width < k:
            images.low[unsigned(count), unsigned(way[NEW_ROLE])] = tries[at, 1]
        count += len(child.rivals) == 1 or _is_highest(images, count, child, way[ADDED], order)
        if count > order.few:
            break
    return count


@inner
def _is_highest(images: Packed, row: int, child: Child, added: int, order: Order) -> bool:
    highest, own, edges = 0, 0, child.edges
    for edge in child.rivals:
        tail = signed(images.low[unsigned(row), unsigned(edges[unsigned(edge), 0])])
        head = signed(images.low[unsigned(row), unsigned(edges[unsigned(edge), 1])])
        pair = tail << 31 | head if order.directed or tail > head else head << 31 | tail
        highest, own = max(highest, pair), pair if edge == added else own
    return own == highest
