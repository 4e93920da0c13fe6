"""What --time makes of a table's rows: events on the graph's edges."""

import re
import shlex
from dataclasses import replace

import numpy as np
import pyarrow as pa

from gminer.config.graph import GraphOptions
from gminer.errors import InputError
from gminer.graph.build import label_codes
from gminer.graph.listing import Listing
from gminer.graph.model import Events, Graph
from gminer.tables import Table
from gminer.tables.arrays import matches
from gminer.tables.dates import are_dates
from gminer.tables.times import read_times

MANY_REPEATS = 0.1  # for each edge
_TIME_WORDS = r"time|date|stamp|^(ts|t|when|step|day|hour|year)$|_at$"


def with_events(
    graph: Graph,
    listing: Listing,
    ends: tuple[np.ndarray, np.ndarray],
    labels: pa.Array | None,
    options: GraphOptions,
) -> Graph:
    """Give the graph that was made of these rows an event for each, loops aside."""
    table, kept = listing.edges, np.flatnonzero(ends[0] != ends[1])
    if not len(kept):
        raise InputError(f"{table.origin}: there is no event for --time. Give at least one.")
    column = table.find(str(options.time), "--time")
    if column in listing.ends:
        raise InputError(
            f"{table.origin}: --time {options.time} is a column of the edges' ends. "
            "Name another, or give --source and --target."
        )
    times = read_times(table, column, options)
    codes = 0 if labels is None else label_codes(labels, kept)[0]
    edges = _edges_of(graph, ends[0][kept], ends[1][kept], codes)
    order = _in_order(times.ticks[kept], edges)
    kept = kept[order]
    carried = [table.find(name, "--carry") for name in options.carried]
    events = Events(
        edges=edges[order],
        times=times.ticks[kept],
        rows=(kept if listing.rows is None else listing.rows[kept]) + 1,
        cells={"time": table.column(column)}
        | {_carried_name(table, at): table.column(at) for at in carried},
        places=kept,
        unit=times.unit,
        are_dates=times.are_dates,
        first=times.first,
    )
    return replace(graph, events=events, duplicates=0)


def offer_time(table: Table, unused: list[int], graph: Graph) -> list[str]:
    """Point to --time where many rows were merged, and a column seems to say when each was."""
    if graph.duplicates <= MANY_REPEATS * graph.n_edges:
        return []
    sample = table.sample(200)
    for column in unused[:30]:
        cells = sample.column(column)
        is_named = re.search(_TIME_WORDS, table.names[column].lower())
        if is_named or (are_dates(cells) | matches(cells, r"^1\d{9}(\d{3})*(\.\d*)?$")).all():
            return [
                f"Many edges are repeated, and column {table.title(column)} seems to hold times. "
                f"For patterns in time, give --time {shlex.quote(table.title(column))}."
            ]
    return []


def _edges_of(
    graph: Graph, sources: np.ndarray, targets: np.ndarray, codes: np.ndarray | int
) -> np.ndarray:
    """The graph's number for each row's edge, which is its place among the sorted ones."""
    if not graph.directed:
        sources, targets = np.minimum(sources, targets), np.maximum(sources, targets)
    edges = np.unique(sources.astype(np.int64) << 32 | targets, return_inverse=True)[1]
    if len(graph.edge_labels) > 1:
        edges = np.unique(edges << 32 | codes, return_inverse=True)[1]
    return edges.astype(np.int32)


def _in_order(times: np.ndarray, edges: np.ndarray) -> np.ndarray:
    """Sort by time and then edge. Two stable sorts make use of a log that is in order already."""
    order = np.argsort(times, stable=True)
    moments = np.cumsum(np.diff(times[order], prepend=0) > 0)
    return order[np.argsort(moments << 32 | edges[order], stable=True)]


def _carried_name(table: Table, column: int) -> str:
    name = table.title(column)
    return f"column{column + 1}" if name.isdecimal() or name in ("time", "row") else name
