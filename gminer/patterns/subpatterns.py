"""Which patterns of a set are others of it with one edge less."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from igraph import GraphBase

from gminer.patterns.canonical import canonical
from gminer.patterns.pattern import Pattern


class Parent(NamedTuple):
    at: int  # its position in the set
    roles: list[int]  # for each of its vertices, the child's vertex that it is


class _Removal(NamedTuple):
    """One edge taken from a shape, and with it a leaf if it has one."""

    edge: int
    kept: list[int]  # the vertices
    tails: list[int]  # the other edges' ends, numbered anew
    heads: list[int]


def parents_among(patterns: Sequence[Pattern]) -> list[list[Parent]]:
    """For each pattern, its connected subpatterns with one edge less, each once and in order."""
    form_of, removals = cache(canonical), cache(_removals)
    known = {form_of(pattern)[0]: at for at, pattern in enumerate(patterns)}
    sizes = {(len(pattern.labels), len(pattern.edges)) for pattern in patterns}

    @cache
    def find(smaller: Pattern) -> Parent | None:
        form, place = form_of(smaller)
        if (at := known.get(form)) is None:
            return None
        return Parent(at, list(map(place.index, form_of(patterns[at])[1])))

    def parents(pattern: Pattern) -> list[Parent]:
        if not pattern.edges:
            return []
        found, labels = {}, pattern.labels
        tails, heads, kinds = zip(*pattern.edges, strict=True)
        for edge, kept, *ends in removals(len(labels), tails, heads):
            if (len(kept), len(kinds) - 1) in sizes:
                edges = tuple(zip(*ends, kinds[:edge] + kinds[edge + 1 :], strict=True))
                rest = tuple([labels[v] for v in kept])
                smaller = Pattern(rest, edges, pattern.directed, (), pattern.timed)
                if parent := find(smaller):
                    found[parent.at] = Parent(parent.at, [kept[role] for role in parent.roles])
        return sorted(found.values())

    return list(map(parents, patterns))


def _removals(size: int, tails: tuple[int, ...], heads: tuple[int, ...]) -> list[_Removal]:
    pairs = list(zip(tails, heads, strict=True))
    shape = GraphBase(size, pairs)
    degrees, bridges = shape.degree(), shape.bridges()
    found = []
    for edge, pair in enumerate(pairs):
        for leaf in [end for end in pair if degrees[end] == 1] if edge in bridges else [size]:
            ends = ([v - (v > leaf) for v in vs[:edge] + vs[edge + 1 :]] for vs in (tails, heads))
            found.append(_Removal(edge, [v for v in range(size) if v != leaf], *ends))
    return found
