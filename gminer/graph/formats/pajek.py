"""Pajek's .net networks and .clu partitions."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gminer.config.graph import GraphOptions
from gminer.errors import InputError
from gminer.graph.formats.matrix import NO_EDGE
from gminer.graph.listing import (
    MAX_DECLARED_VERTICES,
    Listing,
    are_distinct,
    declared_count,
    described,
    numbered_vertices,
    vertex_numbers,
    with_directions,
)
from gminer.tables import Table
from gminer.tables.arrays import among, matches, numerals, repeated, take
from gminer.tables.delimiter import NUMBER
from gminer.tables.fields import Rows, read_words
from gminer.tables.lines import Source
from gminer.tables.model import stacked, table_of, table_of_records

_SHAPES = ("ellipse", "box", "diamond", "triangle", "cross", "empty", "house", "man", "woman")
_EDGE_SECTIONS = ("*arcs", "*edges", "*arcslist", "*edgeslist", "*matrix")
_BESIDES = {"*partition", "*vector", "*permutation", "*cluster", "*hierarchy"}
Section = tuple[str, int, Rows]


def read_pajek(source: Source, options: GraphOptions) -> Listing:
    rows = read_words(source, "%")
    sections, notes = _network(_sections(rows))
    if not sections or sections[0][0] != "*vertices":
        raise InputError(f"{source.origin}: a Pajek file starts with *Vertices. Check --format.")
    _, title, body = sections[0]
    count = declared_count(rows, title, 1, MAX_DECLARED_VERTICES)
    first_mode = declared_count(rows, title, 2, count) if rows.widths[title] > 2 else 0
    vertices = _vertices(body, numbered_vertices(rows, title, count))
    numbers, names = vertices.column(0), vertices.column(1)
    by_name = are_distinct(names)
    ids = names if by_name else numbers

    pieces, is_arc = [], [np.zeros(0, bool)]
    for kind, title, body in sections[1:]:
        if kind not in _EDGE_SECTIONS:
            raise rows.error(title, "only one network is read. Save it alone, as a .net file.")
        piece = _edges(kind, rows.row(title)[1:], body, count, first_mode)
        pieces.append(piece)
        two_mode_matrix = kind == "*matrix" and first_mode
        is_arc.append(np.full(len(piece), not (kind.startswith("*edges") or two_mode_matrix)))
    listing = Listing(
        _stacked(source.origin, pieces, ids, count),
        vertices=vertices.with_column(0, ids),
        directed=[kind for kind, _, _ in sections[1:]] == ["*arcs"],
        aliases=numbers,
        notes=notes,
        names=None if by_name or among(names, [""]).all() else names,
    )
    return with_directions(listing, np.concatenate(is_arc))


def _network(sections: list[Section]) -> tuple[list[Section], tuple[str, ...]]:
    """Leave out the partitions and vectors of a project, each with its own *Vertices."""
    kinds = ["", *(kind for kind, _, _ in sections)]
    kept = [each for at, each in enumerate(sections) if not {*kinds[at : at + 2]} & _BESIDES]
    note = "The project's partitions and vectors are unused. Save one as .clu, for --labels."
    return kept, (note,) * (len(kept) < len(sections))


def is_partition(source: Source) -> bool:
    opening = [line for line in source.utf8[:4096].lower().split(b"\n") if line[:1] not in b"%"]
    return bool(opening) and opening[0].lstrip().startswith((b"*vertices", b"*partition"))


def read_partition(source: Source) -> Table:
    """Return the class of each vertex, beside its number from 1."""
    rows = read_words(source, "%")
    sections = [section for section in _sections(rows) if section[0] == "*vertices"]
    if len(sections) != 1:
        raise InputError(
            f"{source.origin}: a .clu file has one *Vertices line. Save one partition."
        )
    _, title, body = sections[0]
    body.refuse(body.widths != 1, "a .clu file has one class on each line. Mend the line.")
    if declared_count(rows, title, 1) != len(body):
        raise rows.error(title, f"the count is not the {len(body):,} lines that follow. Mend it.")
    columns = {"id": numerals(np.arange(1, len(body) + 1)), "class": body.column(0)}
    return table_of(source.origin, columns, body.lines)


def _sections(rows: Rows) -> list[Section]:
    """Return each section's keyword, the row of that, and the rows below it."""
    titles = np.flatnonzero(matches(rows.column(0), r"^\*")).tolist()
    if titles and titles[0] > 0:
        raise rows.error(0, "this stands before *Vertices. Put % in front of it.")
    ends = [*titles[1:], len(rows)]
    found = [
        (rows.row(title)[0].lower(), title, rows.pick(slice(title + 1, end)))
        for title, end in zip(titles, ends, strict=False)
    ]
    return [section for section in found if section[0] != "*network"]


