"""The vertex-extension candidate generator (thesis, section 3.5).

A candidate is a kept pattern plus one vertex, joined to one or more of its vertices. A level is
taken in waves of rising edge count: the new vertex comes with one edge, and each later wave adds
one more. A candidate is made only if every connected subpattern with one edge less was kept, so
the 2^k ways to join a vertex are never listed.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import chain, islice
from typing import NamedTuple

from igraph import GraphBase

from gminer.patterns.arms import Alphabet, Arm
from gminer.patterns.canonical import canonical, symmetries
from gminer.patterns.pattern import Pattern

NEW = -1
Site = tuple[int, int]  # where an edge can be added: from a vertex to another, or to NEW
STEPS_OF_AN_EDGE = 1000  # in a pattern whose canonical form is found


class Parent(NamedTuple):
    """A subpattern with one edge less, and the addition that gives the child."""

    kept: "Kept"
    place: list[int]  # each vertex of the child → its vertex in the parent, or NEW
    site: Site
    arm: Arm


class Candidate(NamedTuple):
    pattern: Pattern  # canonical
    parents: list[Parent]
    steps: int = 0  # the work of making it, and of the vain tries since the one before


class Kept:
    """A pattern that is extended, and what is known of its extensions."""

    __slots__ = ("fruitful", "parents", "pattern", "symmetries", "untried")

    def __init__(self, candidate: Candidate) -> None:
        self.pattern, self.parents, _ = candidate
        self.symmetries = symmetries(self.pattern, ())
        self.untried: dict[Site, int] = {}  # sets of arms, as bits
        self.fruitful: dict[Site, int] = {}  # the additions that gave kept patterns

    def alike(self, site: Site, arm: Arm) -> list[tuple[Site, Arm]]:
        """Return every addition that gives the same child as this one."""
        sites = [site]
        for near, far in sites:
            for images in self.symmetries:
                image = (images[near], NEW if far == NEW else images[far])
                if image not in sites:
                    sites.append(image)
        additions = [(site, arm) for site in sites]
        if site[1] != NEW:
            back = (arm[0], self.pattern.directed and not arm[1], self.pattern.labels[site[0]])
            additions += [((far, near), back) for near, far in sites]
        return additions


class CandidateGenerator:
    """Makes each wave's candidates from the patterns that earlier waves kept.

    `admits` must hold for every connected subpattern of a pattern for which it holds.
    """

    def __init__(self, alphabet: Alphabet, admits: Callable[[Pattern], bool]) -> None:
        self.alphabet, self.admits = alphabet, admits
        self.kept: dict[tuple[int, int], dict[Pattern, Kept]] = defaultdict(dict)

    def keep(self, candidate: Candidate) -> None:
        pattern = candidate.pattern
        self.kept[pattern.n_vertices, pattern.n_edges][pattern] = Kept(candidate)
        for parent in candidate.parents:
            for site, arm in parent.kept.alike(parent.site, parent.arm):
                bit = self.alphabet.bit(parent.kept.pattern.labels[site[0]], arm)
                parent.kept.fruitful[site] = parent.kept.fruitful.get(site, 0) | bit

    def edge_counts(self, n_vertices: int) -> Iterator[int]:
        """Yield the edge count of each wave of a level, for as long as it has parents."""
        if n_vertices == 1:
            yield 0
            return
        n_edges = n_vertices - 1
        last = max((e for (k, e), kept in self.kept.items() if k < n_vertices and kept), default=-1)
        while n_edges <= last + 1 or self.kept[n_vertices, n_edges - 1]:
            if self.kept[n_vertices - 1, n_edges - 1] or self.kept[n_vertices, n_edges - 1]:
                yield n_edges
            n_edges += 1

    def wave(self, n_vertices: int, n_edges: int) -> "Wave":
        """Return the candidates of one size, in an order that depends on nothing but the labels."""
        known = self.kept[n_vertices - 1, n_edges - 1] | self.kept[n_vertices, n_edges - 1]
        for kept in known.values():
            kept.untried = self._openings(kept, grow=kept.pattern.n_vertices < n_vertices)
        return Wave(n_vertices, n_edges, known, self.alphabet, self.admits)

    def keep_only_within(self, level: int, wholes: set[Pattern]) -> None:
        """Of a level's patterns, keep `wholes` and their subpatterns on the same vertices."""
        for size in sorted((size for size in self.kept if size[0] == level), reverse=True):
            self.kept[size] = {
                form: kept for form, kept in self.kept[size].items() if form in wholes
            }
            wholes = wholes | {
                parent.kept.pattern for kept in self.kept[size].values() for parent in kept.parents
            }

    def finish_level(self, level: int) -> bool:
        """Forget what no later level needs, and say whether this one kept anything."""
        for size in [size for size in self.kept if size[0] < level]:
            for kept in self.kept.pop(size).values():
                kept.parents = []
        return any(self.kept.values())

    def _openings(self, kept: Kept, grow: bool) -> dict[Site, int]:
        """An addition is open only if it was fruitful in each parent that has its site."""
        labels, edges, directed, _ = kept.pattern
        openings = {}
        for near, label in enumerate(labels):
            for far in (NEW,) if grow else range(near + 1, len(labels)):
                arms = self.alphabet.all(label) if grow else self.alphabet.to(label, labels[far])
                for parent in kept.parents:
                    site = (parent.place[near], NEW if grow else parent.place[far])
                    if site[0] != NEW and (grow or site[1] != NEW):
                        arms &= parent.kept.fruitful.get(site, 0)
                        if not arms:
                            break
                if arms:
                    openings[near, far] = arms
        parallel: dict[Site, int] = defaultdict(int)
        for a, b, label in () if grow else edges:
            site, back = ((a, b), False) if a < b else ((b, a), directed)
            if site in openings:
                parallel[site] += 1
                openings[site] &= ~self.alphabet.bit(
                    labels[site[0]], (label, back, labels[site[1]])
                )
                if parallel[site] >= self.alphabet.most_parallel:
                    openings[site] = 0
        return {site: arms for site, arms in openings.items() if arms}


