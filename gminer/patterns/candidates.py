"""The vertex-extension candidate generator (thesis, section 3.5).

A candidate is a kept pattern plus one vertex, joined to one or more of its vertices. A level is
taken in waves of rising edge count: the new vertex comes with one edge, and each later wave adds
one more. A candidate is made only if every connected subpattern with one edge less was kept, so
the 2^k ways to join a vertex are never listed.

Every way to a candidate is tried, and the tries that give the same pattern become its links. So it
knows all its parents, and every place at which each of them can be extended to it.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np

from gminer import costs
from gminer.graph.model import Graph
from gminer.patterns import batches
from gminer.patterns.alphabet import alphabet_of, only
from gminer.patterns.kernels import additions, isomorphism
from gminer.patterns.kernels.additions import BACK, END, FAR, LABEL, NEAR, NEW, PATTERN, Patterns
from gminer.tables.arrays import places_by_code

# A wave that has more tries is made in parts, to bound its memory. Each part tests them all anew.
TRIES_OF_A_WHOLE, TRIES_OF_A_PART, MOST_PARTS = 1 << 18, 1 << 16, 128
TRIES_OF_A_CALL, TESTS_OF_A_CALL = 1 << 13, 1 << 17

Size = tuple[int, int]  # vertices and edges
Spread = Callable[[Callable[[Any], Any], Iterable[Any]], Iterator[Any]]  # `map`, on threads


class CandidateGenerator:
    """Makes each wave's candidates from the patterns that earlier waves kept.

    `admits` flags the patterns of a batch that are wanted, and so are all their subpatterns.
    `charge` is told the steps of the work as it is done.
    """

    def __init__(
        self,
        graph: Graph,
        admits: Callable[[Patterns], np.ndarray],
        spread: Spread,
        charge: Callable[[int], None],
    ) -> None:
        self.admits, self.spread, self.charge = admits, spread, charge
        # Several labels multiply the kinds of edge, so those wait until the rare ones are known.
        self.graph, self._labels = graph, np.arange(len(graph.vertex_labels) or 1)
        self.alphabet = alphabet_of(graph, self._labels < 0 if graph.has_several_labels else None)
        self.kept: dict[Size, list[tuple[Patterns, np.ndarray]]] = {}
        self.made = 0

    def keep(self, batch: Patterns, flags: np.ndarray, images: np.ndarray) -> None:
        """`images` has each pattern's number of images, or NaN where that is not known."""
        if flags.any():
            size = batch.labels.shape[1], batch.edges.shape[1]
            self.kept.setdefault(size, []).append((batches.taken(batch, flags), images[flags]))

    def sizes(self, level: int) -> Iterator[Size]:
        """Yield the size of each wave of a level, for as long as it has parents."""
        if level == 1:
            yield 1, 0
        n_vertices, n_edges = level, level - 1
        while any(m >= n_edges - 1 for _, m in self.kept) and n_vertices > 1:
            if any((k, n_edges - 1) in self.kept for k in (n_vertices - 1, n_vertices)):
                yield n_vertices, n_edges
            n_edges += 1

    def wave(self, size: Size) -> "Wave":
        return Wave(self, size, self.parents_of(size))

    def parents_of(self, size: Size) -> Patterns | None:
        """The fewest images first: a child is numbered like its first parent, and extends that."""
        n_vertices, n_edges = size
        smaller = self.kept.pop((n_vertices - 1, n_edges - 1), [])
        kept = [(batches.widened(batch), images) for batch, images in smaller]
        kept += self.kept.get((n_vertices, n_edges - 1), [])
        if not kept:
            return None
        parents, images = zip(*kept, strict=True)
        order = np.argsort(np.concatenate(images), stable=True)
        return batches.taken(batches.joined(parents), order)

    def keep_only_within(self, level: int, wholes: list[int]) -> None:
        """Of a level's patterns, keep `wholes` and their subpatterns on the same vertices."""
        wanted = np.array(wholes, np.int64)
        for size in sorted((size for size in self.kept if size[0] == level), reverse=True):
            for batch, images in self.kept.pop(size):
                self.keep(batch, np.isin(batch.serials, wanted), images)
            wanted = np.concatenate([wanted, *(its.parents for its, _ in self.kept.get(size, []))])

    def finish_level(self, level: int) -> bool:
        """Forget what no later level needs, and say whether this one kept anything."""
        self.kept = {size: kept for size, kept in self.kept.items() if size[0] == level}
        return bool(self.kept)

    def narrow_alphabet(self, kept: Patterns) -> None:
        """Only kept vertices can end an edge, and only kept edges can be added to anything."""
        arms = self.alphabet.arms
        if not kept.edges.shape[1] and self.graph.has_several_labels:
            self.alphabet = alphabet_of(self.graph, np.isin(self._labels, kept.labels))
        elif not kept.edges.shape[1]:
            self.alphabet = only(self.alphabet, np.isin(arms[:, END], kept.labels))
        elif kept.edges.shape[1] == 1:
            near = kept.labels[np.repeat(np.arange(len(kept.labels)), np.diff(kept.first_link))]
            seen = kept.additions[:, :5].copy()
            seen[:, NEAR], seen[:, FAR] = near[kept.places == 0], 0
            self.alphabet = only(self.alphabet, np.isin(_as_texts(arms), _as_texts(seen)))


