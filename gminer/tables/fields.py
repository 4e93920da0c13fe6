"""Lines split into fields.

Arrow splits every line at the delimiter. Only the lines where that cut through a quoted field are
read again, in Python. Arrow's own CSV reader takes neither runs of blanks nor ragged rows.
"""

import re
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gminer.errors import InputError
from gminer.tables.arrays import (
    among,
    joined,
    matches,
    take,
    take_or_blank,
    texts,
    to_arrow,
    to_numpy,
)
from gminer.tables.lines import Source
from gminer.tables.model import OnDemand, Table
from gminer.tables.spelling import SPREADSHEET_ERROR

BLANKS = " "  # as a delimiter: any run of spaces and tabs
COMMENT_MARKS = "#%"
MAX_QUOTED_LINES = 1000


@dataclass(frozen=True, eq=False)
class Rows:
    """Rows of any width. Row r is `cells[starts[r] : starts[r] + widths[r]]`."""

    origin: str
    cells: pa.Array
    starts: np.ndarray
    widths: np.ndarray
    lines: np.ndarray

    def __len__(self) -> int:
        return len(self.lines)

    def row(self, row: int, most: int | None = None) -> list[str]:
        return list(self.cells.slice(self.starts[row], self.widths[row])[:most].to_pylist())

    def column(self, position: int) -> pa.Array:
        cells = np.where(self.widths > position, self.starts + position, -1)
        return take_or_blank(self.cells, cells)

    def pick(self, rows: np.ndarray | slice) -> "Rows":
        return Rows(self.origin, self.cells, self.starts[rows], self.widths[rows], self.lines[rows])

    def after(self, skipped: int) -> "Rows":
        """Return the rows without their first fields."""
        return replace(self, starts=self.starts + skipped, widths=self.widths - skipped)

    def tails(self, skipped: int) -> tuple[np.ndarray, pa.Array]:
        """Return the cells after the first `skipped` of each row, with the row of each."""
        counts = np.maximum(self.widths - skipped, 0)
        rows = np.repeat(np.arange(len(self)), counts)
        shifts = self.starts + skipped - (np.cumsum(counts) - counts)
        return rows, take(self.cells, np.arange(len(rows)) + shifts[rows])

    def count(self, flags: np.ndarray) -> np.ndarray:
        """Given a flag for each cell, return how many are set in each row."""
        before = np.concatenate([[0], np.cumsum(flags, dtype=np.int32)])
        return before[self.starts + self.widths] - before[self.starts]

    def table(self, *names: str) -> Table:
        columns = OnDemand(lambda position, rows: self.pick(rows).column(position))
        return Table(self.origin, names, columns, self.lines, widths=self.widths)

    def error(self, row: int, problem: str) -> InputError:
        return self.table().error(row, problem)

    def refuse(self, wrong: np.ndarray, problem: str) -> None:
        """Raise the problem at the first row that is `wrong`, if any is."""
        if wrong.any():
            raise self.error(int(wrong.argmax()), problem)


def comment_marks(option: str | None) -> str:
    return COMMENT_MARKS if option is None else "" if option == "none" else option


def comment_lines(source: Source, marks: str) -> np.ndarray:
    """Flag the lines that start with a mark, unless that is part of a cell such as #DIV/0!."""
    present = "".join(mark for mark in marks if mark.encode() in source.utf8)
    if not present:
        return np.zeros(len(source.lines), bool)
    initials = pc.utf8_slice_codeunits(pc.ascii_ltrim_whitespace(source.lines), 0, 1)
    comments = among(initials, present).copy()
    marked = np.flatnonzero(comments)
    comments[marked] = ~matches(take(source.lines, marked), rf"^\s*{SPREADSHEET_ERROR}[\s,;|:]")
    return comments


def read_words(
    source: Source,
    marks: str = COMMENT_MARKS,
    delimiter: str = BLANKS,
    lines: pa.Array | None = None,
) -> Rows:
    """Return the rows of a file that has no header, without its comments.

    `lines` are the source's own, if the caller has edited them.
    """
    lines = source.lines if lines is None else lines
    rows = split(source, lines, delimiter, comment_lines(source, marks))
    return without_remarks(source, rows, delimiter) if "#" in marks else rows


