"""The census where vertices have several labels.

The walk tallies subgraphs by their vertices' sets of labels. Each way to choose one label from
every set is a pattern that the subgraph fits, and choices that are turns of each other are one.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from math import factorial

import numpy as np

from gminer.graph.label_sets import LabelSets
from gminer.graph.model import Graph
from gminer.patterns.canonical import canonical, generated, symmetries
from gminer.patterns.pattern import Pattern
from gminer.tables.arrays import places_by_code
from gminer.work import Meter

CHOICES_OF_A_BATCH = 1 << 19
MOST_CHOICES = 1 << 24  # of one subgraph


class TooManyClasses(Exception):
    pass


class LabelChoices:
    """Adds up the images and the fits of each pattern, up to `most` patterns."""

    def __init__(self, graph: Graph, most: int, meter: Meter) -> None:
        self.labels, self.sets, self.most, self.meter = graph.vertex_labels, graph.sets, most, meter
        self.shapes: dict[Pattern, _Shape] = {}

    def add(
        self, matrices: np.ndarray, counts: np.ndarray, shape_of: Callable[[np.ndarray], Pattern]
    ) -> None:
        """`matrices` are (subgraphs, k, k) kinds of pairs, with the vertices' codes between."""
        k = matrices.shape[1]
        codes = matrices.diagonal(axis1=1, axis2=2)
        if self.sets.n_choices(codes).max() > MOST_CHOICES:
            raise TooManyClasses
        bare = np.where(np.eye(k, dtype=bool), 0, matrices)
        keys = bare.reshape(len(bare), -1).view(f"V{bare[0].nbytes}").ravel()
        _, first, which = np.unique(keys, return_index=True, return_inverse=True)
        by_form = defaultdict(list)
        for at, rows in zip(first, places_by_code(which), strict=True):
            form, place = canonical(shape_of(bare[at])._replace(labels=(None,) * k))
            by_form[form].append((codes[rows][:, np.argsort(place)], counts[rows]))
        n_classes = sum(len(shape.keys) for shape in self.shapes.values())
        for form, parts in by_form.items():
            if form not in self.shapes:
                self.shapes[form] = _Shape(form, len(self.labels))
            shape = self.shapes[form]
            for batch in _batches(self.sets, *map(np.concatenate, zip(*parts, strict=True))):
                n_classes += shape.add(*batch, self.meter)
                if n_classes > self.most:
                    raise TooManyClasses

    def counts(self) -> dict[Pattern, tuple[int, int]]:
        found = {}
        for form, shape in self.shapes.items():
            codes = shape.keys[:, None] // shape.weights % len(self.labels)
            for its, (images, fits) in zip(codes.tolist(), shape.counts.T.tolist(), strict=True):
                self.meter.charge(0)
                labels = tuple([self.labels[code] for code in its])
                found[canonical(form._replace(labels=labels))[0]] = images, fits
        return found


class _Shape:
    """The patterns on one shape. A key has their labels as digits, in the turn that is lowest."""

    def __init__(self, form: Pattern, n_labels: int) -> None:
        k = form.n_vertices
        kind = np.int64 if n_labels**k < 1 << 63 else object
        self.weights = np.array([n_labels**place for place in range(k)], kind)
        self.turns = generated(symmetries(form, ()), k, factorial(k))
        self.keys, self.counts = self.weights[:0], np.zeros((2, 0), np.int64)

    def add(
        self, subgraphs: np.ndarray, labels: np.ndarray, counts: np.ndarray, meter: Meter
    ) -> int:
        """Take choices, with the subgraph of each and its count. Return how many keys are new."""
        keys = labels @ self.weights
        for turn in self.turns[1:]:
            meter.charge(0)
            keys = np.minimum(keys, labels @ self.weights[turn])
        n_known = len(self.keys)
        self.keys, numbers = np.unique(np.append(self.keys, keys), return_inverse=True)
        before, self.counts = self.counts, np.zeros((2, len(self.keys)), np.int64)
        self.counts[:, numbers[:n_known]], numbers = before, numbers[n_known:]
        once = np.unique(subgraphs << 32 | numbers, return_index=True)[1]
        np.add.at(self.counts[0], numbers[once], counts[once])
        np.add.at(self.counts[1], numbers, counts)
        return len(self.keys) - n_known


def _batches(
    sets: LabelSets, codes: np.ndarray, counts: np.ndarray
) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    for rows in sets.shares(codes, CHOICES_OF_A_BATCH):
        subgraphs, labels = sets.choices(codes[rows])
        yield np.arange(len(codes[rows]))[subgraphs], labels, counts[rows][subgraphs]
