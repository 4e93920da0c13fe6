"""A pattern's images in the user's own ids, with their weights in one optimum."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa

from gminer.errors import InputError
from gminer.graph.arrays import take, to_arrow
from gminer.matching.index import Index
from gminer.matching.matcher import Matcher
from gminer.matching.wildcards import Subgraphs
from gminer.measures.bounds import Packing
from gminer.patterns.pattern import Pattern
from gminer.work import Meter

FEWEST_OF_A_BATCH = 4096


class Occurrences:
    """All the weighted images, and then others up to `most` in all.

    A measure that is no sum of weights has no packing, and its `weight` column is null.
    """

    def __init__(
        self, index: Index, pattern: Pattern, packing: Packing | None, tau: int, most: int
    ) -> None:
        self.index, self.pattern, self.packing, self.most = index, pattern, packing, most
        self.tau = max(tau, FEWEST_OF_A_BATCH)
        self.schema = occurrence_schema(pattern, index.graph.names is not None)
        self.rows = 0
        self.cut = False

    def to_list(self, meter: Meter) -> list[pa.RecordBatch]:
        return list(self._batches(meter))

    def write(self, path: Path, meter: Meter) -> None:
        from gminer.report.tables import write_table

        write_table(self._batches(meter), self.schema, path)

    def _batches(self, meter: Meter) -> Iterator[pa.RecordBatch]:
        subgraphs = Subgraphs(self.index, self.pattern)
        written: dict[bytes, int] = {}
        if self.packing is not None:
            weighted = np.flatnonzero(self.packing.weights > 0)
            rows, origin = subgraphs.rows(self.packing.images[weighted])
            rows = rows[np.unique(origin, return_index=True)[1]]
            image = [written.setdefault(key, at) for at, key in enumerate(subgraphs.keys(rows))]
            weights = np.bincount(image, self.packing.weights[weighted])
            heaviest = np.argsort(-weights, kind="stable")[: len(written)]
            yield self._batch(rows[heaviest], to_arrow(weights[heaviest]))
        for maps in Matcher(self.index, self.pattern, self.tau, meter).passes():
            rows = subgraphs.once_each(subgraphs.rows(maps)[0])
            rows = rows[np.array([key not in written for key in subgraphs.keys(rows)], bool)]
            room = max(self.most - self.rows, 0)
            self.cut, rows = len(rows) > room, rows[:room]
            zeros = to_arrow(np.zeros(len(rows)))
            yield self._batch(rows, zeros if self.packing else pa.nulls(len(rows), pa.float64()))
            if self.cut:
                return

    def _batch(self, rows: np.ndarray, weights: pa.Array) -> pa.RecordBatch:
        graph = self.index.graph
        texts = [graph.ids] if graph.names is None else [graph.ids, graph.names]
        places = range(self.pattern.n_vertices)
        columns = [
            take(text, rows[:, place]).cast(pa.string()) for text in texts for place in places
        ]
        self.rows += len(rows)
        return pa.RecordBatch.from_arrays([*columns, weights], schema=self.schema)


def occurrence_schema(pattern: Pattern, with_names: bool) -> pa.Schema:
    columns = [*pattern.names, *(f"{name}_name" for name in pattern.names if with_names)]
    if len({*columns, "weight"}) <= len(columns):
        raise InputError(
            "A pattern vertex has the name of another column of the occurrences: `weight`, or a "
            "name that ends in `_name`. Rename it."
        )
    return pa.schema([*((column, pa.string()) for column in columns), ("weight", pa.float64())])
