"""The induced census: every class of k connected vertices that occurs, with its images."""

import threading
from functools import lru_cache
from itertools import combinations

import numpy as np
from igraph import GraphBase

from gminer.counting.counter import Counter
from gminer.counting.kernels.census import DEPTH_BITS, Walk, tally
from gminer.counting.kernels.codes import LAST, NO_LABEL, PREFIX, Codes, make_codes, spelled
from gminer.counting.label_choices import LabelChoices, TooManyClasses
from gminer.counting.pairs import Kind, from_the_other_end, pairs_of
from gminer.counting.threads import on_threads
from gminer.errors import InputError
from gminer.graph.model import Graph
from gminer.matching.index import Index
from gminer.patterns.canonical import canonical
from gminer.patterns.pattern import Label, Pattern
from gminer.work import Meter, Stop

FIRST_BITS, MOST_BITS = 11, 26  # of a table of codes
MOST_CLASSES = 1_000_000  # each takes about 2 KB as a row
SETS_OF_A_BATCH = 1 << 14
SHAPES = {4: 11, 5: 34, 6: 156}  # the plain graphs of a size, as igraph numbers them


class _Sheet:
    """One thread's codes, with the class of each set that they have met."""

    def __init__(self, bits: int) -> None:
        self.bits, self.codes = bits, make_codes(bits)
        self.waiting = np.zeros((1 << bits, 2), np.int32)
        self.class_of = np.zeros(1 << bits, np.int32)  # from 1
        self.is_new = True


