"""The support of patterns that a user names, with bounds that can be read as they close."""

from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

import pyarrow as pa

from gminer.config.search import SupportOptions
from gminer.matching.index import Index
from gminer.matching.matcher import Matcher
from gminer.matching.wildcards import Subgraphs
from gminer.measures.bounds import Bounds, Goal
from gminer.measures.registry import measure
from gminer.mining.executor import Context, Executor
from gminer.patterns.canonical import canonical, count_automorphisms, pattern_id
from gminer.patterns.pattern import Pattern
from gminer.report.occurrences import Occurrences
from gminer.report.rows import Row
from gminer.work import Meter

T = TypeVar("T")


@dataclass(frozen=True)
class Support(Row):
    """A pattern's row, and the way to its images."""

    query: "Query" = field(repr=False, compare=False)
    bounds: Bounds = field(repr=False, compare=False)

    def occurrences(self, max_occurrences: int | None = None) -> pa.Table:
        """Return the images in the graph's own ids: all that have weight, then others to a limit.

        The table's metadata has `cut`, which says whether the limit left any out.
        """
        found = self._occurrences(max_occurrences)
        table = pa.Table.from_batches(self.query.run(found.to_list), found.schema)
        return table.replace_schema_metadata({"cut": str(found.cut).lower()})

    def write_occurrences(
        self, path: str | Path, max_occurrences: int | None = None
    ) -> Occurrences:
        """Stream the same table to a CSV or Parquet file. The result has `rows` and `cut`."""
        found = self._occurrences(max_occurrences)
        self.query.run(lambda meter: found.write(Path(path), meter))
        return found

    def _occurrences(self, most: int | None) -> Occurrences:
        options = self.query.options
        most = options.max_occurrences if most is None else most
        return Occurrences(self.query.index, self.pattern, self.bounds.packing, options.tau, most)


class Query:
    """Measures patterns in one graph. Iterate over it once for their rows."""

    def __init__(
        self, index: Index, patterns: list[Pattern], options: SupportOptions, deadline: float
    ) -> None:
        self.deadline = deadline
        self.index, self.patterns, self.options = index, patterns, options
        self.so_far: dict[int, Bounds] = {}  # of the patterns begun whose rows are still to come
        self.done = 0

    def __iter__(self) -> Iterator[Support]:
        with closing(Executor(self.index, self.options, self.deadline)) as executor:
            for number, row in executor.map(self._measure, range(len(self.patterns)), int):
                del self.so_far[number]
                self.done += 1
                yield row

    def unfinished(self) -> list[Support]:
        """The bounds that have been proved for the patterns that have no row yet."""
        return [
            self._row(self.patterns[number], bounds, None, None)
            for number, bounds in sorted(self.so_far.copy().items())
        ]

    def run(self, work: Callable[[Meter], T]) -> T:
        """Do work off the main thread, so that Ctrl-C can stop it."""
        with closing(Executor(self.index, self.options)) as executor:
            [(_, result)] = executor.map(lambda context, _: work(Meter(context.stop)), [0], int)
            return result

    def _measure(self, context: Context, number: int) -> Support:
        pattern, options = self.patterns[number], self.options
        matcher = Matcher(
            self.index, pattern, options.tau, Meter(context.stop), induced=options.induced
        )
        for bounds in measure(matcher, options, Goal(0, options.precision)):
            self.so_far[number] = bounds
        if bounds.images is None and not options.count:
            return self._row(pattern, bounds, None, None)
        return self._row(pattern, bounds, *self._counts(matcher, bounds.images))

    def _counts(self, matcher: Matcher, listed: int | None) -> tuple[int | None, int | None]:
        """Return the images and the embeddings."""
        subgraphs = Subgraphs(self.index, matcher.pattern)
        if subgraphs.as_listed or listed == 0:
            images = maps = matcher.count() if listed is None else listed
        elif subgraphs.countable or self.options.count:
            images = maps = 0
            for batch in matcher.passes():
                rows, _ = subgraphs.rows(batch)
                maps += len(rows)
                images += len(subgraphs.once_each(rows))
        else:
            return None, None
        return images, maps * count_automorphisms(matcher.pattern)

    def _row(
        self, pattern: Pattern, bounds: Bounds, images: int | None, embeddings: int | None
    ) -> Support:
        identity = pattern_id(canonical(pattern)[0])
        stated = bounds.stated()
        return Support(
            identity,
            pattern,
            self.options.measure,
            *stated,
            images,
            embeddings,
            False,
            self,
            bounds,
        )
