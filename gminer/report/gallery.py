"""The data of the report's gallery: which patterns it holds, their drawings and their kin."""

import math
from collections import defaultdict
from collections.abc import Hashable
from itertools import count
from typing import Any

import numpy as np
import pyarrow as pa

from gminer.patterns.pattern import Pattern
from gminer.patterns.subpatterns import parents_among
from gminer.report.digits import count_text, z_score
from gminer.report.drawing.captions import shown
from gminer.report.drawing.svg import HOLE, LINES_OF_A_FILE, Artist, edge_texts
from gminer.report.terms import n_graphs, support_phrase
from gminer.results import Examples, Row, records, tested_columns
from gminer.store.run import RunFacts
from gminer.tables.arrays import to_arrow, to_numpy
from gminer.text import printable

LINES_OF_A_LABEL = 3
COPIED = ("id", "pattern", "name", "support", "upper", "exact", "undecided")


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
        self.patterns = [row.pattern for row in self.rows]
        self.notations: list[str] = [record["pattern"] for record in self.records]
        self.parents = parents_among(self.patterns)

    def lacking(self, examples: Examples) -> list[int]:
        """The patterns that occur and have no examples, the best first."""
        return [
            at
            for at in self.by_merit
            if self.rows[at].images != 0 and self.notations[at] not in examples
        ]

    def data(self, examples: Examples) -> dict[str, Any]:
        """What the page's script reads. Texts that repeat are stored once, and numbered."""
        patterns = self.patterns
        artist, in_full = Artist(patterns, LINES_OF_A_LABEL), Artist(patterns, LINES_OF_A_FILE)
        skeletons, pieces, vertices, labels = (_numbering() for _ in range(4))

        def drawn(artist: Artist, pattern: Pattern) -> list[int]:
            skeleton, fillings = artist.drawing(pattern)
            return [skeletons[skeleton], *map(pieces.__getitem__, fillings)]

        def is_cut(pattern: Pattern) -> bool:
            kinds = edge_texts(pattern)
            return bool(cut := artist.cut_labels) and not cut.isdisjoint((*pattern.labels, *kinds))

        of_edges = {text for one in patterns for _, _, text in one.edges if text is not None}
        occurrences = []
        for notation in self.notations:
            ids, names = examples.get(notation, ([], []))
            occurrences.append([*map(vertices.__getitem__, zip(ids, names or ids, strict=True))])
        columns: dict[str, list[Any]] = {
            **{
                name: [record.get(name) for record in self.records]
                for name in (*COPIED, *self.scores)
            },
            "supportText": [support_phrase(row, n_graphs(self.run)) for row in self.rows],
            "images": [None if row.images is None else str(row.images) for row in self.rows],
            "imagesText": [count_text(row) for row in self.rows],
            "embeddings": [row.embeddings and f"{row.embeddings:,}" for row in self.rows],
            "labels": [[labels[label] for label in pattern.labels] for pattern in patterns],
            "edges": [
                [n for a, b, label in pattern.edges for n in (a, b, labels[label])]
                for pattern in patterns
            ],
            "drawing": [drawn(artist, pattern) for pattern in patterns],
            "opened": [drawn(in_full, one) if is_cut(one) else None for one in patterns],
            "parents": [[parent.at for parent in its] for its in self.parents],
            "occurrences": occurrences,
        }
        for name in self.scores:  # JSON has no infinity
            if name.endswith("z_score"):
                columns[name] = [z_score(row, name.removesuffix("z_score")) for row in self.rows]
            columns[name] = [v if v is None or math.isfinite(v) else str(v) for v in columns[name]]
        return {
            "columns": columns,
            "skeletons": [[None if p == HOLE else pieces[p] for p in one] for one in skeletons],
            "pieces": list(pieces),
            "names": max((pattern.names for pattern in patterns), key=len, default=()),
            "vertices": [[printable(text) for text in dict.fromkeys(v)] for v in vertices],
            "labels": list(labels),
            "shownLabels": [None if label is None else shown(label) for label in labels],
            "vertexLabels": [
                [
                    labels[label],
                    artist.colours[label],
                    " ".join(its.lines) if its.is_cut else shown(label),
                ]
                for label, its in artist.vertex_captions.items()
            ],
            "edgeLabels": [labels[label] for label in sorted(of_edges)],
        }


def by_merit(table: pa.Table, run: RunFacts) -> np.ndarray:
    """The rows' places: the best of each size, then the second best of each, and so on."""
    if run.is_census or not table.num_rows:  # a census has the most telling first
        return np.arange(table.num_rows)
    return _in_turn(table, _column(table, "n_vertices"))


def cross_section(table: pa.Table, run: RunFacts, most: int) -> np.ndarray:
    """The places of a few rows that span all numbers of vertices and edges, and so show cycles."""
    if run.is_census or not table.num_rows:
        return by_merit(table, run)[:most]
    sizes = _column(table, "n_vertices").astype(np.int64) << 32 | _column(table, "n_edges")
    span = max(len(np.unique(sizes)), min(most, table.num_rows))
    return _in_turn(table, sizes)[np.linspace(0, span - 1, min(most, span)).round().astype(int)]


def _in_turn(table: pa.Table, sizes: np.ndarray) -> np.ndarray:
    order = np.lexsort((-_column(table, "support"), sizes))
    ranks = np.arange(len(order)) - np.searchsorted(sizes[order], sizes[order])
    return order[np.argsort(ranks, kind="stable")]


def _column(table: pa.Table, name: str) -> np.ndarray:
    return to_numpy(table[name].combine_chunks())


def _numbering() -> dict[Any, int]:
    numbers: dict[Hashable, int] = defaultdict(count().__next__)
    return numbers