class Census:
    """Takes the census of graphs that have the same labels, and remembers the classes it met.

    It may be used from several threads. `size` is at least 2.
    """

    def __init__(self, size: int) -> None:
        self.size = size
        self._idle: list[_Sheet] = []
        self._lock = threading.Lock()
        self._kinds: dict[Kind, int] = {(): 0}
        self._numbers: dict[Pattern, int] = {}
        self._classes: list[Pattern] = []
        self._number_of_matrix: dict[bytes, int] = {}

    def of(self, graph: Graph, stop: Stop, jobs: int = 1) -> dict[Pattern, int]:
        """Return the images of each class that occurs, by canonical form and in no set order.

        The graph's edges need not be sorted.
        """
        if graph.has_several_labels:
            return {form: images for form, (images, _) in self.with_fits(graph, stop, jobs).items()}
        index, meter = Index(graph), Meter(stop)
        if self._is_better_counted(graph):
            shapes = _plain_shapes(self.size, graph)
            counts = Counter(index, stop, jobs).images(shapes, induced=True)
            return {shape: count for shape, count in zip(shapes, counts, strict=True) if count}
        shares = on_threads(lambda job: self._share(index, meter, job, jobs), jobs)
        totals = np.zeros(len(self._classes) + 1, np.int64)
        for classes, sets in shares:
            np.add.at(totals, classes, sets)
        found = totals.nonzero()[0]
        patterns = [self._classes[number - 1] for number in found.tolist()]
        return dict(zip(patterns, totals[found].tolist(), strict=True))

    def with_fits(self, graph: Graph, stop: Stop, jobs: int = 1) -> dict[Pattern, tuple[int, int]]:
        """The same, and the fits. Those are more than the images where labels go together."""
        if not graph.has_several_labels:
            return {form: (images, images) for form, images in self.of(graph, stop, jobs).items()}
        index, meter = Index(graph), Meter(stop)
        choices = LabelChoices(graph, MOST_CLASSES, meter)

        def shape_of(matrix: np.ndarray) -> Pattern:
            return _pattern(graph, matrix.tolist(), list(self._kinds))

        for sheet, counts in on_threads(lambda job: self._tally(index, meter, job, jobs), jobs):
            for batch in _batches(counts.nonzero()[0]):
                with self._lock:
                    matrices = self._matrices(sheet.codes, batch, graph.directed)
                try:
                    choices.add(matrices, counts[batch], shape_of)
                except TooManyClasses:
                    raise self._too_many(f"{MOST_CLASSES:,} classes") from None
        return choices.counts()

    def _is_better_counted(self, graph: Graph) -> bool:
        """Whether there are few classes, and so many sets that planning their counts pays."""
        is_plain = len(graph.vertex_labels) <= 1 and len(graph.edge_labels) <= 1
        if graph.directed or not is_plain or self.size not in SHAPES:
            return False
        degrees = np.bincount(np.concatenate((graph.sources, graph.targets))).astype(float)
        return bool((degrees ** (self.size - 1)).sum() > 10 ** (self.size + 3))

    def _tally(
        self, index: Index, meter: Meter, piece: int, pieces: int
    ) -> tuple[_Sheet, np.ndarray]:
        """Return the count of each set's code in a share of the walk, after the codes' sheet."""
        with self._lock:
            sheet = self._idle.pop() if self._idle else _Sheet(FIRST_BITS)
        while True:
            state, place, queue, distinct = np.empty((4, index.n_vertices + 1), np.int64)
            counts = np.zeros(1 << sheet.bits, np.int64)
            pairs = pairs_of(index, sheet.codes)
            stop = meter.stop.flag
            walk = Walk(
                pairs, sheet.codes, state, place, queue, distinct, sheet.waiting, counts, stop
            )
            tally(walk, index.codes, self.size, piece, pieces)
            meter.charge(0)
            if sheet.codes.room[0] >= 0:
                return sheet, counts
            if sheet.bits == MOST_BITS and sheet.is_new:
                raise self._too_many(f"{(1 << MOST_BITS) // 3:,} forms")
            if not index.graph.has_several_labels:  # a larger table may take gigabytes in vain
                is_a_set = (counts > 0) & (sheet.codes.steps[:, PREFIX] > 0)
                self._refuse_early(index.graph, sheet.codes, is_a_set.nonzero()[0], meter)
            sheet = _Sheet(min(sheet.bits + 2, MOST_BITS))

    def _share(
        self, index: Index, meter: Meter, piece: int, pieces: int
    ) -> tuple[np.ndarray, np.ndarray]:
        """Return the class of each set's code that occurs in a share of the walk, and its count."""
        sheet, counts = self._tally(index, meter, piece, pieces)
        sets = counts.nonzero()[0]
        unknown = sets[sheet.class_of[sets] == 0]
        self._refuse_early(index.graph, sheet.codes, unknown, meter)
        for batch in _batches(unknown):
            with self._lock:
                sheet.class_of[batch] = self._classify(index.graph, sheet.codes, batch, meter)
            if len(self._classes) > MOST_CLASSES:
                raise self._too_many(f"{MOST_CLASSES:,} classes")
        classes, sheet.is_new = sheet.class_of[sets], False
        self._idle.append(sheet)
        return classes, counts[sets]

    def _refuse_early(self, graph: Graph, codes: Codes, sets: np.ndarray, meter: Meter) -> None:
        """Sets whose digests differ are of different classes, and a digest needs no BLISS."""
        if len(sets) <= MOST_CLASSES:
            return
        digests = []
        for batch in _batches(sets):
            meter.charge(0)
            with self._lock:
                matrices = self._matrices(codes, batch, graph.directed)
            digests.append(_colours(matrices).sum(axis=1))
        if np.count_nonzero(np.diff(np.sort(np.concatenate(digests)))) >= MOST_CLASSES:
            raise self._too_many(f"{MOST_CLASSES:,} classes")

    def _too_many(self, most: str) -> InputError:
        _census.cache_clear()  # or its classes would count against the next graph
        return InputError(
            f"Sets of {self.size} vertices occur in over {most}. "
            "Choose a smaller --size, or fewer labels."
        )

    def _classify(self, graph: Graph, codes: Codes, sets: np.ndarray, meter: Meter) -> list[int]:
        """A class has up to k! codes. Sorting each set's vertices leaves BLISS about one."""
        matrices = _sorted(self._matrices(codes, sets, graph.directed))
        kinds, numbers = list(self._kinds), []
        for at, key in enumerate(matrices.reshape(len(sets), -1).view(f"V{matrices[0].nbytes}")):
            if (number := self._number_of_matrix.get(text := key.tobytes())) is None:
                meter.charge(0)
                form = canonical(_pattern(graph, matrices[at].tolist(), kinds))[0]
                number = self._numbers.setdefault(form, len(self._classes) + 1)
                if number > len(self._classes):
                    self._classes.append(form)
                self._number_of_matrix[text] = number
            numbers.append(number)
        return numbers

    def _matrices(self, codes: Codes, sets: np.ndarray, directed: bool) -> np.ndarray:
        """Return (sets, k, k) numbers of kinds, with the vertices' labels on the diagonal."""
        matrices = np.zeros((len(sets), self.size, self.size), np.int32)
        for depth in reversed(range(self.size)):
            rows, states = np.arange(len(sets)), codes.steps[sets, LAST]
            sets = codes.steps[sets, PREFIX]
            while len(rows):
                states, items = codes.steps[states].T
                is_pair = states != NO_LABEL
                matrices[rows[~is_pair], depth, depth] = items[~is_pair]
                rows, states, items = rows[is_pair], states[is_pair], items[is_pair]
                found, which = np.unique(items >> DEPTH_BITS, return_inverse=True)
                there = [spelled(codes, code) for code in found.tolist()]
                back = [from_the_other_end(kind, directed) for kind in there]
                earlier = items & (1 << DEPTH_BITS) - 1
                matrices[rows, earlier, depth] = self._numbered(there)[which]
                matrices[rows, depth, earlier] = self._numbered(back)[which]
        return matrices

    def _numbered(self, kinds: list[Kind]) -> np.ndarray:
        return np.array([self._kinds.setdefault(kind, len(self._kinds)) for kind in kinds], int)