class Wave:
    """The candidates with one number of vertices and edges, made as they are asked for."""

    def __init__(
        self,
        n_vertices: int,
        n_edges: int,
        known: dict[Pattern, Kept],
        alphabet: Alphabet,
        admits: Callable[[Pattern], bool],
    ) -> None:
        self.n_vertices, self.n_edges = n_vertices, n_edges
        self.parents = [kept for kept in known.values() if kept.untried]
        self._known, self._alphabet, self._admits = known, alphabet, admits
        self.steps = 0  # that no candidate has been charged with
        seeds = alphabet.vertices if n_vertices == 1 else []
        self._ahead = [Candidate(seed, []) for seed in seeds if admits(seed)]
        self._made = len(self._ahead)
        self._additions = sum(
            arms.bit_count() for kept in self.parents for arms in kept.untried.values()
        )
        self._tried = 0
        self._candidates = (child for kept in self.parents for child in self._children(kept))

    def __iter__(self) -> Iterator[Candidate]:
        return chain(self._ahead, self._candidates)

    def has_candidates(self) -> bool:
        self._ahead += islice(self._candidates, 1)
        return bool(self._ahead)

    @property
    def expected(self) -> int:
        """An estimate of the number of candidates, which is right once all have been made."""
        # Before there is much to go by, count on about three ways to each candidate.
        rate = (self._made + 10) / (self._tried + 30)
        return self._made + round(rate * (self._additions - self._tried))

    def _children(self, kept: Kept) -> Iterator[Candidate]:
        labels, edges, directed, _ = kept.pattern
        for near, far in kept.untried:
            while arms := kept.untried[near, far]:
                kept.untried[near, far] = arms & (arms - 1)
                arm = self._alphabet.first(labels[near], arms)
                self._tried += 1
                end = len(labels) if far == NEW else far
                edge = (end, near, arm[0]) if arm[1] else (near, end, arm[0])
                child = Pattern(
                    (*labels, arm[2]) if far == NEW else labels, (*edges, edge), directed
                )
                if self._admits(child):
                    form, _ = canonical(child)
                    if parents := self._parents(form):
                        self._strike(parents)
                        self._made += 1
                        steps, self.steps = self.steps, 0
                        yield Candidate(form, parents, steps)
        kept.untried = {}

    def _strike(self, parents: list[Parent]) -> None:
        """Close every other way to the same child, so that no list of children is needed."""
        for parent in parents:
            for site, arm in parent.kept.alike(parent.site, parent.arm):
                bit = self._alphabet.bit(parent.kept.pattern.labels[site[0]], arm)
                if parent.kept.untried.get(site, 0) & bit:
                    parent.kept.untried[site] ^= bit
                    self._tried += 1

    def _parents(self, child: Pattern) -> list[Parent]:
        """Return all the connected subpatterns with one edge less, or none if one was not kept."""
        parents = []
        self.steps += STEPS_OF_AN_EDGE * child.n_edges
        for smaller, vertices, near, far, arm in subpatterns(child):
            self.steps += STEPS_OF_AN_EDGE * child.n_edges
            form, place = canonical(smaller)
            kept = self._known.get(form)
            if kept is None:
                return []
            place = [NEW if vertex == NEW else place[vertex] for vertex in vertices]
            parents.append(Parent(kept, place, (place[near], place[far]), arm))
        return parents


def subpatterns(pattern: Pattern) -> Iterator[tuple[Pattern, list[int], int, int, Arm]]:
    """Yield each connected subpattern with one edge less.

    With it come each vertex's number there (NEW if it is gone), and the ends and arm of the edge.
    """
    labels, edges, directed, _ = pattern
    degrees = pattern.degrees()
    everyone = list(range(len(labels)))
    bridges = GraphBase(len(labels), [edge[:2] for edge in edges]).bridges()
    for at, (a, b, label) in enumerate(edges):
        rest = edges[:at] + edges[at + 1 :]
        if at not in bridges:
            yield Pattern(labels, rest, directed), everyone, a, b, (label, False, labels[b])
        for near, leaf, back in (a, b, False), (b, a, directed):
            if degrees[leaf] == 1:
                number = [*everyone[:leaf], NEW, *everyone[leaf:-1]]
                smaller = Pattern(
                    labels[:leaf] + labels[leaf + 1 :],
                    tuple([(number[u], number[v], text) for u, v, text in rest]),
                    directed,
                )
                yield smaller, number, near, leaf, (label, back, labels[leaf])
