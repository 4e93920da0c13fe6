"""Counts by listing, for as long as that costs less than making a plan would."""

from collections import defaultdict
from heapq import heappop, heappush

import numpy as np

from gminer.counting.columns import NO_ROLE, Counts, Owners, Question
from gminer.counting.kernels.prefixes import CLOSING, Scratch, Trie, walk
from gminer.counting.threads import on_threads
from gminer.matching.index import NOT_INDUCED, Index
from gminer.matching.kernels.adjacency import Adjacency, group
from gminer.matching.matcher import Matcher
from gminer.matching.search import joined
from gminer.patterns.canonical import count_automorphisms, orbits
from gminer.patterns.pattern import Label, Pattern
from gminer.work import Meter, OutOfWork

STEPS_OF_A_PLAN = 400_000
STEPS_OF_A_PLAN_PER_ITEM = 4  # for each vertex and edge of the graph
IMAGES_OF_A_PASS = 1 << 14
PIECES_OF_A_THREAD = 16

Node = tuple[int, int, int, int, int]  # its parent, and its TAIL, HEAD, KEY and DOMAIN


def patience(index: Index) -> int:
    return STEPS_OF_A_PLAN + STEPS_OF_A_PLAN_PER_ITEM * (index.n_vertices + index.graph.n_edges)


