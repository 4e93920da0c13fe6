"""A table of text, which knows where each of its rows came from."""

import shlex
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pyarrow as pa

from gminer.errors import InputError, UnclearInput, suggest
from gminer.tables.arrays import as_text, repeated, take, texts
from gminer.text import listed

SHOWN_ROWS, SHOWN_COLUMNS, SHOWN_WIDTH = 3, 12, 28


@dataclass(frozen=True, eq=False)
class OnDemand:
    """Columns that can be made for a few rows, without the cost of all."""

    make: Callable[[int, Any], pa.Array]  # given a column's position, and an index of rows
    rows: np.ndarray | None = None

    def __call__(self, position: int) -> pa.Array:
        return self.make(position, slice(None) if self.rows is None else self.rows)


@dataclass(frozen=True, eq=False)
class Table:
    origin: str  # the file's name, for messages
    names: tuple[str, ...]  # one for each column; "" where it has none
    column: Callable[[int], pa.Array]  # made on demand; an empty or missing cell is ""
    lines: np.ndarray  # (rows,) the number of each row's line
    unit: str = "line"  # what `lines` counts
    notes: tuple[str, ...] = ()  # what the reader assumed, as sentences
    preamble: tuple[str, ...] = ()  # the comments above the first row
    delimiter: str = ""  # " " for runs of blanks; "" if the table was not text
    widths: np.ndarray | None = None  # (rows,) how many fields each line of text had
    metadata: Mapping[bytes, bytes] = field(default_factory=dict)  # of a Parquet file

    def __len__(self) -> int:
        return len(self.lines)

    @property
    def has_index(self) -> bool:
        """Whether the first column is named as pandas' and R's numbers of rows are."""
        is_unnamed = len(self.names) > 2 and self.names[0] in ("", "Unnamed: 0", "#")
        return is_unnamed and all(self.names[1:3])

    def find(self, column: str, flag: str) -> int:
        """Return the position of the column with this name, or this number from 1."""
        found = self.position(column)
        if found is not None:
            return found
        if not self.names:
            raise InputError(
                f"{self.origin}: there is no column for {flag} {column}. Leave it out."
            )
        choices = listed([self.title(i) for i in range(len(self.names))], most=12, word="or")
        raise InputError(
            f"{self.origin}: there is no column {column!r} for {flag}. "
            f"Choose {choices}.{suggest(column, self.names)}"
        )

    def position(self, column: str) -> int | None:
        for fold in (str, str.casefold):
            found = [i for i, name in enumerate(self.names) if name and fold(name) == fold(column)]
            if len(found) > 1:
                raise InputError(
                    f"{self.origin}: columns {found[0] + 1} and {found[1] + 1} are both called "
                    f"{column!r}. Give the number of the one you mean."
                )
            if found:
                return found[0]
        if column.isdecimal() and len(column) < 10 and 1 <= int(column) <= len(self.names):
            return int(column) - 1
        return None

    def row(self, row: int, most: int | None = None) -> list[str]:
        """Return the cells of one row, or the first `most` of them."""
        picked = self.pick(np.array([row]))
        return [picked.column(i)[0].as_py() for i in range(len(self.names[:most]))]

    def title(self, position: int) -> str:
        """Return what a user would type to choose this column."""
        name = self.names[position]
        return name if name and self.names.count(name) == 1 else str(position + 1)

    def error(self, row: int, problem: str) -> InputError:
        return InputError(f"{self.origin}, {self.unit} {self.lines[row]}: {problem}")

    def ask(self, problem: str, cures: list[list[str]], row: int | None = None) -> UnclearInput:
        """Return an error that shows the first rows, and the options of the likeliest readings."""
        top = self.pick(np.arange(min(len(self), SHOWN_ROWS)))
        columns = [
            [cell[:SHOWN_WIDTH] for cell in (self.title(i), *top.column(i).to_pylist())]
            for i in range(min(len(self.names), SHOWN_COLUMNS))
        ]
        padded = [[cell.ljust(max(map(len, cells))) for cell in cells] for cells in columns]
        more = "  …" * (len(self.names) > SHOWN_COLUMNS)
        rows = ["  ".join(cells).rstrip() + more for cells in zip(*padded, strict=True)]
        cure = ", or ".join(map(shlex.join, cures)) or "--source and --target, if two of them are"
        place = "" if row is None else f", {self.unit} {self.lines[row]}"
        return UnclearInput(f"{self.origin}{place}: {problem}. Give {cure}.", rows, cures)

    def refuse(self, column: int, is_bad: np.ndarray, complaint: str) -> None:
        """Raise an error that names the first bad cell, if there is one."""
        if is_bad.any():
            row = int(is_bad.argmax())
            cell = self.column(column)[row].as_py()[:40]
            if not self.unit:
                raise InputError(f"{self.origin}: {cell!r} {complaint}")
            raise self.error(row, f"{cell!r} in {self.title(column)!r} {complaint}")

    def pick(self, rows: np.ndarray) -> "Table":
        """Return the table of the rows at these positions."""
        if not isinstance(whole := self.column, OnDemand):
            whole = OnDemand(lambda position, rows: take(self.column(position), rows))
        return replace(
            self,
            column=OnDemand(whole.make, rows if whole.rows is None else whole.rows[rows]),
            lines=self.lines[rows],
            widths=None if self.widths is None else self.widths[rows],
        )

    def sample(self, most: int) -> "Table":
        """Return all rows, or about `most` from throughout: the same ones in every run."""
        if len(self) <= most:
            return self
        # A hash of the row's number. Even steps could fall in with a pattern of the file.
        scrambled = np.arange(1, most + 1, dtype=np.uint64) ** 2 * np.uint64(0x9E3779B97F4A7C15)
        rows = np.sort((scrambled >> np.uint64(32)).astype(np.int64) % len(self))
        return self.pick(rows[np.diff(rows, prepend=-1) > 0])

    def with_column(self, position: int, values: pa.Array) -> "Table":
        return replace(self, column=lambda i: values if i == position else self.column(i))


