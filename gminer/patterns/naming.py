"""What a row calls its pattern: an id, and the order of its vertices. Many are named at once.

Released ids never change. One is a digest of the form that BLISS gives to the coloured graph below,
and the reading order starts from that form too, so that it is the same in every run.
"""

import hashlib
import json
from collections import defaultdict
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from igraph import GraphBase

from gminer.patterns.kernels import reading
from gminer.patterns.pattern import Label, Pattern, label_order
from gminer.tables.pasting import pasted

BASE_32 = "abcdefghijklmnopqrstuvwxyz234567"


class Alike(NamedTuple):
    """Patterns with the same numbers of vertices and edges, whose codes are in order of text."""

    labels: np.ndarray  # (patterns, k)
    edges: np.ndarray  # (patterns, m, 3) rows (tail, head, label)
    vertex_labels: list[Label]
    edge_labels: list[Label]
    directed: bool
    timed: bool

    @classmethod
    def of_codes(
        cls,
        labels: np.ndarray,
        edges: np.ndarray,
        vertex_labels: Sequence[Label],
        edge_labels: Sequence[Label],
        directed: bool,
        timed: bool,
    ) -> "Alike":
        labels, of_vertices = _in_order_of_text(labels, vertex_labels or (None,))
        edges = edges.astype(np.int64)
        edges[:, :, 2], of_edges = _in_order_of_text(edges[:, :, 2], edge_labels or (None,))
        return cls(labels, edges, of_vertices, of_edges, directed, timed)

    @classmethod
    def of(cls, patterns: list[Pattern]) -> "Alike":
        code: dict[Label, int] = defaultdict(lambda: len(code))
        first, n = patterns[0], len(patterns)
        labels = np.array([[code[label] for label in one.labels] for one in patterns])
        edges = [(a, b, code[label]) for one in patterns for a, b, label in one.edges]
        table = np.array(edges, np.int64).reshape(n, first.n_edges, 3)
        return cls.of_codes(labels, table, [*code], [*code], first.directed, first.timed)

    def patterns(self) -> list[Pattern]:
        labels = np.array(self.vertex_labels, object)[self.labels].tolist()
        edges = _shared_tuples(self.edges, self.edge_labels)
        return [
            Pattern(tuple(its_labels), tuple(its_edges), self.directed, (), self.timed)
            for its_labels, its_edges in zip(labels, edges, strict=True)
        ]

    def moved(self, places: np.ndarray) -> "Alike":
        """Vertex i of each pattern becomes `places[pattern, i]`. Events keep their order."""
        rows, labels = np.arange(len(places))[:, None], np.empty_like(self.labels)
        labels[rows, places] = self.labels
        tails, heads = places[rows, self.edges[:, :, 0]], places[rows, self.edges[:, :, 1]]
        if not self.directed:
            tails, heads = np.minimum(tails, heads), np.maximum(tails, heads)
        keys = tails << 40 | heads << 32 | self.edges[:, :, 2]
        keys = keys if self.timed else np.sort(keys)
        edges = np.stack((keys >> 40, keys >> 32 & 0xFF, keys & 0xFFFFFFFF), axis=2)
        return self._replace(labels=labels, edges=edges)


def name(alike: Alike) -> tuple[list[str], Alike]:
    """Return the ids, and the patterns renumbered so that their notation reads a, b, c, …"""
    forms = alike.moved(_canonical_places(alike))
    places = np.full(forms.labels.shape, -1 if forms.edges.size else 0)
    in_order = reading.place_as_they_appear if forms.timed else reading.place_depth_first
    in_order(forms.edges, forms.directed, places)
    return _ids(forms), forms.moved(places)


def named(patterns: Sequence[Pattern]) -> list[tuple[str, Pattern]]:
    """Return the id and the reading order of patterns of any sizes."""
    kinds: dict[tuple, list[Pattern]] = defaultdict(list)
    for pattern in dict.fromkeys(patterns):
        kinds[pattern.n_vertices, pattern.n_edges, pattern.directed, pattern.timed].append(pattern)
    names: dict[Pattern, tuple[str, Pattern]] = {}
    for its in kinds.values():
        ids, ordered = name(Alike.of(its))
        names.update(zip(its, zip(ids, ordered.patterns(), strict=True), strict=True))
    return [names[pattern] for pattern in patterns]


def ids_of(patterns: Sequence[Pattern]) -> list[str]:
    return [id for id, _ in named(patterns)]


