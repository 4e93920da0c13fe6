"""The rows of a run that the terminal shows: the best of each shape, level by level.

A level's best-supported patterns are nearly always paths and stars that differ by a label, so a
plain top ten would hide every cycle.
"""

from bisect import insort
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import lru_cache
from itertools import chain, zip_longest
from typing import Any

from gminer.patterns.canonical import canonical
from gminer.patterns.names import shape_name
from gminer.patterns.pattern import Pattern
from gminer.report.terminal import pattern_table, size_text
from gminer.results import Row
from gminer.text import counted

ROWS = 10
MOST_SHAPES = 21  # which are all those of 5 vertices


class Highlights:
    """Keeps a few rows of the level that is being mined or, if the run is `ranked`, all rows."""

    def __init__(self, ranked: bool, is_saved: bool, options: Mapping[str, Any]) -> None:
        self.ranked, self.is_saved, self.options = ranked, is_saved, options
        self.all: list[Row] = []
        self.by_shape: dict[Pattern, list[Row]] = defaultdict(list)  # each the best first
        self.level, self.count = "", 0

    def add(self, row: Row) -> list[str]:
        """Return the lines of the level before, if this row starts a new one."""
        if self.ranked:
            self.all.append(row)
            return []
        timed = row.pattern.timed and bool(row.n_edges)
        level = size_text(row.n_edges if timed else row.n_vertices, timed)
        lines = self.flush() if level != self.level else []
        self.level, self.count = level, self.count + 1
        pairs = tuple([edge[:2] for edge in row.pattern.edges])
        best = self.by_shape[_shape(row.n_vertices, pairs, row.pattern.directed)]
        insort(best, row, key=_rank)
        del best[ROWS:]
        return lines

    def flush(self) -> list[str]:
        if self.all:
            rows, title = self.all, counted(len(self.all), "pattern")
        elif self.count:
            rows = self._chosen()
            title = self._title(len(rows))
        else:
            return []
        self.all, self.by_shape, self.count = [], defaultdict(list), 0
        return ["", title, *pattern_table(rows, self.options)]

    def _chosen(self) -> list[Row]:
        """Of too many shapes, each number of edges gives its best in turn, so cycles are there."""
        shapes = sorted(self.by_shape.values(), key=lambda best: _rank(best[0]))
        if len(shapes) <= MOST_SHAPES:
            rows = _in_turn(shapes)[: max(ROWS, len(shapes))]
        else:
            by_edges = defaultdict(list)
            for best, *_ in shapes:
                by_edges[best.n_edges].append(best)
            rows = _in_turn(by_edges.values())[: max(ROWS, len(by_edges))]
        return [replace(row, name=_name(row.pattern)) for row in sorted(rows, key=_rank)]

    def _title(self, shown: int) -> str:
        title = f"{counted(self.count, 'pattern')} of {self.level}"
        if shown == self.count:
            return title
        if (shapes := len(self.by_shape)) == 1:
            title += f", the top {shown}"
        elif shapes <= shown:
            title += f", the best of each of their {shapes} shapes"
        else:
            title += f", the best of {shown} of their {shapes:,} shapes"
        return title + " (--json or --out DIR gives all)" * (not self.is_saved)


@lru_cache(maxsize=1 << 14)  # rows are numbered in reading order, so few differ in their pairs
def _shape(size: int, pairs: tuple[tuple[int, int], ...], directed: bool) -> Pattern:
    bundles = Counter(pairs if directed else [(min(pair), max(pair)) for pair in pairs])
    edges = tuple([(a, b, str(parallel)) for (a, b), parallel in bundles.items()])
    return canonical(Pattern((None,) * size, edges, directed))[0]


def _name(pattern: Pattern) -> str | None:
    return shape_name(pattern) if pattern.n_vertices > 2 else None


def _rank(row: Row) -> tuple[float, ...]:
    """The lowest is the best: by the test if there was one, and then by support."""
    if (test := row.significance) is None:
        return 1, 0, -(row.support or 0)
    return test.p_value or 1, -(test.z_score or 0), -(row.support or 0)


def _in_turn(lists: Iterable[list[Row]]) -> list[Row]:
    return [row for row in chain.from_iterable(zip_longest(*lists)) if row is not None]
