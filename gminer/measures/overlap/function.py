"""A notion of overlap that a user gives as a function from an image to its resources."""

from collections.abc import Callable, Hashable, Iterable
from typing import Any, NamedTuple

import numpy as np

from gminer import costs
from gminer.config.overlap import ByFunction
from gminer.errors import InputError
from gminer.lp.columns import Columns
from gminer.matching.matcher import Matcher
from gminer.measures.overlap.resources import Resources
from gminer.tables.arrays import take


class Image(NamedTuple):
    """A subgraph, as a function that is given as `overlap` sees it."""

    vertices: dict[str, Any]  # id → label or None; a tuple of labels if any vertex has several
    edges: list[tuple[str, str, str | None]]  # source, target, label


class Returned(Resources):
    def __init__(self, matcher: Matcher, notion: ByFunction) -> None:
        super().__init__(matcher, notion)
        self.function: Callable[[Image], Iterable[Hashable]] = notion.function
        self.numbers: dict[Hashable, int] = {}

    def columns(self, rows: np.ndarray) -> Columns:
        graph = self.graph
        vertices = np.sort(self.matcher.index.vertex_of[rows[:, : self.k]], axis=1)
        edges = np.sort(rows[:, self.k :], axis=1)
        met = np.unique(vertices)
        ids = dict(zip(met.tolist(), take(graph.ids, met).to_pylist(), strict=True))
        vertex_labels, edge_labels = self._labels_by_code(met), graph.edge_labels or (None,)
        points = np.stack((vertices, graph.vertex_codes[vertices]), axis=2)
        lines = np.stack((graph.sources[edges], graph.targets[edges], graph.edge_codes[edges]), 2)
        lengths, entries = [], []
        for its_points, its_lines in zip(points.tolist(), lines.tolist(), strict=True):
            self.matcher.meter.charge(costs.user_function())
            image = Image(
                {ids[vertex]: vertex_labels[code] for vertex, code in its_points},
                [
                    (ids[source], ids[target], edge_labels[code])
                    for source, target, code in its_lines
                ],
            )
            used = self._numbers_of(self.function(image))
            lengths.append(len(used))
            entries += used
        self.n_resources = len(self.numbers)
        return Columns.of_lengths(np.array(lengths, int), np.array(entries), self.n_resources)

    def _labels_by_code(self, vertices: np.ndarray) -> Any:
        graph, sets = self.graph, self.graph.label_sets
        if sets is None:
            return graph.vertex_labels or (None,)
        return {
            code: tuple(graph.vertex_labels[label] for label in sets.members(code))
            for code in np.unique(graph.vertex_codes[vertices]).tolist()
        }

    def _numbers_of(self, resources: Any) -> list[int]:
        if isinstance(resources, Iterable) and not isinstance(resources, str | bytes):
            # The order of a set changes from process to process, and results must not.
            listed = sorted(resources, key=repr)
            try:
                return list({self.numbers.setdefault(key, len(self.numbers)) for key in listed})
            except TypeError:
                pass
        raise InputError(
            f"The overlap function returned {repr(resources)[:60]}. Return a list or set of the "
            "resources that the image uses, each of them hashable."
        )
