"""Adjacency matrices, as tables with or without names, and as arrays."""

import re
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gminer.config.graph import GraphOptions
from gminer.errors import InputError
from gminer.graph.listing import Listing, are_distinct
from gminer.graph.scopes import with_sides
from gminer.tables import Table
from gminer.tables.arrays import (
    among,
    matches,
    numerals,
    positions_in,
    take,
    texts,
    to_arrow,
)
from gminer.tables.fields import BLANKS
from gminer.tables.model import table_of
from gminer.tables.numbers import are_numbers, read_numbers
from gminer.tables.spelling import TOTALS, respelled

NO_EDGE = r"^(?i:[-+]?0*[.,]?0*(e[-+]?\d+)?|false|no|na|nan|n/a|null|none)$"
_MOST_JUDGED = 50  # rows and columns


class Entries(NamedTuple):
    """The cells that are not zero."""

    rows: np.ndarray
    columns: np.ndarray
    values: pa.Array
    lines: np.ndarray


class _Grid(NamedTuple):
    table: Table  # without a row of names
    start: int  # the first column of numbers
    columns: pa.Array | None  # their names

    @property
    def rows(self) -> pa.Array | None:
        return self.table.column(0) if self.start else None

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.table), len(self.table.names) - self.start

    def corner(self) -> list[pa.Array]:
        top = self.table.pick(np.arange(min(len(self.table), _MOST_JUDGED)))
        return [top.column(self.start + i) for i in range(min(self.shape[1], _MOST_JUDGED))]


def _grid(table: Table) -> _Grid:
    """Tell the names from the numbers. Names may be numbers too, as pandas writes them."""
    names, width = list(table.names), len(table.names)
    first = table.sample(1000).column(0)
    has_words = not are_numbers(first).all()
    if not any(names) and 1 < len(table) <= width + 1 + 10**4 * has_words:
        top = table.row(0)
        serials = [[str(i + start) for i in range(width - has_words)] for start in (0, 1)]
        is_extra = len(table) + has_words == width + 1 and len(set(top)) == width
        # A square of small weights may happen to start with 0, 1, 2.
        is_count = top[has_words:] in serials and width - has_words > 2
        is_count &= len(table) != width or (width > 3 and not among(first, top[-1:]).any())
        if is_count or (is_extra and width > 2):
            names, table = top, table.pick(np.arange(1, len(table)))
    is_wider = any(names) and width == len(table) + 1 and are_distinct(first)
    start = int(has_words or is_wider or (not names[0] and any(names)))
    columns = texts(names[start:]) if any(names) else None
    return _Grid(table, start, columns)


def could_be_matrix(table: Table) -> bool:
    """Whether it is numbers beside any names, but for a stray cell."""
    if len(table.names) < 3 or (table.widths is not None and np.ptp(table.widths) > 0):
        return False
    grid = _grid(table)
    if np.count_nonzero(~are_numbers(pa.concat_arrays(grid.corner()))) > 1:
        return False
    return not grid.start or are_distinct(grid.table.sample(10_000).column(0))


def is_sparse(table: Table) -> bool:
    return bool(matches(pa.concat_arrays(_grid(table).corner()), NO_EDGE).mean() > 0.25)


def is_plainly_matrix(table: Table) -> bool:
    """Whether its rows are named as its columns, or it has the numbers of an adjacency matrix."""
    if any(table.names) and 2 < len(table.names) >= len(table) - 1 > 0:
        columns = map(table.column, range(min(len(table.names), _MOST_JUDGED)))
        if any(are_distinct(each) and among(each, table.names).mean() > 2 / 3 for each in columns):
            return True
    if not could_be_matrix(table):
        return False
    grid = _grid(table)
    corner = grid.corner()
    if len(table) > 1 and matches(pa.concat_arrays(corner), rf"{NO_EDGE}|^1(\.0*(e\+0+)?)?$").all():
        return bool(grid.start) or len(table) <= _MOST_JUDGED or len(table.names) > 4
    if grid.shape[0] != grid.shape[1]:
        return False
    cells = np.array([column.to_pylist() for column in corner])
    is_hollow = matches(texts(cells.diagonal()), NO_EDGE).all()
    return bool(is_hollow or (cells == cells.T).all())


