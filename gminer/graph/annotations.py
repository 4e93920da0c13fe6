"""Tables that say something of each vertex: labels files, names files, and attributes."""

import os
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from gminer.config.graph import GraphOptions
from gminer.errors import InputError
from gminer.graph.formats.pajek import is_partition, read_partition
from gminer.graph.listing import Listing
from gminer.graph.vocabulary import ID_WORDS, USUAL_WORDS, chosen
from gminer.tables import Hints, Layout, Table, read_table
from gminer.tables.arrays import among, blank, joined, positions_in, take
from gminer.tables.fields import BLANKS
from gminer.tables.header import name_words
from gminer.tables.lines import PACKED_SUFFIXES, is_file, open_source
from gminer.tables.packing import Sheet, plain_name
from gminer.tables.spelling import NO_ID, is_spreadsheet_error, respelled
from gminer.text import counted, listed

MOST_PADDED_COLUMNS = 100  # a look at one takes a pass over the rows
_SHEETS = ("nodes", "vertices", "labels")


@dataclass(frozen=True, eq=False)
class Annotations:
    table: Table
    key: int  # the column of ids
    ids: pa.Array  # (rows,) each row's id, as the graph spells it
    graphs: int | None = None  # the column that says which of many graphs a row is about

    @property
    def others(self) -> list[int]:
        """The columns besides the ids, pandas' and R's row numbers, and spreadsheets' padding."""
        table = self.table
        others = [
            i
            for i in range(int(table.has_index), len(table.names))
            if i not in (self.key, self.graphs)
        ]
        while 1 < len(others) <= MOST_PADDED_COLUMNS and _is_padding(table, others[-1]):
            others.pop()
        return others


def _is_padding(table: Table, column: int) -> bool:
    return not table.names[column] and bool(blank(table.column(column)).all())


def labels_path(path: Path) -> Path:
    """Return NAME.labels for NAME.edgelist."""
    return plain_name(path).with_suffix(".labels")


def labels_beside(path: Path) -> Path | None:
    plain = labels_path(path)
    choices = [plain.with_name(plain.name + ending) for ending in ("", *PACKED_SUFFIXES)]
    return next((choice for choice in choices if choice != path and is_file(choice)), None)


def read_annotations(
    given: Any, ids: pa.Array, listing: Listing, options: GraphOptions, id_column: str | None
) -> Annotations:
    """Read a path, a table or a mapping whose rows describe the vertices with these `ids`."""
    if isinstance(given, str | os.PathLike):
        sheet = None if given == options.names else options.labels_sheet
        given = open_source(given, options.encoding, Sheet(sheet, "--labels-sheet", _SHEETS))
        if not given.is_parquet and is_partition(given):
            return _partition(read_partition(given), ids, listing)
    scope = listing.scope
    other_ids = listing.aliases if scope is None else scope.bare
    known = ids if other_ids is None else pa.concat_arrays([ids, other_ids])
    place = int(id_column) - 1 if id_column and id_column.isdecimal() and len(id_column) < 9 else 0
    hints = Hints(
        [*chosen(id_column, options.vertex_label, options.names), *options.bins],
        USUAL_WORDS,
        certain=[("id", "label")],
        is_data=lambda cells: bool(among(known, cells[place : place + 1]).any()),
    )
    table = read_table(given, Layout(comments=options.comments), hints, keyed=True)
    if not len(table):
        raise InputError(f"{table.origin}: there are no rows. Give one row for each vertex.")
    _check_widths(table)
    graphs = table.position(scope.column) if scope and scope.column else None
    key = table.find(id_column, "--id-column") if id_column else _usual_key(table, known, graphs)
    keys = respelled(table.column(key), known)
    if blank(keys).any():
        raise table.error(
            int(blank(keys).argmax()), "the row has no id. Add it, or delete the row."
        )
    table.refuse(key, is_spreadsheet_error(keys), NO_ID)
    if listing.aliases is not None and _matched(listing.aliases, keys) > _matched(ids, keys):
        keys = _unaliased(keys, listing)
    if scope and _matched(scope.bare, keys) > _matched(ids, keys):
        return _in_scope(Annotations(table, key, keys, graphs), listing)
    if not _matched(ids, keys) and len(ids):
        raise _no_match(table, key, ids)
    return Annotations(table, key, keys, graphs)


