"""The support of patterns that a user names, with bounds that can be read as they close."""

import math
from collections.abc import Generator, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import msgspec
import pyarrow as pa

from gminer.config.search import SupportOptions
from gminer.errors import InputError
from gminer.files import PathLike, expanded, refuse_to_overwrite
from gminer.matching.event_sets import EventSets
from gminer.matching.index import Index
from gminer.matching.matcher import Matcher
from gminer.matching.wildcards import Subgraphs
from gminer.measures.bounds import Bounds, Goal
from gminer.measures.registry import MEASURES, check, measure, names
from gminer.mining.counts import Counting
from gminer.mining.nulls import check_model
from gminer.mining.occurrences import Occurrences
from gminer.patterns.canonical import count_automorphisms
from gminer.patterns.naming import ids_of
from gminer.patterns.pattern import Pattern
from gminer.results import Progress, Row, Uncounted
from gminer.runtime.executor import Context, Executor
from gminer.work import UNLIMITED, Meter

BYTES_OF_A_TABLE = 1 << 30  # of occurrences in memory


@dataclass(frozen=True)
class Support(Row):
    """A pattern's row, and the way to its images."""

    measure: str
    support: float
    query: "Query" = field(repr=False, compare=False)
    bounds: Bounds = field(repr=False, compare=False)

    def occurrences(self, max_occurrences: int | None = None) -> pa.Table:
        """Return all the images in the graph's own ids, those that have weight first.

        With a limit, the table's metadata has `cut`, which says whether it left any out.
        """
        found, batches, size = self._occurrences(max_occurrences), [], 0
        with closing(self.query.stream(found)) as stream:
            for batch in stream:
                batches.append(batch)
                size += batch.nbytes
                rows_to_be = min(max(self.images or 0, found.rows), found.most)
                if size * rows_to_be > BYTES_OF_A_TABLE * found.rows:
                    raise InputError(
                        f"The occurrences take over {BYTES_OF_A_TABLE >> 20:,} MiB. Stream them to "
                        "a file with write_occurrences, or give max_occurrences."
                    )
        table = pa.Table.from_batches(batches, found.schema)
        return table.replace_schema_metadata({"cut": str(found.cut).lower()})

    def write_occurrences(self, path: PathLike, max_occurrences: int | None = None) -> Occurrences:
        """Stream the same table to a CSV or Parquet file. The result has `rows` and `cut`."""
        return self.query.write(self._occurrences(max_occurrences), Path(expanded(path)))

    def write_asked_occurrences(self, most_by_default: int = UNLIMITED) -> Occurrences | None:
        """Write the file that the option `occurrences` names, within the time limit."""
        path, query = self.query.options.occurrences, self.query
        if path is None:
            return None
        return query.write(self._occurrences(None, most_by_default), Path(path), query.deadline)

    def _occurrences(self, given: int | None, by_default: int = UNLIMITED) -> Occurrences:
        options = msgspec.structs.replace(self.query.options, measure=self.measure)
        most = next(n for n in (given, options.max_occurrences, by_default) if n is not None)
        return Occurrences(self.query.index, self.pattern, self.bounds.packing, options, most)