def _vertices(body: Rows, declared: Table) -> Table:
    """Return a row for every vertex, listed or not: its number, its name and its parameters."""
    numbers, extras = vertex_numbers(body.table(), 0, len(declared)), _parameters(body, 2)
    body.refuse(np.bincount(numbers)[numbers] > 1, "this vertex comes again. Keep one.")
    columns = {"name": body.column(1)} | {n: extras.column(i) for i, n in enumerate(extras.names)}
    return described(declared, numbers, table_of(body.origin, columns, body.lines))


def _parameters(body: Rows, skipped: int) -> Table:
    """Read the pairs such as `ic Red` that follow a line's coordinates, weight or shape."""
    records: list[dict[str, str]] = [{}] * len(body)
    for row in np.flatnonzero(body.widths > skipped + 1).tolist():
        words = body.row(row)[skipped:]
        while words and (NUMBER.fullmatch(words[0]) or words[0] in _SHAPES):
            del words[0]
        records[row] = dict(zip(words[::2], words[1::2], strict=False))
    return table_of_records(body.origin, {}, records, body.lines)


def _edges(kind: str, title: list[str], body: Rows, count: int, first_mode: int) -> Table:
    if kind == "*matrix":
        n_rows, n_columns = (first_mode, count - first_mode) if first_mode else (count, count)
        body.refuse(
            (body.widths != n_columns) | (len(body) != n_rows),
            f"the matrix must have {n_rows:,} rows of {n_columns:,} numbers. Mend it.",
        )
        owners, cells = body.tails(0)
        found = np.flatnonzero(~matches(cells, NO_EDGE))
        owners = owners[found]
        columns = {
            "source": numerals(owners + 1),
            "target": numerals(found % max(n_columns, 1) + 1 + first_mode),
            "weight": take(cells, found),
        }
    elif kind.endswith("list"):
        owners, targets = body.tails(1)
        columns = {"source": take(body.column(0), owners), "target": pc.ascii_ltrim(targets, "-")}
        if (is_negative := matches(targets, "^-")).any():  # the sign is that of the edge's value
            columns["weight"] = numerals(np.where(is_negative, -1, 1))
    else:
        body.refuse(body.widths < 2, "an edge needs two vertices. Mend the line.")
        owners, extras = np.arange(len(body)), _parameters(body, 2)
        columns = {"source": body.column(0), "target": body.column(1)}
        if body.widths.max(initial=0) > 2:
            columns["weight"] = body.column(2)
        for position, name in enumerate(extras.names):
            columns.setdefault("label" if name == "l" else name, extras.column(position))
    if title and title[0].startswith(":"):  # *Arcs :2 "likes"
        columns["relation"] = repeated(title[-1].lstrip(":"), len(owners))
    return table_of(body.origin, columns, body.lines[owners])


def _stacked(origin: str, pieces: list[Table], ids: pa.Array, count: int) -> Table:
    none = table_of(origin, dict.fromkeys(("source", "target"), ids[:0]), np.zeros(0, int))
    edges = stacked([none, *pieces], ("source", "target"))
    for end in (0, 1):
        edges = edges.with_column(end, take(ids, vertex_numbers(edges, end, count) - 1))
    return edges