def list_alone(
    index: Index, pattern: Pattern, roles: list[int], owners: Owners, induced: bool, meter: Meter
) -> dict[Question, Counts]:
    """Return a pattern's embeddings for each role, or nothing if the matcher takes too long."""
    meter = Meter(meter.stop, patience(index))
    matcher = Matcher(index, pattern, IMAGES_OF_A_PASS, meter, induced=induced)
    try:
        images = joined(list(matcher.passes()), pattern.n_vertices)
    except OutOfWork:
        return {}
    automorphisms, found = count_automorphisms(pattern), {}
    for role in roles:
        orbit = np.array(orbits(pattern)) if role != NO_ROLE else None
        columns = images[:, :1] if orbit is None else images[:, orbit == orbit[role]]
        listed = Counts(*np.unique(owners.of_rank[columns], return_counts=True))
        found[Question(pattern, role)] = listed.times(automorphisms // columns.shape[1])
    return found


def list_together(
    index: Index, questions: list[Question], owners: Owners, induced: bool, meter: Meter, jobs: int
) -> dict[Question, Counts]:
    """Return the embeddings of those questions that a trie of them all lists soon enough."""
    tries: dict[int, _Builder] = {}
    for question in questions:
        meter.charge(0)
        adjacency, links = index.links(question.pattern)
        if id(adjacency) not in tries:
            tries[id(adjacency)] = _Builder(index, adjacency)
        tries[id(adjacency)].add(question, links.tolist())
    found: dict[Question, Counts] = {}
    for builder in tries.values():
        found |= builder.counts(owners, induced, meter, jobs)
    return found


class _Builder:
    def __init__(self, index: Index, adjacency: Adjacency) -> None:
        self.index, self.adjacency = index, adjacency
        self.numbers: dict[Node, int] = {(0, 0, 0, 0, CLOSING): 0}
        self.ends: dict[Question, int] = {}
        self.domains: dict[Label, int] = {}
        self.members: list[np.ndarray] = []
        self.sizes: list[int] = []
        self.arcs = _arcs_by_key(adjacency)

    def add(self, question: Question, links: list[list[int]]) -> None:
        """Rare arcs come first, and the order depends little on how the vertices are numbered."""
        pattern, numbers = question.pattern, self.numbers
        domains = [self._domain(label) for label in pattern.labels]
        leaving: list[list[tuple[int, int, int]]] = [[] for _ in domains]
        for tail, head, key in links:
            leaving[tail].append((self.arcs.get(key, 0), key, head))
        vertex = question.role
        if vertex == NO_ROLE:
            vertex = min(
                range(len(domains)),
                key=lambda v: (self.sizes[domains[v]], min(leaving[v], default=())[:2]),
            )
        place: dict[int, int] = {}
        waiting: list[tuple[int, int, int, int, int]] = []
        node = tail = key = 0
        while True:
            here = place[vertex] = len(place)
            node = numbers.setdefault((node, tail, here, key, domains[vertex]), len(numbers))
            for arcs, onward, head in leaving[vertex]:
                if head not in place:
                    heappush(waiting, (arcs, -here, onward, -len(leaving[head]), head))
            if len(links) >= 2 * len(domains):
                closing = sorted((place[a], k) for a, b, k in links if b == vertex and a in place)
                for earlier, onward in closing:
                    if (earlier, onward) != (tail, key):
                        node = numbers.setdefault(
                            (node, earlier, here, onward, CLOSING), len(numbers)
                        )
            if len(place) == len(domains):
                break
            while vertex in place:
                _, tail, key, _, vertex = heappop(waiting)
            tail = -tail
        self.ends[question] = node

    def counts(
        self, owners: Owners, induced: bool, meter: Meter, jobs: int
    ) -> dict[Question, Counts]:
        index = self.index
        nodes, parents, place = self._nodes()
        further = index.induced(Pattern((), ())) if induced else NOT_INDUCED
        trie = Trie(nodes, np.array(self.members), self.adjacency, further, meter.stop.flag)
        roots = np.argsort(owners.of_rank, kind="stable")
        pieces = iter(enumerate(np.array_split(roots, PIECES_OF_A_THREAD * jobs)))
        longest = max(question.pattern.n_edges for question in self.ends)
        found: dict[tuple[int, int], np.ndarray] = {}

        def share(_: int) -> np.ndarray:
            scratch = Scratch(
                np.full(len(nodes), patience(index) // jobs),
                np.zeros(len(nodes), np.int64),
                np.zeros(len(nodes) + 1, np.int64),
                np.zeros(index.n_vertices, bool),
                np.zeros((4, longest + 2), np.int64),
                np.empty((3, 4 * len(nodes) + IMAGES_OF_A_PASS), np.int64),
            )
            for number, left in pieces:
                while len(left):
                    done, filled = walk(trie, scratch, left, owners.of_rank[left])
                    meter.charge(0)
                    found[number, -len(left)], left = scratch.found[:, :filled].copy(), left[done:]
            return scratch.patience < 0

        given_up = np.any(on_threads(share, jobs), axis=0)
        for _ in range(longest):
            given_up |= given_up[parents]
        start, whose, values = _by_node([found[key] for key in sorted(found)], len(nodes))
        ends = {question: place[node] for question, node in self.ends.items()}
        return {
            question: Counts(whose[start[at] : start[at + 1]], values[start[at] : start[at + 1]])
            for question, at in ends.items()
            if not given_up[at]
        }

    def _nodes(self) -> tuple[np.ndarray, np.ndarray, list[int]]:
        """Return the kernel's nodes, their parents, and where each of `numbers` went."""
        rows = np.array(list(self.numbers))
        order = np.argsort(rows[:, 0], kind="stable")
        place, parents = np.argsort(order), rows[order, 0]
        first = np.maximum(np.searchsorted(parents, order), 1)
        last = np.searchsorted(parents, order, side="right") - 1
        is_pattern = np.isin(order, list(self.ends.values()))
        nodes = np.column_stack((rows[order, 1:], first, last, is_pattern))
        return nodes, place[parents], place.tolist()

    def _domain(self, label: Label) -> int:
        if label not in self.domains:
            self.domains[label] = len(self.members)
            self.members.append(self.index.domains(Pattern((label,), ()))[0])
            self.sizes.append(int(np.unpackbits(self.members[-1].view(np.uint8)).sum()))
        return self.domains[label]


def _arcs_by_key(adjacency: Adjacency) -> dict[int, int]:
    keys = adjacency.keys
    if not adjacency.shift:
        keys = np.repeat(np.arange(len(adjacency.start) - 1), np.diff(adjacency.start))
        keys %= adjacency.slots
    return dict(zip(*(part.tolist() for part in np.unique(keys, return_counts=True)), strict=True))


def _by_node(found: list[np.ndarray], n_nodes: int) -> tuple[list[int], np.ndarray, np.ndarray]:
    """Return where each node starts, and its owners and counts. Pieces may have cut an owner."""
    nodes, whose, values = np.hstack(found)
    order = group(nodes.astype(np.uint32), np.arange(len(nodes), dtype=np.uint32), n_nodes)[1]
    nodes, whose, values = nodes[order], whose[order], values[order]
    firsts = np.flatnonzero(np.diff(nodes, prepend=-1) | np.diff(whose, prepend=-1))
    start = np.searchsorted(nodes[firsts], np.arange(n_nodes + 1))
    return start.tolist(), whose[firsts], np.add.reduceat(values, firsts)


def by_pattern(questions: list[Question]) -> dict[Pattern, list[int]]:
    roles = defaultdict(list)
    for pattern, role in questions:
        roles[pattern].append(role)
    return roles