def stacked(tables: list[Table], keys: tuple[str, ...]) -> Table:
    """Return the rows of all. Each table starts with the `keys`; other columns go by name."""
    others = list(dict.fromkeys(name for table in tables for name in table.names[len(keys) :]))

    def piece(table: Table, position: int) -> pa.Array:
        if position < len(keys):
            return table.column(position)
        name, own = others[position - len(keys)], table.names[len(keys) :]
        return (
            table.column(len(keys) + own.index(name)) if name in own else repeated("", len(table))
        )

    return Table(
        tables[0].origin,
        (*("" if key in others else key for key in keys), *others),
        lambda position: pa.concat_arrays([piece(table, position) for table in tables]),
        np.concatenate([table.lines for table in tables]),
        tables[0].unit,
    )


def option_table(flag: str, values: list[str]) -> Table:
    """Return what an option says as a column, to be parsed as a file's cells are."""
    cells = texts(value.strip() for value in values)
    return table_of(flag, {flag: cells}, np.zeros(len(values), int), unit="")


def table_of(
    origin: str, columns: Mapping[str, pa.Array], lines: np.ndarray, unit: str = "line"
) -> Table:
    return Table(origin, tuple(columns), list(columns.values()).__getitem__, lines, unit)


def table_of_records(
    origin: str, keys: Mapping[str, list[str]], records: list[dict[str, str]], lines: np.ndarray
) -> Table:
    """Return a table of the columns `keys`, and then one for each attribute of the records."""
    leading = list(keys.values())
    attributes = list(dict.fromkeys(name for record in records for name in record))

    def column(position: int, rows: Any) -> pa.Array:
        chosen = np.arange(len(lines))[rows].tolist()
        if position < len(leading):
            return texts(leading[position][row] for row in chosen)
        name = attributes[position - len(leading)]
        return texts(as_text(records[row].get(name)) for row in chosen)

    # An attribute keeps its name where a key column has the same one.
    names = ["" if name in attributes else name for name in keys]
    return Table(origin, (*names, *map(str, attributes)), OnDemand(column), lines)
