"""Vertex extension of whole lists: a child's images, from those of one parent, with no search.

Each image of the child less an edge is an image of the parent, which is listed once. So a child
comes up once for each of its edges that is like the added one, and is taken for the highest.
"""

from typing import NamedTuple

import numpy as np

from gminer.compiled import inner, kernel, signed, unsigned
from gminer.matching.kernels.adjacency import Adjacency, arcs_of, bisect
from gminer.patterns.kernels.additions import FAR, NEAR, NEW, Patterns

TOO_MANY = -1
HEAD_START = 16  # a list is given up once it grows twice as fast as it may, from 1/16 of its room


class Packed(NamedTuple):
    """Images in few bytes: their vertices have ranks so near each other that the low bits do."""

    first: np.ndarray  # (images,) int32: the rank of each one's first vertex
    low: np.ndarray  # (images, k) unsigned: the low bits of each rank


@inner
def rank_at(images: Packed, row: int, role: int) -> int:
    return _rank_near(
        images, images.first[unsigned(row)], images.low[unsigned(row), unsigned(role)]
    )


@inner
def _rank_near(images: Packed, near: int, low: int) -> int:
    half = 1 << 8 * images.low.itemsize - 1
    return near - half + (signed(low) - near + half & 2 * half - 1)


@kernel
def unpack(images: Packed, ranks: np.ndarray) -> None:
    for row in range(len(ranks)):
        for role in range(ranks.shape[1]):
            ranks[row, role] = rank_at(images, row, role)


class Order(NamedTuple):
    """Which children to list, and from what."""

    children: np.ndarray  # (c,) their places in the batch
    links: np.ndarray  # (c,) for each, the link to the parent that is extended
    rows: np.ndarray  # (c, 2) the range of that parent's images
    keys: np.ndarray  # (links,) the key of the arc that each link of the batch adds
    directed: bool
    few: int  # the most images of a child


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
    ways, rivals = np.empty(len(batch.parents) + 1, np.int64), np.empty(m, np.int64)
    filled = looks = 0
    for at, child in enumerate(order.children):
        if filled + order.few >= len(images.first):
            return at, looks
        orbit, chosen = batch.orbits[child], order.links[at]
        like = orbit[k + batch.added[chosen]]
        n_ways = n_rivals = 0
        for link in range(batch.first_link[child], batch.first_link[child + 1]):
            ways[n_ways] = link
            n_ways += orbit[k + batch.added[link]] == like
        for edge in range(m):
            rivals[n_rivals] = edge
            n_rivals += orbit[k + edge] == like
        free = Packed(images.first[filled:], images.low[filled:])
        counts[at], taken = _extend(
            adjacency, batch, order, at, parents, ways[:n_ways], rivals[:n_rivals], free
        )
        filled += max(counts[at], 0)
        looks += taken
    return len(order.children), looks


@inner
def _extend(
    adjacency: Adjacency,
    batch: Patterns,
    order: Order,
    at: int,
    parents: Packed,
    ways: np.ndarray,
    rivals: np.ndarray,
    images: Packed,
) -> tuple[int, int]:
    k, edges = images.low.shape[1], batch.edges[order.children[at]]
    top, bottom = order.rows[at, 0], order.rows[at, 1]
    count = tried = 0
    for row in range(top, bottom):
        for link in ways:
            near, far = batch.additions[unsigned(link), NEAR], batch.additions[unsigned(link), FAR]
            anchor = rank_at(parents, row, near)
            begin, end = arcs_of(adjacency, anchor, order.keys[unsigned(link)])
            if far != NEW and begin < end:
                wanted = rank_at(parents, row, far)
                begin = bisect(adjacency.neighbours, begin, end, wanted)
                end = begin + (begin < end and adjacency.neighbours[unsigned(begin)] == wanted)
            for arc in range(begin, end):
                images.low[unsigned(count), 0] = adjacency.neighbours[unsigned(arc)]
                low = images.low[unsigned(count), 0]
                tried += 1
                if far == NEW and _has(parents, row, low):
                    continue
                for role in range(k):
                    place = batch.places[unsigned(link), unsigned(role)]
                    theirs = parents.low[unsigned(row), unsigned(max(place, 0))]
                    images.low[unsigned(count), unsigned(role)] = low if place == NEW else theirs
                first = _rank_near(images, anchor, images.low[unsigned(count), 0])
                images.first[unsigned(count)] = first
                added = batch.added[unsigned(link)]
                count += len(rivals) == 1 or _is_highest(images, count, edges, added, rivals, order)
                if count > order.few:
                    return TOO_MANY, (row - top) * len(ways) + tried
        if (count - order.few // HEAD_START) * (bottom - top) > 2 * order.few * (row + 1 - top):
            return TOO_MANY, (row - top) * len(ways) + tried
    return count, (bottom - top) * len(ways) + tried


@inner
def _has(images: Packed, row: int, low: int) -> bool:
    found = False
    for role in range(images.low.shape[1]):
        found |= images.low[unsigned(row), unsigned(role)] == low
    return found


@inner
def _is_highest(
    images: Packed, row: int, edges: np.ndarray, added: int, rivals: np.ndarray, order: Order
) -> bool:
    highest = own = 0
    for edge in rivals:
        tail = signed(images.low[unsigned(row), unsigned(edges[unsigned(edge), 0])])
        head = signed(images.low[unsigned(row), unsigned(edges[unsigned(edge), 1])])
        pair = tail << 31 | head if order.directed or tail > head else head << 31 | tail
        highest, own = max(highest, pair), pair if edge == added else own
    return own == highest