class Query:
    """Measures patterns in one graph. Iterate over it once for a row of each and each measure."""

    def __init__(
        self, index: Index, patterns: list[Pattern], options: SupportOptions, deadline: float
    ) -> None:
        check(index.graph, options)
        check_model(index.graph, options.null)
        self.deadline = deadline
        self.index, self.patterns, self.options = index, patterns, options
        self.measures = names(options)
        self.wanted = [(pattern, name) for pattern in patterns for name in self.measures]
        self._ids = ids_of([pattern for pattern, _ in self.wanted])
        self.so_far: dict[int, Bounds] = {}  # of the rows that are begun and still to come
        self.done = 0  # rows
        self.nulls = Progress()
        self.writing: Occurrences | None = None  # until its file is whole
        self.counting: Counting[Support] = Counting(Uncounted())
        self._untested: list[Support] = []
        self._counted: dict[Pattern, tuple[int | None, int | None]] = {}

    def __getstate__(self) -> dict[str, Any]:
        """A row that goes to another process takes the graph along, for its occurrences."""
        return vars(self) | {"index": self.index.graph, "writing": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, index=Index.of(state["index"]))

    def __iter__(self) -> Iterator[Support]:
        with closing(Executor(self.index, self.options, self.deadline)) as executor:
            measured = self._measured(executor)
            is_counted = self.options.count or self.options.significance
            for row in self.counting.rows(measured, executor) if is_counted else measured:
                if self.options.significance:
                    self._untested.append(row)  # q-values depend on all the rows
                else:
                    yield row
            if self._untested:
                from gminer.mining.significance import tested

                rows, self._untested = tested(self._untested, executor, self.nulls), []
                yield from rows

    def unfinished(self, begun_only: bool = True) -> list[Support]:
        """The bounds that have been proved for the rows that are still to come."""
        so_far = self.so_far.copy()
        numbers = sorted(so_far) if begun_only else range(self.done, len(self.wanted))
        begun = [self._row(number, so_far.get(number, Bounds(0, math.inf))) for number in numbers]
        return self._untested + self.counting.waiting + begun

    def stream(
        self, found: Occurrences, deadline: float = math.inf
    ) -> Generator[pa.RecordBatch, None, None]:
        with closing(Executor(self.index, self.options, deadline)) as executor:
            batches = found.batches(Meter(executor.context.stop))
            while (batch := executor.call(lambda: next(batches, None))) is not None:
                yield batch

    def write(self, found: Occurrences, path: Path, deadline: float = math.inf) -> Occurrences:
        from gminer.tables.write import write_table

        refuse_to_overwrite(path, self.index.graph.inputs)
        self.writing = found
        with closing(self.stream(found, deadline)) as batches:
            write_table(batches, found.schema, path)
        self.writing = None
        return found

    def _measured(self, executor: Executor) -> Iterator[Support]:
        for number, row in executor.map(self._measure, range(len(self.wanted))):
            del self.so_far[number]
            self.done += 1
            yield row

    def _measure(self, context: Context, number: int) -> Support:
        pattern, name = self.wanted[number]
        options = msgspec.structs.replace(self.options, measure=name)
        matcher = Matcher(
            self.index, pattern, options.tau, Meter(context.stop), induced=options.induced
        )
        for bounds in measure(matcher, options, Goal(0, options.precision)):
            self.so_far[number] = bounds
        if pattern not in self._counted and bounds.images is not None:
            self._counted[pattern] = self._counts(matcher, bounds.images)
        met_limit = MEASURES[name].is_hard and options.precision == "exact"
        counts = self._counted[pattern] if bounds.images is not None else ()
        return self._row(number, bounds, *counts, undecided=met_limit and not bounds.stated()[2])

    def _counts(self, matcher: Matcher, listed: int) -> tuple[int | None, int | None]:
        """Return the images and the embeddings, if wildcards make no more than τ of the listed."""
        if matcher.pattern.timed:
            return EventSets(self.index, matcher.pattern).totals(matcher) if listed else (0, 0)
        subgraphs = Subgraphs(self.index, matcher.pattern)
        if subgraphs.as_listed or listed == 0:
            images = maps = listed
        elif subgraphs.countable:
            images = maps = 0
            for batch in matcher.in_any_order():
                for fits in subgraphs.fits(batch, matcher.meter):
                    maps += len(fits)
                    images += int(subgraphs.are_first(fits).sum())
                    if images > self.options.tau:
                        return None, None
        else:
            return None, None
        return images, maps * count_automorphisms(matcher.pattern)

    def _row(
        self,
        number: int,
        bounds: Bounds,
        images: int | None = None,
        embeddings: int | None = None,
        *,
        undecided: bool = False,
    ) -> Support:
        pattern, name = self.wanted[number]
        row = self._ids[number], pattern, name, *bounds.stated(), images, embeddings, undecided
        return Support(*row, self, bounds, over_tau=(bounds.over_tau and images is None) or None)
