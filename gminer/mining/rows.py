"""The rows of mined patterns. They stay in columns, and become objects only if those are wanted."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from gminer.measures.bounds import Bounds
from gminer.mining.found import Found, Judged
from gminer.patterns.canonical import count_automorphisms
from gminer.patterns.json_texts import json_texts
from gminer.patterns.naming import Alike, name
from gminer.results import Row, Rows


class MinedRows(Rows):
    def __init__(self, judged: Judged, measure: str) -> None:
        batch, places, verdicts, graph = judged
        words = graph.vertex_labels, graph.edge_labels, graph.directed, graph.timed
        alike = Alike.of_codes(batch.labels[places], batch.edges[places], *words)
        self.measure, (self.ids, self.alike) = measure, name(alike)
        self.support, self.upper, self.exact = _stated(verdicts["lower"], verdicts["upper"])
        fits, automorphisms = verdicts["images"].tolist(), batch.automorphisms[places].tolist()
        if not all(automorphisms):  # too many for a machine word
            automorphisms = [*map(count_automorphisms, alike.patterns())]
        self.images = [
            None if listed is None or repeats is None else listed - repeats
            for listed, repeats in zip(fits, verdicts["repeats"].tolist(), strict=True)
        ]
        self.embeddings = [
            images and listed * times
            for images, listed, times in zip(self.images, fits, automorphisms, strict=True)
        ]
        self.over_tau = verdicts["over_tau"] & np.isnan(np.array(self.images, float))
        self.undecided = verdicts["undecided"].tolist()

    def __len__(self) -> int:
        return len(self.ids)

    def __iter__(self) -> Iterator[Row]:
        return iter(self._objects)

    def json_lines(self) -> list[str]:
        """Just what `Row.to_dict` and `json.dumps` would give, with no object for each row."""
        k, m = self.alike.labels.shape[1], self.alike.edges.shape[1]
        same = f'"n_vertices": {k}, "n_edges": {m}, "measure": "{self.measure}"'
        end = ', "timed": true}' if self.alike.timed else "}"
        columns = self.support, self.upper, self.exact, self.images, self.embeddings, self.undecided
        *numbers, undecided = (json.dumps(column)[1:-1].split(", ") for column in columns)
        over_tau = np.where(self.over_tau, ' "over_tau": true,', "").tolist()
        notations, vertices, edges = json_texts(self.alike)
        line = (
            f'{{"id": "%s", "pattern": "%s", {same}, "support": %s, "upper": %s, "exact": %s, '
            f'"images": %s, "embeddings": %s,%s "undecided": %s, '
            f'"vertices": {{%s}}, "edges": [%s]{end}'
        )
        fields = self.ids, notations, *numbers, over_tau, undecided, vertices, edges
        return [line % its for its in zip(*fields, strict=True)]

    @cached_property
    def _objects(self) -> list[Row]:
        columns = self.support, self.upper, self.exact, self.images, self.embeddings, self.undecided
        return [
            Row(id, pattern, self.measure, *values, over_tau=over_tau or None)
            for id, pattern, over_tau, *values in zip(
                self.ids, self.alike.patterns(), self.over_tau.tolist(), *columns, strict=True
            )
        ]


def rows_in_order(found: Sequence[Found], measure: str) -> Iterator[Row]:
    """The rows of patterns from any batches. Those of a batch are made when the first is due."""
    mates = defaultdict(list)
    for one in found:
        mates[id(one.candidate.batch)].append(one)
    rows: dict[int, Iterator[Row]] = {}
    for one in found:
        if (batch := id(one.candidate.batch)) not in rows:
            rows[batch] = iter(MinedRows(Judged.of(mates[batch]), measure))
        yield next(rows[batch])


def _stated(lower: np.ndarray, upper: np.ndarray) -> tuple[list, list, list]:
    """A whole number that both bounds have is stated as it is."""
    support, most, exact = lower.tolist(), upper.tolist(), [True] * len(lower)
    for at in np.flatnonzero((lower != upper) | (lower % 1 != 0)).tolist():
        support[at], most[at], exact[at] = Bounds(support[at], most[at]).stated()
    return support, most, exact
