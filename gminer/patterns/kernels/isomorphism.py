"""Which small patterns are the same, and which symmetries each has.

Colour refinement gives isomorphic patterns the same colours, and a search among the vertices of
equal colour then finds the isomorphism, or shows that there is none. A colour is a 64-bit digest.
Each vertex of a pattern must be joined to an earlier one, which keeps that search short.

`labels` is (patterns, k), and `edges` is (patterns, m, 3) with rows (tail, head, label).
"""

from typing import NamedTuple

import numpy as np

from gminer.compiled import inner, kernel, unsigned

SPREAD = unsigned(0x9E3779B97F4A7C15)
HALF, ONE = unsigned(32), unsigned(1)


class Scratch(NamedTuple):
    directed: bool
    arcs: np.ndarray  # (m, 2) a digest of each edge, as its tail and its head see it
    pairs: np.ndarray  # (2, k, k) the sum of those digests between two vertices, of two patterns
    colours: np.ndarray  # (k + 1, k) with ever more vertices singled out
    sums: np.ndarray  # (k,)
    image: np.ndarray  # (k,) the isomorphism that was last found


def make_scratch(k: int, m: int, directed: bool) -> Scratch:
    arcs, pairs, colours, sums = (
        np.zeros(n, np.uint64) for n in ((m, 2), (2, k, k), (k + 1, k), k)
    )
    return Scratch(directed, arcs, pairs, colours, sums, np.zeros(k, np.int64))


@inner
def mix(word: int) -> int:
    word = (word ^ word >> HALF) * SPREAD + ONE
    word = (word ^ word >> HALF) * SPREAD
    return word ^ word >> HALF


@kernel
def colour(labels: np.ndarray, edges: np.ndarray, scratch: Scratch, colours: np.ndarray) -> None:
    """Fill the (patterns, k) `colours`."""
    for at in range(len(labels)):
        for vertex in range(labels.shape[1]):
            colours[at, vertex] = mix(unsigned(labels[at, vertex]))
        _digest_arcs(edges[at], scratch)
        _refine(edges[at], scratch, colours[at])


@kernel
def identify(
    edges: np.ndarray,
    colours: np.ndarray,
    order: np.ndarray,
    digests: np.ndarray,
    scratch: Scratch,
    first: np.ndarray,
    places: np.ndarray,
    last_edge: np.ndarray,
) -> None:
    """Find the `first` pattern that each is isomorphic to. `order` sorts them by `digests`.

    `places` gets the vertex that each vertex of the first is here, and `last_edge` the edge of the
    first that is the last one here.
    """
    group, loaded = 0, -1
    for rank in range(len(order)):
        at = order[rank]
        if digests[at] != digests[order[group]]:
            group = rank
        _fill_pairs(edges[at], scratch, 1)
        for earlier in range(group, rank + 1):
            other = order[earlier]
            if other == at or first[other] == other:
                if other != loaded:
                    loaded = other
                    _fill_pairs(edges[other], scratch, 0)
                if _match(scratch, colours[other], colours[at], 1):
                    first[at] = other
                    break
        for vertex in range(places.shape[1]):
            places[at, vertex] = scratch.image[vertex]
        last_edge[at] = _edge_that_becomes(edges[loaded], scratch, edges[at, edges.shape[1] - 1])


@kernel
def find_orbits(
    edges: np.ndarray,
    colours: np.ndarray,
    scratch: Scratch,
    orbits: np.ndarray,
    automorphisms: np.ndarray,
) -> None:
    """Merge the (patterns, k + m) `orbits` of vertices and then edges, and count automorphisms.

    Vertices are singled out until all colours differ. From the last of them back to the first,
    each is then moved wherever it can go while the earlier ones stay. The count is the product of
    those choices, or 0 if that is too large to hold.
    """
    k, chain = colours.shape[1], scratch.colours
    for at in range(len(edges)):
        its, orbit = edges[at], orbits[at]
        _fill_pairs(its, scratch, 0)
        for vertex in range(k):
            chain[0, vertex] = colours[at, vertex]
        depth, count = 0, 1
        while _first_tie(chain[depth]) >= 0:
            _single_out(its, scratch, chain[depth], _first_tie(chain[depth]), chain[depth + 1])
            depth += 1
        while depth:
            depth -= 1
            moved, choices = _first_tie(chain[depth]), 0
            for to in range(k):
                if chain[depth, to] == chain[depth, moved] and orbit[to] != orbit[moved]:
                    _single_out(its, scratch, chain[depth], to, chain[k])
                    if _match(scratch, chain[depth + 1], chain[k], 0):
                        _merge_orbits(its, scratch, orbit)
            for to in range(k):
                choices += orbit[to] == orbit[moved]
            count = 0 if count >> 56 else count * choices
        automorphisms[at] = count


