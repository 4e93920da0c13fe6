"""The edges that are worth adding to kept patterns, and the children that lack no parent.

An addition to a pattern is tried only if the same addition to each of its own parents gave a kept
pattern. Those fruitful additions are in a Bloom filter, whose rare errors only cost a vain try.
"""

from typing import NamedTuple

import numpy as np

from gminer.compiled import count_bits, inner, kernel, signed, trailing_zeros, unsigned
from gminer.patterns.kernels.isomorphism import HALF, SPREAD, mix

NEW = -1  # in place of a vertex that a parent doesn't have
# An addition is an edge from the vertex NEAR of a pattern to FAR, which may be NEW. It has a LABEL,
# may point BACK, and ends in a vertex with the label END. Those last three make an arm.
NEAR, FAR, LABEL, BACK, END, PATTERN = range(6)


class Patterns(NamedTuple):
    """Patterns with m edges and up to k vertices, and links to those with one edge less."""

    serials: np.ndarray  # (patterns,) numbers that no two patterns of a run share
    labels: np.ndarray  # (patterns, k) int32, and NEW past a pattern's last vertex
    edges: np.ndarray  # (patterns, m, 3) int32 rows (tail, head, label)
    orbits: np.ndarray  # (patterns, k + m) int32: the lowest like vertex, then k + the like edge
    automorphisms: np.ndarray  # (patterns,) or 0 where there are too many to hold
    first_link: np.ndarray  # (patterns + 1,)
    parents: np.ndarray  # (links,) the parent's serial number
    additions: np.ndarray  # (links, 6) int32: what is added to the parent
    places: np.ndarray  # (links, k) int8: each vertex's number in the parent, or NEW
    added: np.ndarray  # (links,) int32: which edge is added


class Alphabet(NamedTuple):
    """The arms at each vertex label, sorted by their END."""

    start: np.ndarray  # (labels + 1,)
    arms: np.ndarray  # (arms, 5) int32, like additions that have a label for NEAR, and no FAR
    most_parallel: int
    directed: bool
    repeats: bool = False  # whether two vertices may have the same edge again, as events may


class Fruitful(NamedTuple):
    """The additions that gave kept patterns. Both tables have a power of 2 for their length."""

    bloom: np.ndarray  # (words,)
    sites: np.ndarray  # (slots, 2) by parent, its vertices that got a leaf, and a chord, as bits


@kernel
def mark_fruitful(patterns: Patterns, fruitful: Fruitful) -> None:
    bloom, sites = fruitful
    for link in range(len(patterns.parents)):
        its = patterns.additions[link]
        bit = _bit(patterns.parents[link], its[NEAR], its[FAR], its[LABEL], its[BACK], its[END])
        bloom[bit >> 6 & len(bloom) - 1] |= 1 << (bit & 63)
        ends = 1 << its[NEAR] | (0 if its[FAR] == NEW else 1 << its[FAR])
        sites[_slot(patterns.parents[link], sites), unsigned(its[FAR] != NEW)] |= ends


@kernel
def open_additions(
    patterns: Patterns,
    alphabet: Alphabet,
    fruitful: Fruitful,
    span: tuple[int, int, int, int],
    additions: np.ndarray,
    kinds: np.ndarray,
) -> tuple[int, int]:
    """List as many as fit of the additions to try. Return how many there are, and the tests made.

    `span` is a range of the patterns, and one of a number of parts. `kinds` gets a digest of each
    child's kinds of edges, by which all the ways to one child fall into the same part.
    """
    begin, end, part, n_parts = span
    count = tests = 0
    k, arms = patterns.labels.shape[1], alphabet.arms
    bloom, partners = fruitful.bloom, np.empty(k, np.int64)
    for at in range(begin, end):
        labels, edges = patterns.labels[at], patterns.edges[at]
        grows, digest = labels[k - 1] == NEW, 0
        for edge in range(len(edges)):
            digest += _kind(labels[edges[edge, 0]], edges[edge, 2], labels[edges[edge, 1]])
        _find_partners(patterns, at, fruitful.sites, partners)
        tests += k
        for near in range(k - 1):
            left = partners[near] >> near + 1 << near + 1
            while left:
                far, left = NEW if grows else trailing_zeros(left), left & left - 1
                last = alphabet.start[labels[near] + 1]
                arm = _first_arm(arms, alphabet.start[labels[near]], last, labels[far])
                while arm < last and (grows or arms[arm, END] == labels[far]):
                    tests += 1
                    if _was_fruitful(patterns, at, near, far, arms[arm], bloom, alphabet.directed):
                        kind = digest + _kind(labels[near], arms[arm, LABEL], arms[arm, END])
                        has_room = _has_room(edges, near, far, arms[arm], alphabet)
                        if (has_room or alphabet.repeats) and kind % n_parts == part:
                            if count < len(additions):
                                its, kinds[count] = additions[count], kind // n_parts
                                its[NEAR], its[FAR], its[PATTERN] = near, far, at
                                for field in range(LABEL, PATTERN):
                                    its[field] = arms[arm, field]
                            count += 1
                    arm += 1
    return count, tests