def census_of_size(size: int, graph: Graph) -> Census:
    """Return this process's census for the graphs that have the labels of this one."""
    return _census(size, graph.vertex_labels, graph.edge_labels, graph.directed)


@lru_cache(maxsize=1)
def _census(size: int, *_labels: object) -> Census:
    return Census(size)


def _batches(sets: np.ndarray) -> list[np.ndarray]:
    return [sets[at : at + SETS_OF_A_BATCH] for at in range(0, len(sets), SETS_OF_A_BATCH)]


def _colours(matrices: np.ndarray) -> np.ndarray:
    """A hash of each vertex's surroundings, which doesn't depend on the order of the vertices."""
    entries = _scrambled(matrices.astype(np.uint64))
    colours = entries.diagonal(axis1=1, axis2=2)
    for _ in range(3):
        colours = _scrambled(colours + _scrambled(entries + colours[:, None, :]).sum(axis=2))
    return colours


def _sorted(matrices: np.ndarray) -> np.ndarray:
    order = _colours(matrices).argsort(axis=1)
    return matrices[np.arange(len(order))[:, None, None], order[:, :, None], order[:, None, :]]


def _scrambled(words: np.ndarray) -> np.ndarray:
    words = (words + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
    return words ^ words >> np.uint64(29)


def _pattern(graph: Graph, matrix: list[list[int]], kinds: list[Kind]) -> Pattern:
    labels = [_label(graph.vertex_labels, row[at]) for at, row in enumerate(matrix)]
    edges = [
        (b, a, _label(graph.edge_labels, arc >> 1))
        if arc & 1
        else (a, b, _label(graph.edge_labels, arc >> 1))
        for a, b in combinations(range(len(matrix)), 2)
        for arc in kinds[matrix[a][b]]
    ]
    return Pattern(tuple(labels), tuple(edges), graph.directed)


def _label(labels: tuple[str, ...], code: int) -> Label:
    return labels[code] if labels else None


def _plain_shapes(size: int, graph: Graph) -> list[Pattern]:
    labels, edge_label = (_label(graph.vertex_labels, 0),) * size, _label(graph.edge_labels, 0)
    shapes = [GraphBase.Isoclass(size, number) for number in range(SHAPES[size])]
    return [
        canonical(Pattern(labels, tuple((a, b, edge_label) for a, b in shape.get_edgelist())))[0]
        for shape in shapes
        if shape.is_connected()
    ]
