"""A pattern: a small connected graph whose labels are text."""

import json
import re
from functools import lru_cache
from string import ascii_lowercase
from typing import TYPE_CHECKING, Any, NamedTuple

from gminer.errors import optional

if TYPE_CHECKING:
    import igraph
    import networkx

MAX_VERTICES = 60  # the matcher keeps sets of pattern vertices in one machine word
MAX_EDGES = 4000
MAX_EVENTS = 32  # a float must hold a ceiling on the number of images
NO_STOP = -1

PLAIN = r"[\w.+]+(?:-[\w.+]+)*"  # a name or label that needs no quotes
is_plain = re.compile(PLAIN).fullmatch

Label = str | None  # None is a wildcard
Edge = tuple[int, int, Label]


class Pattern(NamedTuple):
    """Vertex i has `labels[i]`. An edge (a, b, label) runs from a to b if `directed`.

    If it is `timed`, its edges are events that happen in this order, and they may repeat.
    """

    labels: tuple[Label, ...]
    edges: tuple[Edge, ...]
    directed: bool = False
    given_names: tuple[str, ...] = ()
    timed: bool = False

    @property
    def n_vertices(self) -> int:
        return len(self.labels)

    @property
    def n_edges(self) -> int:
        return len(self.edges)

    @property
    def is_tree(self) -> bool:
        return len(self.edges) < len(self.labels)

    @property
    def names(self) -> tuple[str, ...]:
        """The names that the user gave the vertices, or else a, b, c, …"""
        return self.given_names or LETTERS[: len(self.labels)]

    def __str__(self) -> str:
        """The notation: chains of edges. A vertex shows its label where it first appears."""
        names, (labels, edges, directed, _, timed) = self.names, self
        order, stops = [*range(len(edges))], [NO_STOP] * (2 * len(edges))
        walk_chains(edges, directed, timed, order, stops)
        shown, parts = list(map(_labelled, names, labels)), []
        for at, vertex in enumerate(stops):
            if vertex != NO_STOP:
                lead = arrow(edges[order[at >> 1]][2], directed) if at & 1 else ", "
                parts.append(lead + shown[vertex])
                shown[vertex] = _quoted(names[vertex])
        return "".join(parts)[2:] or shown[0]

    def _repr_svg_(self) -> str:
        from gminer.report.notebook import on_paper

        return on_paper(self)

    def degrees(self) -> list[int]:
        degrees = [0] * len(self.labels)
        for a, b, _ in self.edges:
            degrees[a] += 1
            degrees[b] += 1
        return degrees

    def moved(self, place: list[int]) -> "Pattern":
        """Return the pattern in which vertex i has become `place[i]`, with its edges sorted.

        Events keep their order.
        """
        labels = list(self.labels)
        for old, label in enumerate(self.labels):
            labels[place[old]] = label
        directed = self.directed
        edges = [
            (tail, head, label)
            if (tail := place[a]) < (head := place[b]) or directed
            else (head, tail, label)
            for a, b, label in self.edges
        ]
        if self.timed:
            return Pattern(tuple(labels), tuple(edges), self.directed, timed=True)
        try:
            edges.sort()
        except TypeError:  # a wildcard lies parallel to a labelled edge
            edges.sort(key=lambda edge: (edge[:2], label_order(edge[2])))
        return Pattern(tuple(labels), tuple(edges), self.directed)

    def untimed(self) -> "Pattern":
        """Return the edges that the events need, each once. A pattern without time is itself."""
        if not self.timed:
            return self
        labelled = {(a, b) for a, b, label in self.edges if label is not None}
        pairs = labelled if self.directed else labelled | {(b, a) for a, b in labelled}
        edges = [edge for edge in self.edges if edge[2] is not None or edge[:2] not in pairs]
        static = Pattern(self.labels, tuple(edges), self.directed).moved([*range(self.n_vertices)])
        return static._replace(edges=tuple(dict.fromkeys(static.edges)))

    def to_igraph(self) -> "igraph.Graph":
        """Return an igraph graph with the attributes `name` and `label`, and `order` for events."""
        import igraph

        order = {"order": [*range(1, self.n_edges + 1)]} if self.timed else {}
        return igraph.Graph(
            self.n_vertices,
            [edge[:2] for edge in self.edges],
            directed=self.directed,
            vertex_attrs={"name": list(self.names), "label": list(self.labels)},
            edge_attrs={"label": [edge[2] for edge in self.edges], **order},
        )

    def to_networkx(self) -> "networkx.Graph":
        """Return a NetworkX graph with the attribute `label`; a multigraph only where needed."""
        networkx = optional("networkx")
        graph = networkx.MultiDiGraph() if self.directed else networkx.MultiGraph()
        names = self.names
        for name, label in zip(names, self.labels, strict=True):
            graph.add_node(name, label=label)
        for order, (a, b, label) in enumerate(self.edges, 1):
            graph.add_edge(
                names[a], names[b], label=label, **{"order": order} if self.timed else {}
            )
        simple = networkx.DiGraph(graph) if self.directed else networkx.Graph(graph)
        return simple if simple.number_of_edges() == self.n_edges else graph


LETTERS = tuple(first + last for first in ("", "a", "b") for last in ascii_lowercase)


def walk_chains(edges: Any, directed: bool, timed: bool, order: Any, stops: Any) -> None:
    """Put the edges' numbers, which `order` holds, in the order in which the notation has them.

    Each gets two `stops`: the vertex at which it starts a chain, if it does, and that at its end.
    This is run as it stands for one pattern, which needs no compiler, and compiled for a batch.
    """
    here, m = NO_STOP, len(edges)
    for step in range(m):
        stops[2 * step] = NO_STOP
        for at in range(step, step + 1 if timed else m):
            edge = edges[order[at]]
            if edge[0] == here or (edge[1] == here and not directed):
                break
        else:
            at, edge = step, edges[order[step]]
            here = edge[0]
            if timed and not directed and 0 < step < m - 1:  # the chain may go on
                here = edge[1] if here in (edges[step + 1][0], edges[step + 1][1]) else here
            stops[2 * step] = here
        while at > step:
            order[at - 1], order[at] = order[at], order[at - 1]
            at -= 1
        here = stops[2 * step + 1] = edge[0] + edge[1] - here


def label_suffix(label: Label) -> str:
    return "" if label is None else f":{_quoted(label)}"


@lru_cache(maxsize=1 << 14)
def _labelled(name: str, label: Label) -> str:
    return _quoted(name) + label_suffix(label)


@lru_cache(maxsize=1 << 14)
def arrow(label: Label, directed: bool) -> str:
    shaft = "-" if label is None else f"-[{_quoted(label)}]-"
    return f" {shaft}{'>' if directed else '-' if label is None else ''} "


@lru_cache(maxsize=1 << 14)
def _quoted(text: str) -> str:
    if is_plain(text):
        return text
    return json.dumps(text, ensure_ascii=not text.isprintable())


def label_order(label: Label) -> tuple[bool, str]:
    """A sort key that puts the wildcard first."""
    return label is not None, label or ""