def matrix_listing(table: Table, options: GraphOptions) -> Listing:
    if not len(table):
        raise InputError(f"{table.origin}: the matrix is empty. Give at least one row.")
    if table.widths is not None:
        is_short = table.widths < (table.widths.max() if table.delimiter == BLANKS else 2)
        table.refuse(0, is_short & (len(table.names) > 1), "starts a short row. Write every zero.")
    grid = _grid(table)
    for names in filter(None, (grid.rows, grid.columns)):
        if matches(names[-1:], TOTALS).any():
            raise InputError(f"{table.origin}: {names[-1].as_py()!r} looks like totals. Delete it.")
    table, rows, values = grid.table, [np.zeros(0, int)], [texts([])]
    for position in range(grid.start, len(table.names)):
        cells = table.column(position)
        is_edge = ~matches(cells, NO_EDGE)
        rows.append(np.flatnonzero(is_edge))
        values.append(cells.filter(to_arrow(is_edge)))
    found, cells = np.concatenate(rows), pa.concat_arrays(values)
    columns = np.repeat(np.arange(grid.shape[1]), [len(each) for each in rows[1:]])
    if (is_text := ~(are_numbers(cells) | matches(cells, "^[xX]$"))).any():
        at = int(is_text.argmax())
        raise table.error(
            found[at], f"{cells[at].as_py()[:40]!r} is no number. Mend it, or give --header."
        )
    entries = Entries(found, columns, cells, table.lines[found])
    axes = grid.rows, grid.columns
    listing = entries_listing(table.origin, grid.shape, entries, options, axes, first=1)
    notes = [note for note in table.notes if grid.columns is None or "No header" not in note]
    return replace(listing, edges=replace(listing.edges, delimiter=table.delimiter)).noting(*notes)


def entries_listing(
    origin: str,
    shape: tuple[int, int],
    entries: Entries,
    options: GraphOptions,
    names: tuple[pa.Array | None, pa.Array | None] = (None, None),
    first: int = 0,
) -> Listing:
    """Where the rows or the columns have no `names`, they are numbered from `first`."""
    if shape[0] == shape[1] and names[0] is None:
        names = names[1], names[1]
    rows, columns = (
        numerals(np.arange(first, first + size)) if given is None else given
        for given, size in zip(names, shape, strict=True)
    )
    columns = respelled(columns, rows)
    for axis, ids in ("row", rows), ("column", columns):
        if not are_distinct(ids):
            raise InputError(f"{origin}: a {axis}'s name is missing or comes again. Mend it.")
    shared = None if options.bipartite else _same_things(rows, columns)
    rows, columns = shared or (rows, columns)
    ends = {"source": take(rows, entries.rows), "target": take(columns, entries.columns)}
    edges = table_of(origin, ends | {"value": entries.values}, entries.lines)
    if shared is None:
        listing = with_sides(Listing(edges), ("row", "column"), (rows, columns))
        return listing.noting("The matrix's rows and columns were read as two kinds of vertex.")
    ids = pa.concat_arrays([rows, columns]).unique()
    listing = Listing(edges, vertices=table_of(origin, {"id": ids}, np.zeros(len(ids), int)))
    starts, stops = (positions_in(end, ids).astype(np.int64) for end in ends.values())
    there, back = starts << 32 | stops, stops << 32 | starts
    order, mirrored = np.argsort(there), np.argsort(back)
    marked = table_of(
        origin, {"value": pc.replace_substring(entries.values, ",", ".")}, entries.lines
    )
    values = read_numbers(marked, 0, "point", lenient=True).values  # 1.5 equals 1.50
    if np.array_equal(there[order], back[mirrored]) and (values[order] == values[mirrored]).all():
        upper = np.flatnonzero(starts <= stops)
        return replace(listing, edges=edges.pick(upper), two_way=np.ones(len(upper), bool))
    note = "The matrix is not symmetric, so arcs run from rows to columns."
    return replace(listing, directed=True, notes=(note,) * (options.directed is None))


def _same_things(rows: pa.Array, columns: pa.Array) -> tuple[pa.Array, pa.Array] | None:
    """Return both axes' ids if they are of one population."""
    is_square, is_serial = len(rows) == len(columns), [_is_serial(rows), _is_serial(columns)]
    if is_square and any(is_serial):
        return (columns, columns) if is_serial[0] > is_serial[1] else (rows, rows)
    if is_square and _as_r_names(rows) == _as_r_names(columns):
        return rows, rows
    is_known = positions_in(rows, columns) >= 0
    is_by_chance = matches(rows, r"^\d+$").all() and not (is_square and is_known.all())
    return (rows, columns) if is_known.any() and not is_by_chance else None


def _is_serial(names: pa.Array) -> bool:
    """Whether the names only count, as R's V1, V2, … and [1,], [2,], … do."""
    bare = [re.sub(r"^[VX]|[][,]", "", name) for name in names.to_pylist()]
    return any(bare == [str(start + i) for i in range(len(bare))] for start in (0, 1))


def _as_r_names(names: pa.Array) -> list[str]:
    """R respells the names of columns, but not those of rows."""
    return [re.sub(r"^(?=\d)", "x", re.sub(r"\W", ".", name.lower())) for name in names.to_pylist()]
