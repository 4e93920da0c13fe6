"""The graph that is mined: text ids and labels over integer arrays."""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np
import pyarrow as pa

from gminer.graph.label_sets import LabelSets


@dataclass(frozen=True, eq=False)
class Events:
    """When a graph's edges happened, in order of time and then of edge. Times are whole ticks."""

    edges: np.ndarray  # (events,) int32
    times: np.ndarray  # (events,) int64, from about 0
    rows: np.ndarray  # (events,) each one's row of the table, from 1
    cells: dict[str, pa.Array]  # the columns that occurrences show: `time`, and those carried
    places: np.ndarray  # (events,) where each one stands in those
    unit: Fraction  # the ticks of one second or, if the times are numbers, of 1
    are_dates: bool
    first: float  # the time of tick 0, in those units
    within: int = 0  # the most ticks from a pattern's first event to its last
    window: str = ""  # the same as it was given, if it was


@dataclass(frozen=True, eq=False)
class Graph:
    """A graph with no self-loops and no repeated edges.

    Vertices are numbered by their ids and edges are sorted by (source, target, label), so the
    order of the input's lines leaves no trace. An undirected edge stands once, with
    source < target. Label codes index the sorted tuples of label texts; where a tuple is empty
    the graph has no such labels, and every code is 0. A vertex's code names its set of labels
    in `sets`, and is that of its label only while no vertex has several.
    """

    ids: pa.Array  # (n,) text
    vertex_codes: np.ndarray  # (n,) int32
    vertex_labels: tuple[str, ...]
    sources: np.ndarray  # (m,) int32
    targets: np.ndarray  # (m,) int32
    edge_codes: np.ndarray  # (m,) int32
    edge_labels: tuple[str, ...]
    directed: bool
    names: pa.Array | None = None  # (n,) text to show beside ids
    label_sets: LabelSets | None = None  # if some vertex has several labels
    parts: np.ndarray | None = None  # (n,) int32: which graph of a many-graph file
    n_parts: int = 1
    part_ids: tuple[str, ...] = ()  # (n_parts,) what the input calls each of many graphs
    classes: tuple[str, ...] = ()  # (n_parts,) each graph's class, if the input gives them
    events: Events | None = None  # with --time. Each edge then has at least one
    self_loops: int = 0
    duplicates: int = 0
    opposed: int = 0  # the undirected edges that were listed in both directions
    source: str = ""  # the path that it was read from, if any
    inputs: tuple[str, ...] = ()  # every file that was read for it
    notes: tuple[str, ...] = ()  # what the reader assumed or left unused, for the load summary

    def _repr_html_(self) -> str:
        from gminer.report.notebook import summary

        return summary(self)

    def __repr__(self) -> str:
        kind = "directed edges" if self.directed else "edges"
        events = "" if self.events is None else f", with {len(self.events.times):,} events"
        return f"<gminer.Graph of {self.n_vertices:,} vertices and {self.n_edges:,} {kind}{events}>"

    @property
    def timed(self) -> bool:
        return self.events is not None

    @property
    def has_several_labels(self) -> bool:
        return self.label_sets is not None

    @property
    def sets(self) -> LabelSets:
        return self.label_sets or LabelSets.of_one_each(len(self.vertex_labels) or 1)

    @property
    def n_vertices(self) -> int:
        return len(self.vertex_codes)

    @property
    def part_of(self) -> np.ndarray:
        """`parts`, where a graph that is not one of many is number 0."""
        return np.zeros(self.n_vertices, np.int32) if self.parts is None else self.parts

    @property
    def n_edges(self) -> int:
        return len(self.sources)
