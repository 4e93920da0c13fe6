"""A pattern as a user wrote it, before it is checked against a graph."""

from pathlib import Path
from typing import Any

from igraph import GraphBase

from gminer.errors import InputError
from gminer.patterns.pattern import LETTERS, MAX_EDGES, MAX_EVENTS, MAX_VERTICES, Label, Pattern


class Draft:
    """Every way of writing a pattern fills one of these."""

    def __init__(self) -> None:
        self.vertices: dict[str, Label] = {}
        self.edges: list[tuple[str, str, Label]] = []
        self.arrows: bool | None = None  # None: the edges are directed if the graph's are
        self.timed: bool | None = None  # None: the edges are events if the graph's are
        self.options: dict[str, Any] = {}  # the graph and graph options that its file names
        self.source = ""  # the file and line, for messages
        self.file: Path | None = None
        self.measure: str | None = None  # if it is a result row
        self.filler: Label = None  # a label that may stand for none in its format

    @classmethod
    def of(cls, pattern: Pattern) -> "Draft":
        draft = cls()
        names = pattern.names
        draft.vertices = dict(zip(names, pattern.labels, strict=True))
        draft.edges = [(names[a], names[b], label) for a, b, label in pattern.edges]
        draft.arrows = pattern.directed if pattern.edges else None
        draft.timed = pattern.timed or None
        return draft

    def add_vertex(self, name: str, label: Label = None) -> None:
        known = self.vertices.get(name)
        if None not in (known, label) and known != label:
            raise InputError(
                f"Pattern vertex {name!r} has two labels, {known!r} and {label!r}. Keep one."
            )
        self.vertices[name] = known if label is None else label
        if len(self.vertices) > MAX_VERTICES:
            raise InputError(f"The pattern is over the limit of {MAX_VERTICES} vertices.")

    def add_edge(self, source: str, target: str, label: Label = None) -> None:
        if source == target:
            raise InputError(
                f"The pattern has a self-loop at {source!r}. Graphs are read without self-loops, "
                "so remove it, or give the two ends different names."
            )
        self.add_vertex(source)
        self.add_vertex(target)
        self.edges.append((source, target, label))
        if len(self.edges) > MAX_EDGES:
            raise InputError(f"The pattern is over the limit of {MAX_EDGES:,} edges.")

    def drop_fillers(self, on_vertices: bool, on_edges: bool) -> None:
        """Take the filler off the vertices, or the edges, if it is their only label."""
        if on_vertices and set(self.vertices.values()) == {self.filler}:
            self.vertices = dict.fromkeys(self.vertices)
        if on_edges and {label for _, _, label in self.edges} == {self.filler}:
            self.edges = [(a, b, None) for a, b, _ in self.edges]

    def finish(self, directed: bool, timed: bool = False) -> Pattern:
        """Return the pattern for a graph that is `directed` or not, and has events or not."""
        if not self.vertices:
            raise InputError('The pattern is empty. Give it edges, such as [["a", "b"]].')
        if self.arrows and not directed:
            raise InputError(
                "The pattern has arrows, but the graph is undirected. Add --directed, or write --."
            )
        if self.arrows is False and directed:
            raise InputError(
                "The graph is directed, but the pattern is not. Write ->, or add --undirected."
            )
        self._check_order(timed)
        if not timed:
            self._refuse_repeats(directed)
        names = list(self.vertices)
        if numbered := all(name.isdecimal() for name in names):
            names.sort(key=number_order)
        edges = tuple((names.index(a), names.index(b), label) for a, b, label in self.edges)
        reached = GraphBase(len(names), [edge[:2] for edge in edges]).subcomponent(0)
        if len(reached) < len(names):
            apart = next(name for at, name in enumerate(names) if at not in reached)
            raise InputError(
                f"The pattern is not connected: no edges lead from {names[0]!r} to {apart!r}. "
                "Join its parts, or ask for each alone."
            )
        labels = tuple(self.vertices[name] for name in names)
        pattern = Pattern(labels, edges, directed, timed=timed)
        if numbered:
            names = list(LETTERS[: len(names)])  # numbers would be taken for the graph's own ids
        pattern = pattern.moved(list(range(len(names))))
        edges = pattern.edges if timed else tuple(dict.fromkeys(pattern.edges))
        return pattern._replace(edges=edges, given_names=tuple(names))

    def _check_order(self, timed: bool) -> None:
        if self.timed and not timed:
            raise InputError(
                "The pattern is of events in order, but the graph has no times. "
                "Add --time and --within."
            )
        if timed and self.timed is False and len(self.edges) > 1:
            raise InputError(
                "With --time, edges happen in the order in which they are written, and these have "
                "none. Write them one by one, as in a -> b, b -> a."
            )
        if timed and len(self.edges) > MAX_EVENTS:
            raise InputError(f"The pattern is over the limit of {MAX_EVENTS} events.")

    def _refuse_repeats(self, directed: bool) -> None:
        """To merge them would measure another pattern than the one that was asked for.

        A plain list of edges, though, may name an undirected edge once from each end.
        """
        by_order, seen = directed or self.arrows is None, set()
        for a, b, label in self.edges:
            if (edge := ((a, b) if by_order else frozenset((a, b)), label)) in seen:
                raise InputError(
                    f"The pattern has the edge {a} {'->' if directed else '--'} {b} twice, and "
                    "graphs are read with repeated edges merged. Keep one, label them apart, or "
                    "add --time."
                )
            seen.add(edge)


def number_order(digits: str) -> tuple[int, str]:
    return len(digits), digits
