"""The labels that a pattern must have, must not have, or may repeat only so often."""

from collections import Counter
from collections.abc import Iterator

from gminer.config.search import LabelList, MineOptions
from gminer.errors import InputError, suggest
from gminer.graph.model import Graph
from gminer.patterns.pattern import Label, Pattern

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
        self.is_active = bool(self.included or self.excluded or self.most_repeats)

    def allows(self, pattern: Pattern) -> bool:
        """What this refuses, it refuses in every superpattern too."""
        counts = _counts(pattern)
        repeats = [count for (kind, _), count in counts.items() if kind == self.repeated_kind]
        too_many = self.most_repeats is not None and max(repeats, default=0) > self.most_repeats
        return not too_many and self.excluded.isdisjoint(counts)

    def lacking(self, pattern: Pattern) -> tuple[int, int]:
        """How many of the included vertex labels, and edge labels, a pattern has yet to gain."""
        kinds = [kind for kind, _ in self.included - _counts(pattern).keys()]
        return kinds.count(VERTEX), kinds.count(EDGE)

    def _resolve(self, given: LabelList, flag: str) -> Iterator[tuple[str, Label]]:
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


def _counts(pattern: Pattern) -> Counter[tuple[str, Label]]:
    counts = Counter((VERTEX, label) for label in pattern.labels)
    counts.update((EDGE, label) for _, _, label in pattern.edges)
    return counts