def _canonical_places(alike: Alike) -> np.ndarray:
    """BLISS knows vertex colours only, so edges that differ get a coloured vertex in the middle."""
    (n, k), m = alike.labels.shape, alike.edges.shape[1]
    of_vertices, ends = _ranks(alike.labels), alike.edges[:, :, :2]
    middles = np.broadcast_to(np.arange(k, k + m), (n, m))
    of_edges = middles if alike.timed else k + _ranks(alike.edges[:, :, 2])
    is_split = (of_edges > k).any(axis=1) | alike.timed
    halves = np.stack((ends[:, :, 0], middles, middles, ends[:, :, 1]), axis=2).reshape(n, 2 * m, 2)
    places = np.empty((n, k), np.int64)
    for rows, pairs, colours in (
        (~is_split, ends, of_vertices),
        (is_split, halves, np.hstack((of_vertices, of_edges))),
    ):
        if rows.any():
            order = _canonical_orders(pairs[rows], colours[rows], alike.directed)
            places[rows] = np.argsort(order[order < k].reshape(-1, k))
    return places


def _canonical_orders(pairs: np.ndarray, colours: np.ndarray, directed: bool) -> np.ndarray:
    """The only work that Python does for each pattern. GraphBase is far lighter than Graph."""
    size = colours.shape[1]
    orders = (
        GraphBase(size, its_pairs, directed).canonical_permutation(None, its_colours)
        for its_pairs, its_colours in zip(_shared_tuples(pairs), colours.tolist(), strict=True)
    )
    return np.fromiter(chain.from_iterable(orders), np.int64, colours.size)


def _ids(forms: Alike) -> list[str]:
    """An id starts with a letter, so no tool reads a number."""
    tails, heads, codes = np.moveaxis(forms.edges, 2, 0)
    numbers = [f"{vertex}, " for vertex in range(forms.labels.shape[1])]
    labels = pasted(", ", ([*map(json.dumps, forms.vertex_labels)], forms.labels))
    edges = pasted(
        ", ",
        ([f"[{number}" for number in numbers], tails),
        (numbers, heads),
        ([f"{json.dumps(label)}]" for label in forms.edge_labels], codes),
    )
    end = json.dumps(forms.directed and bool(codes.size)) + "]" + "in time" * forms.timed
    texts = (f"[[{one}], [{other}], {end}" for one, other in zip(labels, edges, strict=True))
    digests = b"".join([hashlib.sha256(text.encode()).digest()[:8] for text in texts])
    words = np.frombuffer(digests, ">u8")[:, None] >> np.arange(59, 8, -5, dtype=np.uint64)
    return ["p" + id for id in pasted("", (BASE_32, (words & 31).astype(np.int64)))]


def _in_order_of_text(codes: np.ndarray, labels: Sequence[Label]) -> tuple[np.ndarray, list[Label]]:
    """Return new codes for just the labels that are in use, and those labels."""
    used, places = _distinct(codes)
    ordered = sorted((label_order(labels[code]), at, code) for at, code in enumerate(used.tolist()))
    ranks = np.argsort([at for _, at, _ in ordered])
    return ranks[places], [labels[code] for _, _, code in ordered]


def _ranks(codes: np.ndarray) -> np.ndarray:
    """Each code's rank among those of its own row, so that a form holds across graphs."""
    rows = np.arange(len(codes))[:, None]
    places = _distinct(rows * (codes.max(initial=0) + 1) + codes)[1]
    return places - places.min(axis=1, keepdims=True, initial=places.size)


def _shared_tuples(table: np.ndarray, labels: Sequence[Label] | None = None) -> list[list[tuple]]:
    """Make each distinct pair, or edge with its label, once: Python's objects are the cost."""
    shape = tuple(table.max(axis=(0, 1), initial=0) + 1)
    used, places = _distinct(np.ravel_multi_index(tuple(np.moveaxis(table, 2, 0)), shape))
    columns = [column.tolist() for column in np.unravel_index(used, shape)]
    if labels is not None:
        columns[2] = [labels[code] for code in columns[2]]
    return np.fromiter(zip(*columns, strict=True), object, len(used))[places].tolist()


def _distinct(codes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the distinct codes in order, and each code's place among them."""
    if codes.max(initial=0) > 16 * codes.size + (1 << 14):
        return np.unique(codes, return_inverse=True)
    is_used = np.bincount(codes.ravel()) > 0
    return np.flatnonzero(is_used), (np.cumsum(is_used) - 1)[codes]
