"""The `t`, `v` and `e` lines of .lg and .graph files, in the dialects of other miners."""

import os
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from gminer.config.graph import GraphOptions
from gminer.graph.formats.lgkey import with_key
from gminer.graph.listing import Listing, are_distinct, with_directions
from gminer.graph.scopes import with_parts
from gminer.tables import Table
from gminer.tables.arrays import (
    among,
    joined,
    matches,
    numerals,
    positions_in,
    texts,
    whole_numbers,
)
from gminer.tables.fields import Rows, read_words
from gminer.tables.lines import Source, open_source
from gminer.text import counted

# u and d are SUBDUE's undirected and directed edges; x lists the graphs that hold a gSpan pattern.
_KINDS = ("t", "v", "e", "u", "d", "x")
_GRAPH, _VERTEX, _EDGE, _UNDIRECTED, _ARC, _SUPPORT = range(len(_KINDS))


class Part(NamedTuple):
    """One graph of a file, as it is written there. A label that is left out is ""."""

    vertices: list[tuple[str, str]]  # id, label
    edges: list[tuple[str, str, str]]  # source, target, label; loops and repeats included
    line: int = 0  # where it starts
    directed: bool = False  # whether it has `d` lines


@dataclass(frozen=True, eq=False)
class _Lines:
    vertices: Table
    edges: Table
    vertex_parts: np.ndarray
    edge_parts: np.ndarray
    is_arc: np.ndarray
    starts: np.ndarray  # the first line of each graph that has a vertex or an edge
    titles: Rows  # the `t` lines of those graphs
    notes: tuple[str, ...]


def read_lg(source: Source, options: GraphOptions) -> Listing:
    found = _parse(source)
    listing = Listing(
        found.edges, vertices=found.vertices, edge_label=2, vertex_label=1, notes=found.notes
    )
    if len(found.starts) > 1:
        graph_ids, classes = _titled(found.titles, len(found.starts))
        listing = with_parts(listing, graph_ids, found.vertex_parts, found.edge_parts)
        listing = replace(listing, classes=classes)
        _require_declared(listing)
    return with_key(with_directions(listing, found.is_arc), source)


def _titled(titles: Rows, count: int) -> tuple[pa.Array, tuple[str, ...]]:
    """Return the graphs' ids and classes, from `t # ID CLASS`. Without ids, they count from 0."""
    is_marked = len(titles) == count and among(titles.column(1), "#").all()
    ids, classes = titles.column(2 if is_marked else 1), titles.column(3)
    is_named = len(titles) == count and (is_marked or (titles.widths == 2).all())
    has_classes = is_marked and (titles.widths == 4).all()
    return (
        ids if is_named and are_distinct(ids) else numerals(np.arange(count)),
        tuple(classes.to_pylist()) if has_classes else (),
    )


def read_lg_parts(path: str | os.PathLike[str]) -> list[Part]:
    """Return each graph of the file on its own, in the file's order."""
    found = _parse(open_source(path))
    with_arcs = set(found.edge_parts[found.is_arc].tolist())
    parts = [Part([], [], line, i in with_arcs) for i, line in enumerate(found.starts.tolist())]
    columns = [found.vertices.column(i).to_pylist() for i in range(2)]
    for part, vertex, label in zip(found.vertex_parts, *columns, strict=True):
        parts[part].vertices.append((vertex, label))
    columns = [found.edges.column(i).to_pylist() for i in range(3)]
    for part, source, target, label in zip(found.edge_parts, *columns, strict=True):
        parts[part].edges.append((source, target, label))
    return parts


