"""The user's table, from a file or from memory, and the objects that its cells name."""

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gminer.config.stats import ExampleOptions
from gminer.errors import InputError
from gminer.files import expanded
from gminer.stats.hypergraph import Hypergraph, Mentions, build_hypergraph
from gminer.tables import Hints, Layout, Table, read_table
from gminer.tables.arrays import among, as_text, blank
from gminer.tables.fields import COMMENT_MARKS, comment_lines
from gminer.tables.lines import Source, open_source
from gminer.tables.packing import Sheet
from gminer.tables.spelling import NO_ID, TOTALS, is_spreadsheet_error
from gminer.tables.typed import plain_column, typed_parquet


@dataclass(frozen=True)
class Examples:
    """A table as text, and with its own column types if it came with any."""

    text: Table
    typed: pa.Table | None

    def to_arrow(self) -> pa.Table:
        if self.typed is not None:
            return self.typed
        columns = [self.text.column(at) for at in range(len(self.text.names))]
        names = [name or f"column{at}" for at, name in enumerate(self.text.names, start=1)]
        return pa.table(columns, names=names)

    def typed_column(self, at: int) -> pa.Array | None:
        return None if self.typed is None else plain_column(self.typed.column(at))

    def hypergraph(self, options: ExampleOptions, kept: np.ndarray | None = None) -> Hypergraph:
        """Return the hypergraph of the rows `kept`, or of all."""
        kept = np.arange(len(self.text)) if kept is None else kept
        positions = sorted({self.text.find(name, "--objects") for name in options.object_columns})
        columns = [self._mentions(at, kept, options.list_separator) for at in positions]
        return build_hypergraph(columns, len(kept), options.shared_objects)

    def _mentions(self, at: int, kept: np.ndarray, separator: str | None) -> Mentions:
        rows = np.arange(len(kept))
        typed = self.typed_column(at)
        if typed is not None and hasattr(typed.type, "value_field"):  # any of Arrow's list types
            lists = typed.take(kept)
            rows = np.repeat(rows, pc.list_value_length(lists).fill_null(0).to_numpy())
            ids = read_table(pa.table({"ids": lists.flatten()})).column(0)
        else:
            ids = self.text.column(at)
            ids = ids if len(kept) == len(ids) else ids.take(kept)
            if (is_error := is_spreadsheet_error(ids)).any():
                self.text.pick(kept).refuse(at, is_error, NO_ID)
        if separator:
            lists = pc.split_pattern(ids, separator)
            rows = rows[pc.list_parent_indices(lists).to_numpy()]
            ids = pc.utf8_trim_whitespace(lists.flatten())
        if (is_empty := blank(ids)).any():
            rows, ids = rows[~is_empty], ids.filter(~is_empty)
        return Mentions(self.text.title(at), rows, ids)


def read_examples(table: Any, options: ExampleOptions, value: str | None = None) -> Examples:
    if isinstance(table, str | os.PathLike):
        named = [*options.object_columns, *([value] if value else [])]
        examples = _from_file(table, options, named)
    else:
        typed = _from_memory(table)
        examples = Examples(read_table(typed), typed)
    if not len(examples.text):
        raise InputError(f"{examples.text.origin} has no rows. Give one example a row.")
    return examples


def _from_file(path: str | os.PathLike[str], options: ExampleOptions, named: list[str]) -> Examples:
    source = open_source(expanded(path), options.encoding, Sheet(options.sheet, "--sheet"))
    header, hints = options.header, Hints(named)
    if header is not False and not all(map(str.isdecimal, named)):
        # Names imply a header. A line with a field for each column may then be a row, even if it
        # starts as a comment does.
        marks = tuple(COMMENT_MARKS)
        header, hints = True, Hints(named, is_data=lambda cells: cells[0].startswith(marks))
    text = read_table(source, Layout(header, options.delimiter, options.comments), hints)
    if not text.delimiter:
        return Examples(text, typed_parquet(source))
    if options.comments is None and len(text):
        _refuse_doubtful_comments(text, source)
    if len(text) > 1:
        _refuse_totals(text)
    return Examples(text, None)


def _refuse_doubtful_comments(text: Table, source: Source) -> None:
    """A few rows that start with # may have been struck out. If most do, their ids start so."""
    is_marked = comment_lines(source, COMMENT_MARKS)[text.lines - 1]
    if 0 < is_marked.mean() < 0.5:
        raise text.error(
            int(is_marked.argmax()),
            "this could be a comment or a row. Give --comments none to read it, "
            f"or --comments '{COMMENT_MARKS}' to skip it.",
        )


def _refuse_totals(text: Table) -> None:
    """A spreadsheet's last row may sum up the others: a word such as Total, gaps and numbers."""
    cells = text.row(len(text) - 1)
    words = [cell for cell in cells if any(map(str.isalpha, cell))]
    if len(words) == 1 and re.match(TOTALS, words[0]):
        column = text.column(cells.index(words[0]))
        if np.count_nonzero(among(column, words)) == 1:
            raise text.error(
                len(text) - 1,
                f"{words[0]!r} looks like a row of totals. Delete it, "
                "or move it up if it is an example.",
            )


def _from_memory(table: Any) -> pa.Table:
    try:
        if isinstance(table, Sequence | np.ndarray):
            if len(table) and isinstance(table[0], Mapping):
                names = dict.fromkeys(name for row in table for name in row)
                table = {name: [row.get(name) for row in table] for name in names}
            else:
                table = dict(enumerate(zip(*table, strict=True), start=1))
        if hasattr(table, "items"):  # a dict or a data frame
            pairs = [(str(name), _array(cells)) for name, cells in table.items()]
            return pa.table([cells for _, cells in pairs], names=[name for name, _ in pairs])
        return pa.table(table)
    except (pa.ArrowException, TypeError, ValueError):
        raise InputError(
            f"This {type(table).__name__} is no table. Give a path, a data frame, "
            "or columns or rows of one length."
        ) from None


def _array(cells: Any) -> pa.Array:
    try:
        return pa.array(cells, from_pandas=True)
    except (pa.ArrowInvalid, pa.ArrowTypeError, OverflowError):  # values of several types
        if any(isinstance(cell, list | tuple | set | np.ndarray) for cell in cells):
            raise  # as text, a list would pass for one object
        if hasattr(cells, "isna"):
            cells = cells.astype(object).where(cells.notna(), None)
        return pa.array([as_text(cell) for cell in cells])