def _in_scope(found: Annotations, listing: Listing) -> Annotations:
    """Give each row the full id of its vertex, and repeat it if many graphs have that."""
    scope, table, keys = listing.scope, found.table, found.ids
    assert scope is not None and listing.vertices is not None
    title = table.names[found.key].casefold()
    sides = [s for s in scope.sides if s.casefold() == title or f"({s.casefold()})" in title]
    if sides:
        return replace(found, ids=joined(sides[0], ":", keys))
    written = scope.bare
    if found.graphs is not None:
        keys, written = (
            joined(table.column(found.graphs), ":", keys),
            joined(scope.owners, ":", written),
        )
    groups, wanted = positions_in(written, written), positions_in(keys, written)
    sizes = np.where(wanted < 0, 0, np.bincount(groups, minlength=len(groups))[wanted])
    if scope.sides:
        cure = f"Call the column {' or '.join(scope.sides)}, or write ids as {scope.sides[0]}:1."
        table.refuse(found.key, sizes > 1, f"is an id on both sides. {cure}")
    order, rows = np.argsort(groups, kind="stable"), np.repeat(np.arange(len(keys)), sizes)
    places = (
        np.searchsorted(groups[order], wanted[rows])
        + np.arange(len(rows))
        - np.searchsorted(rows, rows)
    )
    strays = np.flatnonzero(wanted < 0)
    ids = pa.concat_arrays([take(listing.vertices.column(0), order[places]), take(keys, strays)])
    return replace(found, table=table.pick(np.append(rows, strays)), ids=ids)


def _partition(table: Table, ids: pa.Array, listing: Listing) -> Annotations:
    if len(table) != len(ids):
        raise InputError(
            f"{table.origin}: it has {counted(len(table), 'vertex', 'vertices')}, but the graph "
            f"has {len(ids):,}. Give this graph's partition."
        )
    keys = table.column(0) if listing.aliases is None else _unaliased(table.column(0), listing)
    if _matched(ids, keys) < len(ids):
        raise InputError(
            f"{table.origin}: a .clu file needs vertices numbered from 1. Give a table of ids."
        )
    return Annotations(table, 0, keys)


def _unaliased(keys: pa.Array, listing: Listing) -> pa.Array:
    """Turn aliases into ids. What is no alias is marked, so that it can't be taken for an id."""
    assert listing.vertices is not None
    rows = positions_in(keys, listing.aliases)
    both = pa.concat_arrays([listing.vertices.column(0), joined("#", keys)])
    return take(both, np.where(rows < 0, len(listing.vertices) + np.arange(len(keys)), rows))


def _check_widths(table: Table) -> None:
    """With blanks between columns, a longer row means a value that was cut at its space."""
    if table.delimiter != BLANKS or table.widths is None:
        return
    narrowest = table.widths[table.widths > 1].min(initial=len(table.names))
    if not any(table.names) and (table.widths > narrowest).any():
        raise table.error(
            int((table.widths > narrowest).argmax()),
            'the row has more fields than others. Put "quotes" around values that hold spaces, '
            "or separate the columns with tabs.",
        )


def _usual_key(table: Table, ids: pa.Array, graphs: int | None) -> int:
    """Of the first column and those named as ids, return the one that holds most of `ids`."""
    words = [set(name_words(name)) for name in table.names]
    named = [i for i, name in enumerate(words) if name and name <= ID_WORDS]
    named.sort(key=lambda i: "name" in words[i])
    choices = list(dict.fromkeys([*named, int(table.has_index), 0]))
    choices = [i for i in choices if i != graphs] or [min(1, len(table.names) - 1)]
    if len(choices) == 1:
        return choices[0]
    return max(choices, key=lambda i: _matched(ids, table.column(i)))


def _matched(ids: pa.Array, keys: pa.Array) -> int:
    return int((positions_in(ids, keys) >= 0).sum())


def _no_match(table: Table, key: int, ids: pa.Array) -> InputError:
    examples = listed([repr(value[:40]) for value in ids[:2].to_pylist()])
    others = [i for i in range(min(len(table.names), 50)) if _matched(ids, table.column(i))]
    best = max(others, key=lambda i: _matched(ids, table.column(i)), default=None)
    cure = "Spell the ids alike." if best is None else f"Try --id-column {table.title(best)}."
    return InputError(
        f"{table.origin}: no id in column {table.title(key)}, such as "
        f"{table.column(key)[0].as_py()[:40]!r}, is one of the graph's, such as {examples}. {cure}"
    )
