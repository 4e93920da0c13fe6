"""Patterns as the counter plans with them, and the sums that lead from embeddings to maps.

A *map* (a homomorphism) keeps labels and edges, but may send two vertices to one. Maps multiply
over the parts of a pattern, which embeddings don't. Sets of a shape's vertices are bits.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations
from math import factorial, prod
from typing import NamedTuple

from gminer.counting.columns import NO_ROLE, Question
from gminer.counting.conditions import IMPOSSIBLE, NO_TIE, Channel, Conditions
from gminer.patterns.canonical import canonical
from gminer.patterns.pattern import Label, Pattern
from gminer.work import Meter


class Shape(NamedTuple):
    domains: tuple[int, ...]
    ties: tuple[tuple[int, ...], ...]  # (k, k) from the row's vertex to the column's
    factors: tuple[tuple[int, ...], ...]  # for each vertex, tables that count what hangs from it
    role: int = NO_ROLE

    @property
    def size(self) -> int:
        return len(self.domains)

    def neighbours(self) -> list[int]:
        return [sum(1 << b for b, tie in enumerate(row) if tie) for row in self.ties]

    def channel(self, tail: int, head: int) -> Channel:
        return Channel(self.ties[tail][head], self.domains[head])

    def part(self, vertices: Sequence[int]) -> "Shape":
        """The shape on these vertices, in this order."""
        return Shape(
            tuple([self.domains[a] for a in vertices]),
            tuple([tuple([self.ties[a][b] for b in vertices]) for a in vertices]),
            tuple([self.factors[a] for a in vertices]),
            vertices.index(self.role) if self.role in vertices else NO_ROLE,
        )

    def tied(self, ties: dict[tuple[int, int], int], conditions: Conditions) -> "Shape":
        rows = [list(row) for row in self.ties]
        for (a, b), tie in ties.items():
            rows[a][b], rows[b][a] = tie, conditions.back(tie)
        return self._replace(ties=tuple(map(tuple, rows)))

    def as_pattern(self, apart: int = 0) -> Pattern:
        """A pattern with the same symmetries, but for those that move a vertex out of `apart`."""
        labels = tuple(
            f"{a == self.role} {apart >> a & 1} {self.domains[a]} {self.factors[a]}"
            for a in range(self.size)
        )
        edges = [(a, b, str(t)) for a, row in enumerate(self.ties) for b, t in enumerate(row) if t]
        return Pattern(labels, tuple(edges), directed=True)

    def canonical(self, first: int = 0) -> "Shape":
        """The vertices `first` stay in front."""
        place = canonical(self.as_pattern(apart=first))[1]
        return self.part(sorted(range(self.size), key=lambda v: (not first >> v & 1, place[v])))


def members(vertices: int) -> list[int]:
    return [at for at in range(vertices.bit_length()) if vertices >> at & 1]


def components(neighbours: list[int], vertices: int) -> list[int]:
    found = []
    while vertices:
        reached = frontier = vertices & -vertices
        while frontier:
            last = frontier.bit_length() - 1
            new = neighbours[last] & vertices & ~reached
            reached, frontier = reached | new, frontier ^ 1 << last | new
        found.append(reached)
        vertices ^= reached
    return found


def shape_of(question: Question, induced: bool, conditions: Conditions) -> Shape | None:
    """None if the graph lacks one of its parts. Pairs with no edge are left to the caller."""
    pattern, k = question.pattern, question.pattern.n_vertices
    bundles: dict[tuple[int, int], tuple[list[Label], list[Label]]] = defaultdict(lambda: ([], []))
    for a, b, label in pattern.edges:
        bundles[min(a, b), max(a, b)][pattern.directed and a > b].append(label)
    ties = {
        ends: conditions.edges(tuple(there), tuple(back), induced)
        for ends, (there, back) in bundles.items()
    }
    domains = tuple(map(conditions.labelled, pattern.labels))
    if IMPOSSIBLE in (*domains, *ties.values()):
        return None
    return Shape(domains, ((NO_TIE,) * k,) * k, ((),) * k, question.role).tied(ties, conditions)


def narrowed(shape: Shape, conditions: Conditions, meter: Meter) -> Shape | None:
    """Keep in each domain the vertices that have an arc for each tie.

    All domains change at once, so the shape keeps its symmetries. A tree is done in k rounds.
    """
    neighbours = list(map(members, shape.neighbours()))
    for _ in range(shape.size):
        domains = list(shape.domains)
        for tail, heads in enumerate(neighbours):
            meter.charge(0)
            for head in heads:
                domains[tail] = conditions.with_an_arc(domains[tail], shape.channel(tail, head))
                if domains[tail] == IMPOSSIBLE:
                    return None
        shape = shape._replace(domains=tuple(domains))
    return shape


def rivals_of(shape: Shape, conditions: Conditions) -> list[int]:
    """For each vertex, the others that a map could send to the same place."""
    return [
        sum(
            1 << b
            for b, theirs in enumerate(shape.domains)
            if a != b
            and not shape.ties[a][b]
            and conditions.intersection(mine, theirs) != IMPOSSIBLE
        )
        for a, mine in enumerate(shape.domains)
    ]


def open_pairs(shape: Shape) -> list[tuple[int, int]]:
    return [(a, b) for a, b in combinations(range(shape.size), 2) if not shape.ties[a][b]]


def with_more_ties(shape: Shape, conditions: Conditions) -> Iterator[tuple[Shape, int]]:
    """Induced embeddings = Σ sign × embeddings of the shape with any of its open pairs joined."""
    pairs = open_pairs(shape)
    for size in range(len(pairs) + 1):
        for joined in combinations(pairs, size):
            yield shape.tied(dict.fromkeys(joined, conditions.joined), conditions), (-1) ** size


def partitions(shape: Shape, movable: int, conditions: Conditions) -> Iterator[list[list[int]]]:
    """Yield each way in which the first `movable` vertices may coincide, as groups of them."""
    neighbours = shape.neighbours()
    rest = [[vertex] for vertex in range(movable, shape.size)]

    def extend(vertex: int, groups: list[tuple[int, int]]) -> Iterator[list[list[int]]]:
        if vertex == movable:
            yield [members(group) for group, _ in groups] + rest
            return
        yield from extend(vertex + 1, [*groups, (1 << vertex, shape.domains[vertex])])
        for at, (group, domain) in enumerate(groups):
            if not group & neighbours[vertex]:
                common = conditions.intersection(domain, shape.domains[vertex])
                if common != IMPOSSIBLE:
                    grown = group | 1 << vertex, common
                    yield from extend(vertex + 1, [*groups[:at], grown, *groups[at + 1 :]])

    return extend(0, [])


def quotient(shape: Shape, groups: list[list[int]], conditions: Conditions) -> Shape | None:
    """The shape in which each group is one vertex, or None if nothing can fit it."""
    place = {vertex: at for at, group in enumerate(groups) for vertex in group}
    domains = [shape.domains[group[0]] for group in groups]
    ties = [[NO_TIE] * len(groups) for _ in groups]
    for a, row in enumerate(shape.ties):
        domains[place[a]] = conditions.intersection(domains[place[a]], shape.domains[a])
        if domains[place[a]] == IMPOSSIBLE:
            return None
        merged = ties[place[a]]
        for b, tie in enumerate(row):
            if tie:
                merged[place[b]] = conditions.both(merged[place[b]], tie)
                if merged[place[b]] == IMPOSSIBLE:
                    return None
    factors = [sorted(table for a in group for table in shape.factors[a]) for group in groups]
    role = place.get(shape.role, NO_ROLE)
    return Shape(tuple(domains), tuple(map(tuple, ties)), tuple(map(tuple, factors)), role)


def moebius(sizes: Sequence[int]) -> int:
    """Embeddings = Σ moebius × maps of each quotient, where `sizes` are those of its groups."""
    return prod((-1) ** (size - 1) * factorial(size - 1) for size in sizes)