def split(source: Source, lines: pa.Array, delimiter: str, skipped: np.ndarray) -> Rows:
    """Split the lines that are neither `skipped` nor empty. Blanks around a field are dropped."""
    trim = pc.ascii_trim_whitespace if source.utf8.isascii() else pc.utf8_trim_whitespace
    if delimiter == BLANKS:
        lists = pc.ascii_split_whitespace(trim(lines))
        cells = lists.values if source.utf8.isascii() else trim(lists.values)
    else:
        lists = pc.split_pattern(lines, delimiter)
        cells = trim(lists.values)
    offsets = to_numpy(lists.offsets)
    numbers = np.arange(1, len(lines) + 1, dtype=np.int32)
    rows = Rows(source.origin, cells, offsets[:-1], np.diff(offsets), numbers)
    if b'"' in source.utf8 or lines is not source.lines:
        rows, skipped = _unquote(rows, lines, delimiter, skipped)
    filled = to_numpy(pc.binary_length(rows.cells)) > 0
    if not filled.all():
        skipped = skipped | (rows.count(filled) == 0)
    return rows.pick(~skipped) if skipped.any() else rows


def without_remarks(source: Source, rows: Rows, delimiter: str) -> Rows:
    """End each row of blank-separated fields at a # that stands alone, outside quotes."""
    if delimiter != BLANKS or not source.has_remarks:
        return rows
    marks = np.append(np.flatnonzero(among(rows.cells, "#")), len(rows.cells))
    # The first two fields are never a remark: there, # may be an id, as in `t # 0`.
    ends = marks[np.minimum(np.searchsorted(marks, rows.starts + 2), len(marks) - 1)]
    widths = np.minimum(rows.widths, ends - rows.starts)
    cut = np.flatnonzero(widths < rows.widths)
    kept = cut[matches(take(source.lines, rows.lines[cut] - 1), '"#"')]
    widths[kept] = rows.widths[kept]
    return replace(rows, widths=widths)


def quoted(values: pa.Array, delimiter: str) -> pa.Array:
    """Put quotes around the values that would not be read back as they are."""
    inside = r"\s" if delimiter == BLANKS else r"\t\r\n"
    odd = matches(values, rf'^$|^[%\s\pZ]|[\s\pZ]$|[{inside}",;|#{{]')
    if not odd.any():
        return values
    return pc.if_else(
        to_arrow(odd), joined('"', pc.replace_substring(values, '"', '""'), '"'), values
    )


def _unquote(
    rows: Rows, lines: pa.Array, delimiter: str, skipped: np.ndarray
) -> tuple[Rows, np.ndarray]:
    opens = to_numpy(pc.starts_with(rows.cells, '"'))
    inner = pc.ascii_trim(rows.cells, '"')
    lost = to_numpy(pc.binary_length(rows.cells)) - to_numpy(pc.binary_length(inner))
    simple = opens & (lost == 2) & to_numpy(pc.ends_with(rows.cells, '"'))
    simple &= ~to_numpy(pc.match_substring(inner, '"'))
    cells = pc.if_else(to_arrow(simple), inner, rows.cells)
    if np.array_equal(opens, simple):
        return replace(rows, cells=cells), skipped

    hard = np.flatnonzero((rows.count(opens & ~simple) > 0) & ~skipped)
    starts, widths, skipped = rows.starts.copy(), rows.widths.copy(), skipped.copy()
    pattern = _field_pattern(delimiter)
    reread: list[str] = []
    for row, line in zip(hard.tolist(), take(lines, hard).to_pylist(), strict=True):
        if skipped[row]:
            continue
        last = row
        while (fields := _fields(pattern, line, last > row)) is None:
            last += 1
            if last == len(lines) or last - row > MAX_QUOTED_LINES or delimiter == BLANKS:
                raise rows.error(row, 'a quote (") opens here and is not closed. Close it.')
            line += lines[last].as_py()
            skipped[last] = True
        starts[row], widths[row] = len(cells) + len(reread), len(fields)
        reread += fields
    cells = pa.concat_arrays([cells, texts(reread)])
    return Rows(rows.origin, cells, starts, widths, rows.lines), skipped


def _field_pattern(delimiter: str) -> re.Pattern[str]:
    enclosed = r'"((?:[^"]++|"")*+)"'
    if delimiter == BLANKS:
        return re.compile(rf"(?:{enclosed}|(\S+))(\s+|\Z)", re.ASCII)
    mark = re.escape(delimiter)
    pad = rf"[^\S{mark}]*+"
    return re.compile(rf"{pad}(?:{enclosed}{pad}|([^{mark}]*))({mark}|\Z)")


def _fields(pattern: re.Pattern[str], line: str, continued: bool) -> list[str] | None:
    """Return the fields of a line, or None if a quoted one is still open."""
    fields = []
    for found in pattern.finditer(line.strip(" \n")):
        enclosed, bare, separator = found.groups()
        if enclosed is not None:
            fields.append(enclosed.replace('""', '"'))
        elif bare.startswith('"') and (continued or bare.count('"') % 2):
            return None
        else:
            fields.append(bare.strip())
        if not separator:
            break
    return fields
