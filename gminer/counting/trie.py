"""Lists many patterns together. Those that begin with the same edges are found in one search."""

from collections.abc import Iterable
from heapq import heappop, heappush

import numpy as np

from gminer.counting.columns import NO_ROLE, Counts, Owners, Question
from gminer.counting.kernels.prefixes import CLOSING, Scratch, Trie, walk
from gminer.counting.threads import on_threads
from gminer.matching.index import NOT_INDUCED, Index
from gminer.matching.kernels.adjacency import Adjacency, group, set_sizes
from gminer.patterns.pattern import Label, Pattern
from gminer.work import Meter

PIECES_OF_A_THREAD = 16
ROOTS_FOR_A_SCOUT = 61  # a prime, so that it falls into step with no graph's layout
FULL_STAKE = 400  # the squared sizes of patterns that are worth all the patience
LEAST_ROOM = 1 << 14

Node = tuple[int, int, int, int, int]  # its parent, and its TAIL, HEAD, KEY and DOMAIN


class PatternTrie:
    """The patterns that follow one adjacency of an index."""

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
        numbers, domains = self.numbers, list(map(self._domain, question.pattern.labels))
        leaving: list[list[tuple[int, int, int]]] = [[] for _ in domains]
        for tail, head, key in links:
            leaving[tail].append((self.arcs.get(key, 0), key, head))
        vertex = self._root(domains, leaving) if question.role == NO_ROLE else question.role
        place: dict[int, int] = {}
        waiting: list[tuple[int, int, int, int, int]] = []
        node = tail = key = 0
        while True:
            here = place[vertex] = len(place)
            node = numbers.setdefault((node, tail, here, key, domains[vertex]), len(numbers))
            before = len(waiting)
            for arcs, onward, head in leaving[vertex]:
                if head not in place:
                    heappush(waiting, (arcs, -here, onward, -len(leaving[head]), head))
            if len(waiting) - before + 1 < len(leaving[vertex]):
                inward = {(place[a], k) for a, b, k in links if b == vertex and a in place}
                for earlier, closing in sorted(inward - {(tail, key)}):
                    node = numbers.setdefault((node, earlier, here, closing, CLOSING), len(numbers))
            if len(place) == len(domains):
                break
            while vertex in place:
                _, latest_first, key, _, vertex = heappop(waiting)
            tail = -latest_first
        self.ends[question] = node

    def embeddings(
        self, owners: Owners, induced: bool, patience: int, meter: Meter, threads: int
    ) -> dict[Question, Counts]:
        """Leave out the questions on whose way an edge needs more than its share of `patience`."""
        nodes, parents, place = self._nodes()
        further = self.index.induced(Pattern((), ())) if induced else NOT_INDUCED
        trie = Trie(nodes, np.array(self.members), self.adjacency, further, meter.stop.flag)
        roots = np.argsort(owners.of_rank, kind="stable")
        longest = max(question.pattern.n_edges for question in self.ends)
        found: dict[tuple[int, int], np.ndarray] = {}
        allowed = (patience * self._stakes()).astype(np.int64)[np.argsort(place)]

        def search(pieces: Iterable[tuple[int, np.ndarray]], allowed: np.ndarray) -> np.ndarray:
            """Return the nodes that are given up."""
            scratch = Scratch(
                allowed.copy(),
                np.zeros(len(nodes), np.int64),
                np.zeros(len(nodes) + 1, np.int64),
                np.zeros(len(roots), bool),
                np.zeros((4, longest + 2), np.int64),
                np.empty((3, 4 * len(nodes) + LEAST_ROOM), np.uint32),
            )
            for number, left in pieces:
                while len(left):
                    done, filled = walk(trie, scratch, left, owners.of_rank[left])
                    meter.charge(0)
                    found[number, -len(left)], left = scratch.found[:, :filled].copy(), left[done:]
            return scratch.patience < 0

        # A few roots show most of the nodes that would use up their patience in vain.
        scouts = np.arange(len(roots))[ROOTS_FOR_A_SCOUT // 2 :: ROOTS_FOR_A_SCOUT].copy()
        hopeless = search([(0, scouts)], 2 * allowed // ROOTS_FOR_A_SCOUT)
        found.clear()
        pieces = enumerate(np.array_split(roots, PIECES_OF_A_THREAD * threads))
        allowed[hopeless] = -1
        given_up = np.any(on_threads(lambda _: search(pieces, allowed), threads), axis=0)
        for _ in range(longest):
            given_up |= given_up[parents]
        start, whose, values = _by_node([found.pop(key) for key in sorted(found)], len(nodes))
        return {
            question: Counts(whose[start[at] : start[at + 1]], values[start[at] : start[at + 1]])
            for question, node in self.ends.items()
            if not given_up[at := place[node]]
        }

    def _stakes(self) -> np.ndarray:
        """For each of `numbers`, up to 1: how much planning it would take to do without it."""
        stakes = [0] * len(self.numbers)
        for question, node in self.ends.items():
            stakes[node] += question.pattern.n_vertices**2
        for (parent, *_), node in reversed(self.numbers.items()):
            stakes[parent] += stakes[node]
        return np.minimum(np.array(stakes) / FULL_STAKE, 1)

    def _root(self, domains: list[int], leaving: list[list[tuple[int, int, int]]]) -> int:
        rarest = min(domains, key=self.sizes.__getitem__)
        roots = [vertex for vertex, domain in enumerate(domains) if domain == rarest]
        return min(roots, key=lambda vertex: min(leaving[vertex], default=(0, 0, 0))[:2])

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
            members = self.index.domains(Pattern((label,), ()))
            self.members.append(members[0])
            self.sizes.append(int(set_sizes(members)[0]))
        return self.domains[label]


def _arcs_by_key(adjacency: Adjacency) -> dict[int, int]:
    if not adjacency.shift:
        lengths = np.diff(adjacency.start).reshape(-1, adjacency.slots)
        return dict(enumerate(lengths.sum(axis=0).tolist()))
    keys, arcs = np.unique(adjacency.keys, return_counts=True)
    return dict(zip(keys.tolist(), arcs.tolist(), strict=True))


def _by_node(found: list[np.ndarray], n_nodes: int) -> tuple[list[int], np.ndarray, np.ndarray]:
    """Return where each node starts, and its owners and counts. Pieces may have cut an owner."""
    nodes, whose, values = np.hstack(found)
    found.clear()
    (start, whose), (_, values) = group(nodes, whose, n_nodes), group(nodes, values, n_nodes)
    is_first = np.ones(len(whose) + 1, bool)
    is_first[1:-1] = whose[1:] != whose[:-1]
    is_first[start] = True
    repeats, is_first = np.flatnonzero(~is_first), is_first[:-1]
    totals = values[is_first].astype(np.int64)
    np.add.at(totals, repeats - np.arange(1, len(repeats) + 1), values[repeats])
    start = start - np.searchsorted(repeats, start)
    return start.tolist(), whose[is_first].astype(np.int64), totals