def _parse(source: Source) -> _Lines:
    rows = read_words(source)
    kinds = positions_in(rows.column(0), texts([*_KINDS, *map(str.upper, _KINDS)]))
    rows.refuse(
        kinds < 0,
        "a line of this format starts with t, v or e. If the file has another, give --format.",
    )
    kinds = kinds % len(_KINDS)
    is_vertex, is_edge = kinds == _VERTEX, (kinds >= _EDGE) & (kinds <= _ARC)
    vertices, edges = rows.pick(is_vertex), rows.pick(is_edge)
    vertices.refuse(vertices.widths < 2, "the vertex has no id. Write: v ID LABEL")
    edges.refuse(edges.widths < 3, "the edge lacks an end. Write: e ID ID LABEL")

    blocks = np.cumsum(kinds == _GRAPH, dtype=np.int32)
    n_blocks = int(blocks.max(initial=0)) + 1
    sizes = [np.bincount(blocks[chosen], minlength=n_blocks) for chosen in (is_vertex, is_edge)]
    _check_sizes(rows.pick(kinds == _GRAPH), sizes[0][1:], sizes[1][1:])
    filled = sizes[0] + sizes[1] > 0  # not the `t # -1` that ends gSpan's files
    parts = np.cumsum(filled, dtype=np.int32) - 1
    return _Lines(
        _fields(vertices, ("id", "label")),
        _fields(edges, ("source", "target", "label")),
        parts[blocks[is_vertex]],
        parts[blocks[is_edge]],
        kinds[is_edge] == _ARC,
        rows.lines[np.searchsorted(blocks, np.flatnonzero(filled))],
        rows.pick(kinds == _GRAPH).pick(filled[1:]),
        (*_left_out(vertices, 3, "vertex", 2 * len(edges)), *_left_out(edges, 4, "edge")),
    )


def _left_out(rows: Rows, width: int, kind: str, sum_of_degrees: int | None = None) -> list[str]:
    longer = rows.pick(rows.widths > width)
    numbers = whole_numbers(longer.column(width))
    if not len(longer) or (numbers is not None and numbers.sum() == sum_of_degrees):
        return []
    return [
        f"Ignored what follows the {kind} label on {counted(len(longer), 'line')}, such as "
        f'line {longer.lines[0]}. If it is part of the label, put "quotes" around both.'
    ]


def _fields(rows: Rows, names: tuple[str, ...]) -> Table:
    """Return the fields after each line's letter. Numbers, such as a degree, may follow a label."""
    rows = rows.after(1)
    if rows.widths.max(initial=0) > len(names):
        owners, extras = rows.tails(len(names))
        is_word = ~matches(extras, r"^[-+]?[.\d]+([eE][-+]?\d+)?$")
        # `v 1 Type 2` among `v 2 Other` is a label with a space, and no degree.
        uneven = rows.widths.min() == len(names)
        if uneven:
            is_word = is_word | ~matches(rows.column(len(names) - 1), r"^\d+$")[owners]
        rows.pick(owners).refuse(is_word, 'more follows the label. Put "quotes" around it.')
    return rows.table(*names)


def _check_sizes(titles: Rows, n_vertices: np.ndarray, n_edges: np.ndarray) -> None:
    """Hold each `t VERTICES EDGES` to its word, since a file may have been cut short."""
    sized = matches(joined(titles.column(1), " ", titles.column(2)), r"^\d+ \d+$")
    for row in np.flatnonzero(sized).tolist():
        stated = [word.lstrip("0") or "0" for word in titles.row(row)[1:3]]
        vertices, edges = int(n_vertices[row]), int(n_edges[row])
        # Another dialect writes `t NUMBER VERTICES`.
        allowed = [str(vertices), str(edges), str(2 * edges)]
        is_sized = stated[0] == allowed[0] or (stated[0] not in ("0", "1") and len(titles) == 1)
        if is_sized and stated[1] not in allowed:
            raise titles.error(
                row,
                f"this declares {stated[1][:20]} edges, but the graph has {edges}. "
                "Get the whole file, or mend the count.",
            )


def _require_declared(listing: Listing) -> None:
    edges, vertices = listing.edges, listing.vertices
    assert vertices is not None
    for end in (0, 1):
        unknown = positions_in(edges.column(end), vertices.column(0)) < 0
        if unknown.any():
            raise edges.error(
                int(unknown.argmax()), "an end of this edge is not in its graph. Add its v line."
            )
