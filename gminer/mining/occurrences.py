"""A pattern's images in the user's own ids, with their weights in one optimum."""

from collections.abc import Callable, Iterator

import numpy as np
import pyarrow as pa

from gminer.config.measure import MeasureOptions
from gminer.errors import InputError
from gminer.graph.model import Events
from gminer.lp import incidence
from gminer.lp.columns import Columns
from gminer.matching.event_sets import EventSets
from gminer.matching.index import Index
from gminer.matching.matcher import Matcher
from gminer.matching.wildcards import Subgraphs
from gminer.measures.bounds import Packing
from gminer.patterns.pattern import Pattern
from gminer.tables.arrays import take, to_arrow
from gminer.tables.times import as_written
from gminer.work import Meter

FEWEST_OF_A_BATCH = 4096
WEIGHING = "nu", "mis"  # the measures that are sums of weights on images
NOISE = 1e-9  # in a weight
LARGEST_DENOMINATOR = 12


class Occurrences:
    """All the weighted images, and then others up to `most` in all.

    A measure that is no sum of weights has no packing, and its `weight` column is null. An image
    that uses no resource is in no packing, and weighs 1.
    """

    def __init__(
        self,
        index: Index,
        pattern: Pattern,
        packing: Packing | None,
        options: MeasureOptions,
        most: int,
    ) -> None:
        self.index, self.pattern, self.packing, self.most = index, pattern, packing, most
        self.options, self.tau = options, max(options.tau, FEWEST_OF_A_BATCH)
        events = index.graph.events
        self.of_events = {} if events is None else _event_columns(events)
        self.schema = occurrence_schema(pattern, index.graph.names is not None, self.of_events)
        self.rows = 0
        self.cut = False

    def batches(self, meter: Meter) -> Iterator[pa.RecordBatch]:
        subgraphs = (EventSets if self.pattern.timed else Subgraphs)(self.index, self.pattern)
        matcher = Matcher(self.index, self.pattern, self.tau, meter, induced=self.options.induced)
        written: set[bytes] = set()
        if self.packing is not None:
            weighted = np.flatnonzero(self.packing.weights > 0)
            rows = self._rows_of(self.packing.images[weighted], subgraphs, meter)
            first_of: dict[bytes, int] = {}
            image = [first_of.setdefault(key, at) for at, key in enumerate(subgraphs.keys(rows))]
            firsts = list(first_of.values())
            weights = np.bincount(np.array(image, int), self.packing.weights[weighted])
            rows, weights = rows[firsts], weights[firsts].astype(float)
            if len(rows):
                weights = without_noise(weights, self._resources(rows, matcher))
            heaviest = np.argsort(-weights, kind="stable")[: np.count_nonzero(weights)]
            written = set(subgraphs.keys(rows[heaviest]))
            yield self._batch(rows[heaviest], to_arrow(weights[heaviest]))

        def others() -> Iterator[np.ndarray]:
            for maps in matcher.passes():
                for rows in map(subgraphs.once_each, subgraphs.rows(maps, meter)):
                    yield rows[np.array([key not in written for key in subgraphs.keys(rows)], bool)]

        is_free = self._test_of_free(matcher)
        if is_free:
            for free in (rows[is_free(rows)] for rows in others()):
                yield self._batch(free, to_arrow(np.ones(len(free))))
        for rows in others():
            rows = rows[~is_free(rows)] if is_free else rows
            room = max(self.most - self.rows, 0)
            self.cut, rows = len(rows) > room, rows[:room]
            zeros = to_arrow(np.zeros(len(rows)))
            has_weights = self.packing or is_free
            yield self._batch(rows, zeros if has_weights else pa.nulls(len(rows), pa.float64()))
            if self.cut:
                return

    def _rows_of(
        self, images: np.ndarray, subgraphs: Subgraphs | EventSets, meter: Meter
    ) -> np.ndarray:
        """A packing's images in the graph's numbers. Where it names no edges, any will do."""
        k = self.pattern.n_vertices
        if images.shape[1] > k:
            return np.hstack((self.index.vertex_of[images[:, :k]], images[:, k:]))
        return np.concatenate(list(subgraphs.rows(images, meter, one_each=True)))

    def _ranked(self, rows: np.ndarray) -> np.ndarray:
        k = self.pattern.n_vertices
        return np.hstack((self.index.rank_of[rows[:, :k]], rows[:, k:])).astype(np.int32)

    def _resources(self, rows: np.ndarray, matcher: Matcher) -> Columns:
        if self.options.by_vertex:
            return Columns.of_rows(rows[:, : self.pattern.n_vertices], self.index.n_vertices)
        from gminer.measures.overlap.images import Images

        images = Images(matcher, self.options.notion)
        return images.joined(images.of_rows(self._ranked(rows))).columns

    def _test_of_free(self, matcher: Matcher) -> Callable[[np.ndarray], np.ndarray] | None:
        """If images may weigh 1 for using no resource, return a function that flags them."""
        if self.options.by_vertex or self.options.measure not in WEIGHING:
            return None
        from gminer.measures.overlap.images import Images

        images = Images(matcher, self.options.notion)

        def is_free(rows: np.ndarray) -> np.ndarray:
            flags = [batch.is_free for batch in images.of_rows(self._ranked(rows))]
            return np.concatenate([np.zeros(0, bool), *flags])

        return is_free if images.may_be_free else None

    def _batch(self, rows: np.ndarray, weights: pa.Array) -> pa.RecordBatch:
        graph = self.index.graph
        texts = [graph.ids] if graph.names is None else [graph.ids, graph.names]
        places = range(self.pattern.n_vertices)
        columns = [
            take(text, rows[:, place]).cast(pa.string()) for text in texts for place in places
        ]
        events = rows[:, self.pattern.n_vertices :].T
        columns += [take(values, event) for values in self.of_events.values() for event in events]
        self.rows += len(rows)
        return pa.RecordBatch.from_arrays([*columns, weights], schema=self.schema)


