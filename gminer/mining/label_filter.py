"""The labels that a pattern must have, must not have, or may repeat only so often."""

from collections.abc import Iterator

import numpy as np

from gminer.config.search import LabelList, MineOptions
from gminer.errors import InputError, suggest
from gminer.graph.model import Graph
from gminer.patterns.kernels.additions import Patterns

VERTEX, EDGE = "vertex", "edge"


class LabelFilter:
    """A label is a vertex label if the graph has one of that text, and else an edge label."""

    def __init__(self, graph: Graph, options: MineOptions) -> None:
        self.known = {VERTEX: graph.vertex_labels, EDGE: graph.edge_labels}
        self.included = set(self._resolve(options.include_label, "--include-label"))
        self.excluded = set(self._resolve(options.exclude_label, "--exclude-label"))
        self.most_repeats = options.max_label_repeats
        self.repeated_kind = VERTEX if graph.vertex_labels else EDGE
        if both := self.included & self.excluded:
            raise InputError(f"The label {min(both)[1]!r} is both included and excluded.")
        if self.most_repeats and not self.known[self.repeated_kind]:
            raise InputError("--max-label-repeats needs labels, and the graph has none.")

    def allows(self, batch: Patterns) -> np.ndarray:
        """What this refuses, it refuses in every superpattern too."""
        flags = self._how_many_of(self.excluded, batch).sum(axis=0) == 0
        if self.most_repeats:
            flags &= ~repeats_more_than(_codes(batch, self.repeated_kind), self.most_repeats)
        return flags

    def lacking(self, batch: Patterns) -> tuple[np.ndarray, np.ndarray]:
        """How many of the included vertex labels, and edge labels, each pattern has yet to gain."""
        kinds = [kind for kind, _ in self.included]
        vertices, edges = self._how_many_of(self.included, batch)
        return kinds.count(VERTEX) - vertices, kinds.count(EDGE) - edges

    def _how_many_of(self, labels: set[tuple[str, str]], batch: Patterns) -> np.ndarray:
        """How many of some labels each pattern has on its vertices, and on its edges."""
        counts = np.zeros((2, len(batch.labels)), np.int64)
        for kind, text in labels:
            has_it = (_codes(batch, kind) == self.known[kind].index(text)).any(axis=1)
            counts[int(kind == EDGE)] += has_it
        return counts

    def _resolve(self, given: LabelList, flag: str) -> Iterator[tuple[str, str]]:
        for text in map(str, (given,) if isinstance(given, str) else given or ()):
            kind, _, rest = text.partition(":")
            if own := [kind for kind, labels in self.known.items() if text in labels]:
                yield own[0], text
            elif rest in self.known.get(kind, ()):
                yield kind, rest
            elif "," in text:
                yield from self._resolve(tuple(part.strip() for part in text.split(",")), flag)
            else:
                nearest = suggest(text, [*self.known[VERTEX], *self.known[EDGE]])
                cure = nearest or " `gminer info` lists its labels."
                raise InputError(f"{flag}: the graph has no label {text!r}.{cure}")


def repeats_more_than(rows: np.ndarray, most: int) -> np.ndarray:
    """Flag the rows in which some value stands more than `most` times."""
    rows = np.sort(rows, axis=1)
    return (rows[:, most:] == rows[:, :-most]).any(axis=1)


def _codes(batch: Patterns, kind: str) -> np.ndarray:
    return batch.labels if kind == VERTEX else batch.edges[:, :, 2]
