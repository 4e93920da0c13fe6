"""Matrix Market and DIMACS: a line of sizes, then edges between vertices numbered from 1."""

from dataclasses import replace

import numpy as np
import pyarrow as pa

from gminer.config.graph import GraphOptions
from gminer.errors import InputError
from gminer.graph.listing import (
    MAX_DECLARED_VERTICES,
    Listing,
    declared_count,
    numbered_vertices,
    vertex_numbers,
    with_directions,
)
from gminer.tables import Table
from gminer.tables.arrays import among, joined, numerals, take_or_blank
from gminer.tables.fields import Rows, read_words
from gminer.tables.lines import Source
from gminer.tables.model import table_of


def read_matrix_market(source: Source, options: GraphOptions) -> Listing:
    banner = source.utf8[:4096].lstrip().split(b"\n")[0].lower()
    banner = banner if b"matrixmarket" in banner else b""
    rows = read_words(source)
    if b"array" in banner:
        raise source.error(1, "a dense array is not read. Save the matrix in coordinate form.")
    if not len(rows):
        raise InputError(f"{source.origin}: the line of sizes is missing. Get the whole file.")
    n_rows, n_columns = (declared_count(rows, 0, i, MAX_DECLARED_VERTICES) for i in (0, 1))
    entries = rows.pick(slice(1, None))
    _check_count(rows, 0, declared_count(rows, 0, 2), [len(entries)])
    edges = _edges(entries, (n_rows, n_columns), "value")
    vertices = numbered_vertices(source.origin, n_rows, rows.lines[0])
    if n_rows != n_columns:
        return _rows_and_columns(edges, n_rows, n_columns, rows.lines[0])
    if b"general" in banner:
        note = "The matrix is general, so each entry is an arc. Give --undirected to ignore that."
        notes = (note,) if options.directed is None else ()
        return Listing(edges, vertices=vertices, directed=True, notes=notes)
    # A symmetric matrix stores one triangle for both.
    return Listing(edges, vertices=vertices, two_way=np.ones(len(edges), bool) if banner else None)


def _rows_and_columns(edges: Table, n_rows: int, n_columns: int, line: int) -> Listing:
    sides = [
        joined(side, numerals(np.arange(1, n + 1))) for side, n in (("R", n_rows), ("C", n_columns))
    ]
    ends = [joined(side, edges.column(position)) for position, side in enumerate("RC")]
    lines = np.broadcast_to(line, n_rows + n_columns)
    return Listing(
        replace(edges, column=lambda i: ends[i] if i < 2 else edges.column(i)),
        vertices=table_of(edges.origin, {"id": pa.concat_arrays(sides)}, lines),
        notes=("The matrix is not square, so its rows R1, R2, … are joined to columns C1, C2, …",),
    )


def read_dimacs(source: Source, options: GraphOptions) -> Listing:
    rows = read_words(source, "c#%")
    letters = rows.column(0)
    rows.refuse(
        ~among(letters, "pean"),
        "a DIMACS line starts with c, p, e, a or n. If the file has another format, give --format.",
    )
    problems = np.flatnonzero(among(letters, "p"))
    if len(problems) != 1:
        raise InputError(f"{source.origin}: a DIMACS file has one line like `p edge 5 7`. Mend it.")
    problem = int(problems[0])
    count = declared_count(rows, problem, 2, MAX_DECLARED_VERTICES)
    fields = replace(rows, starts=rows.starts + 1, widths=rows.widths - 1)
    is_edge = among(letters, "ea")
    n_edges = int(is_edge.sum())
    # Published files list each edge once or twice, and count it once or twice.
    _check_count(
        rows, problem, declared_count(rows, problem, 3), [n_edges, 2 * n_edges, n_edges / 2]
    )

    vertices = numbered_vertices(source.origin, count, rows.lines[problem])
    described = fields.pick(among(letters, "n"))
    if len(described):
        listed = np.full(count, -1)
        listed[vertex_numbers(described.table(), 0, count) - 1] = np.arange(len(described))
        columns = {"id": vertices.column(0), "value": take_or_blank(described.column(1), listed)}
        vertices = table_of(source.origin, columns, vertices.lines)
    listing = Listing(_edges(fields.pick(is_edge), (count, count), "weight"), vertices=vertices)
    return with_directions(listing, among(letters, "a")[is_edge])


def _edges(rows: Rows, counts: tuple[int, int], third: str) -> Table:
    rows.refuse(rows.widths < 2, "an edge needs two vertices. Mend the line.")
    ends = [numerals(vertex_numbers(rows.table(), end, counts[end])) for end in (0, 1)]
    table = rows.table(*("source", "target", third)[: max(2, rows.widths.max(initial=0))])
    return replace(table, column=lambda i: ends[i] if i < 2 else rows.column(i))


def _check_count(rows: Rows, row: int, declared: int, found: list[float]) -> None:
    if declared not in found:
        raise rows.error(
            row,
            f"this declares {declared:,} edges, but the file has {found[0]:,}. "
            "Get the whole file, or mend the count.",
        )