def without_noise(weights: np.ndarray, columns: Columns) -> np.ndarray:
    """Round a packing's weights that are all but 0, 1 or a simple fraction, and keep it a packing.

    Such fractions can't overload a resource on their own: they would exceed 1 by a multiple of
    1 / 27,720, which is far more than they are raised. The other weights make room for them.
    """
    simple = np.full(len(weights), np.nan)
    for denominator in range(1, LARGEST_DENOMINATOR + 1):
        nearest = np.round(weights * denominator) / denominator
        simple = np.where(abs(weights - nearest) <= NOISE, nearest, simple)
    is_simple = ~np.isnan(simple)
    simple, others = np.nan_to_num(simple), np.where(is_simple, 0, weights)
    room = np.maximum(1 - incidence.loads(columns, simple), 0)
    loads = incidence.loads(columns, others)
    shares = np.divide(room, loads, out=np.ones(len(loads)), where=loads > room)
    kept = np.ones(len(weights))
    np.minimum.at(kept, incidence.owners(columns), shares[columns.entries])
    others *= kept
    return simple + np.where(others > NOISE, others, 0)


def _event_columns(events: Events) -> dict[str, pa.Array]:
    """Each event's time, its row of the table, and what is carried along."""
    cells = {name: as_written(take(its, events.places)) for name, its in events.cells.items()}
    return {"time": cells["time"], "row": to_arrow(events.rows), **cells}


def occurrence_schema(
    pattern: Pattern, with_names: bool, of_events: dict[str, pa.Array]
) -> pa.Schema:
    texts = [*pattern.names, *(f"{name}_name" for name in pattern.names if with_names)]
    columns = [(name, pa.string()) for name in texts]
    for name, values in of_events.items():
        columns += [(f"{name}_{place + 1}", values.type) for place in range(pattern.n_edges)]
    if len({*dict(columns), "weight"}) <= len(columns):
        raise InputError(
            "A pattern vertex has the name of another column of the occurrences: `weight`, a "
            "name that ends in `_name`, or one like `time_1`. Rename it."
        )
    return pa.schema([*columns, ("weight", pa.float64())])