@kernel
def have_all_parents(patterns: Patterns, flags: np.ndarray) -> None:
    """Flag the patterns in which each edge that can go has a link, or is like one that has."""
    k = patterns.labels.shape[1]
    for at in range(len(flags)):
        orbit, edges = patterns.orbits[at], patterns.edges[at]
        flags[at] = True
        for edge in range(len(edges)):
            is_linked = orbit[k + edge] != k + edge
            for link in range(patterns.first_link[at], patterns.first_link[at + 1]):
                is_linked |= orbit[k + patterns.added[link]] == k + edge
            if not is_linked and _can_go(edges, edge, k):
                flags[at] = False


@inner
def _find_partners(patterns: Patterns, at: int, sites: np.ndarray, partners: np.ndarray) -> None:
    """For each vertex, those to which no parent's sites rule out an edge. A new one is the last."""
    k, grows = len(partners), patterns.labels[at, len(partners) - 1] == NEW
    for vertex in range(k):
        partners[vertex] = 1 << k - 1 if grows else (1 << k) - 1
    for link in range(patterns.first_link[at], patterns.first_link[at + 1]):
        its, places = sites[_slot(patterns.parents[link], sites)], patterns.places[link]
        leaves = chords = new = 0  # by the numbers that the vertices have here
        for vertex in range(k):
            if places[vertex] == NEW:
                new |= 1 << vertex
            else:
                leaves |= (its[0] >> places[vertex] & 1) << vertex
                chords |= (its[1] >> places[vertex] & 1) << vertex
        for vertex in range(k):
            allowed = (leaves >> vertex & 1) * new | (chords >> vertex & 1) * chords
            partners[vertex] &= leaves | new if new >> vertex & 1 else allowed


@inner
def _slot(serial: int, sites: np.ndarray) -> int:
    return serial & len(sites) - 1


@inner
def _bit(serial: int, near: int, far: int, label: int, back: int, end: int) -> int:
    site = unsigned(serial << 14 | near << 8 | (far + 1) << 1 | back)
    return signed(mix(site * SPREAD + unsigned(label << 32 | end)))


@inner
def _kind(one: int, label: int, other: int) -> int:
    return signed(mix(unsigned((one + other) << 32 ^ one * other << 16 ^ label)) >> HALF)


@inner
def _first_arm(arms: np.ndarray, begin: int, end: int, label: int) -> int:
    while begin < end:
        middle = (begin + end) >> 1
        if arms[middle, END] < label:
            begin = middle + 1
        else:
            end = middle
    return begin


@inner
def _was_fruitful(
    patterns: Patterns,
    at: int,
    near: int,
    far: int,
    arm: np.ndarray,
    bloom: np.ndarray,
    directed: bool,
) -> bool:
    for link in range(patterns.first_link[at], patterns.first_link[at + 1]):
        one = signed(patterns.places[link, near])
        other = NEW if far == NEW else signed(patterns.places[link, far])
        back, end = signed(arm[BACK]), signed(arm[END])
        if other != NEW and (one == NEW or other < one):  # the parent saw it from the other end
            one, other, back, end = other, one, back ^ directed, signed(arm[NEAR])
        if one != NEW:
            bit = _bit(patterns.parents[link], one, other, arm[LABEL], back, end)
            if not bloom[bit >> 6 & len(bloom) - 1] >> (bit & 63) & 1:
                return False
    return True


@inner
def _has_room(edges: np.ndarray, near: int, far: int, arm: np.ndarray, alphabet: Alphabet) -> bool:
    """Whether the two vertices lack this edge, and the graph has a pair with one more than they."""
    parallel = 0
    for edge in range(len(edges)):
        is_back = edges[edge, 0] == far and edges[edge, 1] == near
        if is_back or (edges[edge, 0] == near and edges[edge, 1] == far):
            parallel += 1
            if edges[edge, 2] == arm[LABEL] and (is_back == arm[BACK] or not alphabet.directed):
                return False
    return parallel < alphabet.most_parallel


@inner
def _can_go(edges: np.ndarray, gone: int, k: int) -> bool:
    """Whether a pattern stays connected without an edge, and without the leaf that it held."""
    reached, before = 1 << edges[gone, 0], 0
    while reached != before:
        before = reached
        for edge in range(len(edges)):
            ends = 1 << edges[edge, 0] | 1 << edges[edge, 1]
            reached |= ends if reached & ends and edge != gone else 0
    return count_bits(reached) == 1 or count_bits(reached) >= k - 1