class Wave:
    """The candidates of one size, in batches, in an order that no thread can change."""

    def __init__(self, generator: CandidateGenerator, size: Size, parents: Patterns | None) -> None:
        self.generator, self.size = generator, size
        self.n_vertices, self.n_edges = size
        self.tries = self.tried = self.made = 0
        self.parents = parents or batches.vertices(np.zeros(0))
        if parents:
            generator.narrow_alphabet(parents)
            slots = 1 << len(parents.parents).bit_length()
            self._fruitful = additions.Fruitful(np.zeros(slots, int), np.zeros((slots, 2), int))
            additions.mark_fruitful(parents, self._fruitful)
            self._whole = self._open(0, 1, TRIES_OF_A_WHOLE)

    @property
    def expected(self) -> int:
        """An estimate of the number of candidates, which is right once all have been made."""
        # Before there is anything to go by, count on about three ways to each candidate.
        return self.made + round((self.made + 1) / (self.tried + 3) * (self.tries - self.tried))

    def __iter__(self) -> Iterator[Patterns]:
        generator = self.generator
        for batch in self._parts():
            batch = batches.taken(batch, generator.admits(batch))
            if count := len(batch.serials):
                yield batch._replace(serials=self._number(count))

    def _number(self, count: int) -> np.ndarray:
        self.made += count
        self.generator.made += count
        return np.arange(self.generator.made - count, self.generator.made)

    def _parts(self) -> Iterator[Patterns]:
        if self.n_vertices == 1:
            yield batches.vertices(np.arange(len(self.generator.alphabet.start) - 1))
            return
        is_whole = self.tries <= TRIES_OF_A_WHOLE
        n_parts = min(self.tries, 1) if is_whole else min(self.tries // TRIES_OF_A_PART, MOST_PARTS)
        for part in range(n_parts):
            tries, kinds = self._whole if is_whole else self._open(part, n_parts, self.tries)
            n_calls = len(tries) // TRIES_OF_A_CALL + 1
            shares = [tries[places] for places in places_by_code(kinds % n_calls)]
            found = []
            for share, children in self._spread(self._children, filter(len, shares)):
                self.generator.charge(costs.tries(len(share), self.n_vertices, self.n_edges))
                found.append(children)
            self.tried += len(tries)
            if found:
                yield batches.joined(found)

    def _spread(self, function: Callable[[Any], Any], items: Iterable[Any]) -> Iterator[Any]:
        return self.generator.spread(lambda item: (item, function(item)), items)

    def _open(self, part: int, n_parts: int, most: int) -> tuple[np.ndarray, np.ndarray]:
        """Count a part's additions, and return them with their kinds unless they pass `most`."""
        alphabet, n = self.generator.alphabet, len(self.parents.labels)
        tests = self.n_vertices * int(np.diff(alphabet.start).max()) + self.n_vertices**2
        stride = max(TESTS_OF_A_CALL // tests, 1)

        def call(begin: int) -> tuple[np.ndarray, np.ndarray, int]:
            span, room = (begin, min(begin + stride, n), part, n_parts), TRIES_OF_A_CALL * 8
            while True:
                tries, kinds = np.empty((room, 6), np.int32), np.empty(room, np.int64)
                room, made = additions.open_additions(
                    self.parents, alphabet, self._fruitful, span, tries, kinds
                )
                if room <= len(tries):
                    return tries[:room].copy(), kinds[:room].copy(), made

        found: list[tuple[np.ndarray, np.ndarray]] = []
        count = 0
        for tries, kinds, made in self.generator.spread(call, range(0, n, stride)):
            self.generator.charge(costs.additions(made))
            count += len(tries)
            found = [*found, (tries, kinds)] if count <= most else [(tries[:0], kinds[:0])]
        self.tries = max(self.tries, count)
        tries, kinds = map(np.concatenate, zip(*found, strict=True))
        return tries, kinds

    def _children(self, tries: np.ndarray) -> Patterns:
        """Return the distinct patterns that some additions give, but those that lack a parent."""
        tries, labels, edges = self._added(tries)
        k, m, n = self.n_vertices, self.n_edges, len(tries)
        scratch = isomorphism.make_scratch(k, m, self.generator.alphabet.directed)
        colours = np.empty((n, k), np.uint64)
        isomorphism.colour(labels, edges, scratch, colours)
        digests = colours.sum(axis=1)
        first, places, added = np.full(n, -1), np.empty((n, k), np.int8), np.empty(n, np.int32)
        order = np.argsort(digests, stable=True)
        isomorphism.identify(edges, colours, order, digests, scratch, first, places, added)
        places[(places == k - 1) & (tries[:, FAR, None] == NEW)] = NEW

        distinct, links = np.flatnonzero(first == np.arange(n)), np.argsort(first, stable=True)
        children = Patterns(
            distinct,
            labels[distinct],
            edges[distinct],
            np.tile(np.arange(k + m, dtype=np.int32), (len(distinct), 1)),
            np.empty(len(distinct), np.int64),
            np.append(0, np.cumsum(np.bincount(first)[distinct])),
            self.parents.serials[tries[links, PATTERN]],
            tries[links],
            places[links],
            added[links],
        )
        isomorphism.find_orbits(
            children.edges, colours[distinct], scratch, children.orbits, children.automorphisms
        )
        additions.have_all_parents(children, flags := np.empty(len(distinct), bool))
        return batches.taken(children, flags)

    def _added(self, tries: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Return the tries, and each parent's labels and edges with its addition last."""
        parents = self.parents
        labels, grows = parents.labels[tries[:, PATTERN]], tries[:, FAR] == NEW
        labels[grows, -1] = tries[grows, END]
        edge = tries[:, [NEAR, FAR, LABEL]]
        edge[grows, 1] = labels.shape[1] - 1
        backwards = tries[:, BACK] == 1
        edge[backwards, :2] = edge[backwards, 1::-1]
        edges = np.empty((len(tries), parents.edges.shape[1] + 1, 3), np.int32)
        edges[:, :-1], edges[:, -1] = parents.edges[tries[:, PATTERN]], edge
        return tries, labels, edges


def _as_texts(rows: np.ndarray) -> np.ndarray:
    """One value for each row, by which sets of rows can be compared."""
    return rows.view(f"S{rows.shape[1] * rows.itemsize}").ravel()
