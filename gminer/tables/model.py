"""A table of text, which knows where each of its rows came from."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

import numpy as np
import pyarrow as pa

from gminer.errors import InputError, suggest
from gminer.tables.arrays import as_text, take, texts
from gminer.text import listed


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

    def title(self, position: int) -> str:
        """Return what a user would type to choose this column."""
        return self.names[position] or str(position + 1)

    def error(self, row: int, problem: str) -> InputError:
        return InputError(f"{self.origin}, {self.unit} {self.lines[row]}: {problem}")

    def pick(self, rows: np.ndarray) -> "Table":
        """Return the table of the rows at these positions."""
        return replace(
            self,
            column=lambda position: take(self.column(position), rows),
            lines=self.lines[rows],
            widths=None if self.widths is None else self.widths[rows],
        )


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

    def column(position: int) -> pa.Array:
        if position < len(leading):
            return texts(leading[position])
        name = attributes[position - len(leading)]
        return texts(as_text(record.get(name)) for record in records)

    # An attribute keeps its name where a key column has the same one.
    names = ["" if name in attributes else name for name in keys]
    return Table(origin, (*names, *map(str, attributes)), column, lines)
