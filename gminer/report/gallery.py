"""The data of the report's gallery: which patterns it holds, their drawings and their kin."""

import math
from collections import defaultdict
from collections.abc import Hashable
from functools import cache
from itertools import count
from typing import Any

import numpy as np
import pyarrow as pa

from gminer.patterns.canonical import canonical, pattern_id
from gminer.patterns.pattern import Pattern
from gminer.patterns.subpatterns import subpatterns
from gminer.report.digits import support_text
from gminer.report.drawing.captions import shown
from gminer.report.drawing.svg import Artist
from gminer.results import Examples, Row, records, tested_columns
from gminer.store.run import RunFacts
from gminer.tables.arrays import to_arrow, to_numpy
from gminer.text import printable

LINES_OF_A_LABEL = 2
LAYOUTS_ALWAYS, PATTERNS_FOR_A_LAYOUT = 250, 20
COPIED = ("id", "pattern", "name", "support", "upper", "exact", "undecided", "images")


class Gallery:
    """At most `most` patterns: the best of each size in turn, so that every size is there."""

    def __init__(self, table: pa.Table, run: RunFacts, most: int) -> None:
        self.run, self.table, self.total = run, table, table.num_rows
        self.scores = tested_columns(table)
        best = by_merit(table, run)[:most]
        kept = np.sort(best)
        self.records = list(records(table.take(to_arrow(kept))))
        self.rows = [Row.of_record(one, run.directed, bool(self.scores)) for one in self.records]
        self.by_merit: list[int] = np.searchsorted(kept, best).tolist()

    def best_first(self) -> list[tuple[str, Pattern]]:
        """The patterns that occur, with their notation."""
        occurring = [at for at in self.by_merit if self.rows[at].images != 0]
        return [(self.records[at]["pattern"], self.rows[at].pattern) for at in occurring]

    def data(self, examples: Examples) -> dict[str, Any]:
        """What the page's script reads. Texts that repeat are stored once, and numbered."""
        patterns = [row.pattern for row in self.rows]
        effort = LAYOUTS_ALWAYS + len(patterns) // PATTERNS_FOR_A_LAYOUT
        artist = Artist(patterns, LINES_OF_A_LABEL, effort)
        pieces, vertices, labels = _numbering(), _numbering(), _numbering()
        drawings: list[list[int]] = [[]] * len(patterns)
        for at in self.by_merit:  # the best patterns get the careful layouts
            drawings[at] = [pieces[piece] for piece in artist.pieces(patterns[at])]
        occurrences = []
        for record in self.records:
            ids, names = examples.get(record["pattern"], ([], []))
            occurrences.append([vertices[v] for v in zip(ids, names or ids, strict=True)])
        columns: dict[str, list[Any]] = {
            **{
                name: [record.get(name) for record in self.records]
                for name in (*COPIED, *self.scores)
            },
            "bounds": [support_text(row) for row in self.rows],
            "embeddings": [row.embeddings and f"{row.embeddings:,}" for row in self.rows],
            "labels": [[labels[label] for label in pattern.labels] for pattern in patterns],
            "edges": [
                [n for a, b, label in pattern.edges for n in (a, b, labels[label])]
                for pattern in patterns
            ],
            "drawing": drawings,
            "parents": self._parents(),
            "occurrences": occurrences,
        }
        for name in self.scores:  # JSON has no infinity
            columns[name] = [v if v is None or math.isfinite(v) else str(v) for v in columns[name]]
        return {
            "columns": columns,
            "pieces": list(pieces),
            "names": max((pattern.names for pattern in patterns), key=len, default=()),
            "vertices": [[printable(text) for text in dict.fromkeys(v)] for v in vertices],
            "labels": list(labels),
            "shownLabels": [None if label is None else shown(label) for label in labels],
            "vertexLabels": [[labels[label], colour] for label, colour in artist.colours.items()],
            "edgeLabels": [labels[label] for label in artist.edge_captions],
        }

    def _parents(self) -> list[list[int]]:
        """For each pattern, those in the gallery that are it with one edge less."""
        place = {row.id: at for at, row in enumerate(self.rows)}
        id_of = cache(pattern_id)

        @cache
        def find(smaller: Pattern) -> int:
            return place.get(id_of(canonical(smaller)[0]), -1)

        return [
            sorted({find(smaller) for smaller in subpatterns(row.pattern)} - {-1})
            for row in self.rows
        ]


def by_merit(table: pa.Table, run: RunFacts) -> np.ndarray:
    """The rows' places: the best of each size, then the second best of each, and so on."""
    if run.is_census or not table.num_rows:  # a census has the most telling first
        return np.arange(table.num_rows)
    sizes, supports = (to_numpy(table[name].combine_chunks()) for name in ("n_vertices", "support"))
    order = np.lexsort((-supports, sizes))
    ranks = np.arange(len(order)) - np.searchsorted(sizes[order], sizes[order])
    return order[np.argsort(ranks, kind="stable")]


def _numbering() -> dict[Any, int]:
    numbers: dict[Hashable, int] = defaultdict(count().__next__)
    return numbers
