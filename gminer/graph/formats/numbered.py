"""Matrix Market, DIMACS and METIS: a line of sizes, then edges between vertices numbered from 1."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gminer.config.graph import GraphOptions
from gminer.errors import InputError
from gminer.graph.listing import (
    MAX_DECLARED_VERTICES,
    Listing,
    declared_count,
    described,
    numbered_vertices,
    vertex_numbers,
    with_directions,
)
from gminer.graph.scopes import with_sides
from gminer.tables import Table
from gminer.tables.arrays import among, joined, numerals, take
from gminer.tables.fields import Rows, comment_lines, read_words
from gminer.tables.lines import Source
from gminer.tables.model import stacked, table_of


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
    vertices = numbered_vertices(rows, 0, n_rows)
    if options.bipartite and b"general" in banner:
        members = [numerals(np.arange(1, count + 1)) for count in (n_rows, n_columns)]
        return with_sides(Listing(edges), ("row", "column"), (members[0], members[1]))
    if n_rows != n_columns:
        return _rows_and_columns(edges, n_rows, n_columns, rows.lines[0])
    if b"skew" in banner and options.directed and len(edges.names) > 2:
        return Listing(stacked([edges, _negated(edges)], ("source", "target")), vertices=vertices)
    if b"general" in banner:
        note = "The matrix is general, so each entry is an arc. Give --undirected to ignore that."
        notes = (note,) if options.directed is None else ()
        return Listing(edges, vertices=vertices, directed=True, notes=notes)
    # A symmetric matrix stores one triangle for both.
    return Listing(edges, vertices=vertices, two_way=np.ones(len(edges), bool) if banner else None)


def _negated(edges: Table) -> Table:
    """Return the other triangle of a skew-symmetric matrix."""
    values = pc.replace_substring_regex(joined("-", edges.column(2)), r"^--|^(-)\+", r"\1")
    columns = {"source": edges.column(1), "target": edges.column(0), "value": values}
    return table_of(edges.origin, columns, edges.lines)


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
    is_edge = among(letters, "ea")
    n_edges = int(is_edge.sum())
    # Published files list each edge once or twice, and count it once or twice.
    _check_count(
        rows, problem, declared_count(rows, problem, 3), [n_edges, 2 * n_edges, n_edges / 2]
    )

    vertices, values = numbered_vertices(rows, problem, count), rows.pick(among(letters, "n"))
    if len(values):
        numbers = vertex_numbers(values.table(), 1, count)
        vertices = described(vertices, numbers, values.after(2).table("value"))
    edges = _edges(rows.pick(is_edge).after(1), (count, count), "weight")
    listing = Listing(edges, vertices=vertices)
    return with_directions(listing, among(letters, "a")[is_edge])


def read_metis(source: Source, options: GraphOptions) -> Listing:
    """Line i after the sizes lists the neighbours of vertex i, so empty lines count."""
    rows = read_words(source, "%")
    if not len(rows):
        raise InputError(f"{source.origin}: the line of sizes is missing. Get the whole file.")
    count, n_edges = declared_count(rows, 0, 0, MAX_DECLARED_VERTICES), declared_count(rows, 0, 1)
    flags = "".join(rows.row(0)[2:3]).zfill(3)
    n_weights = declared_count(rows, 0, 3, 100) if rows.widths[0] > 3 else 1
    n_leading = (flags[0] == "1") + (flags[1] == "1") * n_weights
    body, places = rows.pick(slice(1, None)), np.cumsum(~comment_lines(source, "%"))
    numbers = places[body.lines - 1] - places[rows.lines[0] - 1]
    body.refuse(numbers > count, f"the file declares only {count:,} vertices. Check --format.")
    owners, cells = body.tails(n_leading)
    step = 2 if flags[2] == "1" else 1
    body.refuse((body.widths - n_leading) % step > 0, "a neighbour lacks its weight. Mend it.")
    at = np.arange(0, len(owners), step)
    columns = {"source": numerals(numbers[owners[at]]), "target": take(cells, at)}
    weights = {"weight": take(cells, at + 1)} if step == 2 else {}
    edges = table_of(source.origin, columns | weights, body.lines[owners[at]])
    targets = vertex_numbers(edges, 1, count)
    _check_count(rows, 0, n_edges, [len(edges) // 2 if len(edges) % 2 == 0 else len(edges) / 2])
    edges = edges.with_column(1, numerals(targets))
    details = body.table(*(f"weight{i + 1}" for i in range(n_leading)))
    return Listing(edges, vertices=described(numbered_vertices(rows, 0, count), numbers, details))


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