@inner
def _digest_arcs(edges: np.ndarray, scratch: Scratch) -> None:
    for edge in range(len(edges)):
        forwards = mix(unsigned(edges[edge, 2])) | ONE
        scratch.arcs[edge, 0] = forwards
        scratch.arcs[edge, 1] = mix(forwards) | ONE if scratch.directed else forwards


@inner
def _fill_pairs(edges: np.ndarray, scratch: Scratch, slot: int) -> None:
    _digest_arcs(edges, scratch)
    pairs = scratch.pairs[slot]
    for a in range(len(pairs)):
        for b in range(len(pairs)):
            pairs[a, b] = 0
    for edge in range(len(edges)):
        tail, head = unsigned(edges[edge, 0]), unsigned(edges[edge, 1])
        pairs[tail, head] += scratch.arcs[edge, 0]
        pairs[head, tail] += scratch.arcs[edge, 1]


@inner
def _refine(edges: np.ndarray, scratch: Scratch, colours: np.ndarray) -> None:
    """After so many rounds, the middle of a tree has heard from all its leaves."""
    sums = scratch.sums
    for _ in range(len(colours) // 2 + 1):
        for vertex in range(len(colours)):
            sums[vertex] = colours[vertex]
        for edge in range(len(edges)):
            tail, head = unsigned(edges[edge, 0]), unsigned(edges[edge, 1])
            sums[tail] += colours[head] * scratch.arcs[edge, 0]
            sums[head] += colours[tail] * scratch.arcs[edge, 1]
        for vertex in range(len(colours)):
            colours[vertex] = mix(sums[vertex])


@inner
def _single_out(
    edges: np.ndarray, scratch: Scratch, colours: np.ndarray, chosen: int, finer: np.ndarray
) -> None:
    for vertex in range(len(colours)):
        finer[vertex] = colours[vertex]
    finer[chosen] += ONE
    _refine(edges, scratch, finer)


@inner
def _first_tie(colours: np.ndarray) -> int:
    for vertex in range(len(colours)):
        for other in range(vertex):
            if colours[other] == colours[vertex]:
                return other
    return -1


@inner
def _match(scratch: Scratch, ours: np.ndarray, theirs: np.ndarray, slot: int) -> bool:
    """Map the pattern in slot 0 onto that in `slot`, keeping colours, if that can be done."""
    image, k = scratch.image, len(ours)
    depth = taken = vertex = 0
    while depth < k:
        if vertex == k:
            if depth == 0:
                return False
            depth -= 1
            taken ^= 1 << image[depth]
            vertex = image[depth] + 1
        elif theirs[vertex] == ours[depth] and not taken >> vertex & 1:
            same = 0
            for earlier in range(depth):
                there = scratch.pairs[slot, vertex, unsigned(image[earlier])]
                same += scratch.pairs[0, depth, earlier] == there
            if same == depth:
                image[depth], taken = vertex, taken | 1 << vertex
                depth, vertex = depth + 1, 0
            else:
                vertex += 1
        else:
            vertex += 1
    return True


@inner
def _edge_that_becomes(edges: np.ndarray, scratch: Scratch, wanted: np.ndarray) -> int:
    for edge in range(len(edges)):
        tail, head = scratch.image[edges[edge, 0]], scratch.image[edges[edge, 1]]
        if not scratch.directed and tail == wanted[1]:
            tail, head = head, tail
        if tail == wanted[0] and head == wanted[1] and edges[edge, 2] == wanted[2]:
            return edge
    return -1


@inner
def _merge_orbits(edges: np.ndarray, scratch: Scratch, orbit: np.ndarray) -> None:
    """Join what the automorphism in `scratch` maps together. An orbit is named by its lowest."""
    k = len(scratch.image)
    for one in range(len(orbit)):
        if one < k:
            other = scratch.image[one]
        else:
            other = k + _edge_that_becomes(edges, scratch, edges[one - k])
        low, high = min(orbit[one], orbit[other]), max(orbit[one], orbit[other])
        if low != high:
            for member in range(len(orbit)):
                orbit[member] = low if orbit[member] == high else orbit[member]
