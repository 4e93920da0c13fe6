"""Checks a pattern's labels against the graph in which it is sought."""

import difflib
from collections.abc import Iterable, Iterator

from gminer.errors import InputError
from gminer.graph.model import Graph
from gminer.patterns.pattern import Label, Pattern
from gminer.text import listed

CURES = {"vertex": "--labels FILE or --vertex-label COLUMN", "edge": "--edge-label COLUMN"}


def label_warnings(pattern: Pattern, graph: Graph, outcome: str) -> list[str]:
    """Return a warning for each label that the graph lacks, unless it has none of that kind."""
    edge_labels = [label for _, _, label in pattern.edges]
    return [
        *_missing("vertex", pattern.labels, graph.vertex_labels, outcome),
        *_missing("edge", edge_labels, graph.edge_labels, outcome),
    ]


def _missing(
    kind: str, wanted: Iterable[Label], known: tuple[str, ...], outcome: str
) -> Iterator[str]:
    for label in dict.fromkeys(wanted):
        if label is None or label in known:
            continue
        if not known:
            raise InputError(
                f"The pattern has the {kind} label {label!r}, but the graph has no {kind} labels. "
                f"Add {CURES[kind]}, or take the labels off the pattern."
            )
        nearest = difflib.get_close_matches(label, known, n=4, cutoff=0)
        yield (
            f"The graph has no {kind} label {label!r}, so {outcome}. "
            f"Nearest: {listed([repr(other) for other in nearest])}."
        )
