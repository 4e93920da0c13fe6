"""Delimited text as people save it: with titles, comments, quotes and empty rows."""

import re
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gminer.tables.arrays import among, blank, matches, numerals, take, texts
from gminer.tables.attributes import cut_attributes, with_attributes
from gminer.tables.comments import tagged_lines, tagged_rows, without_cell_remarks
from gminer.tables.delimiter import detect_delimiter, named_delimiter
from gminer.tables.fields import (
    BLANKS,
    COMMENT_MARKS,
    Rows,
    comment_lines,
    comment_marks,
    split,
    without_remarks,
)
from gminer.tables.formulas import unguarded
from gminer.tables.header import SAMPLE_ROWS, Hints, Top, find_top
from gminer.tables.lines import Source
from gminer.tables.model import Table
from gminer.text import counted

MAX_COLUMNS = 100_000
_EXCEL_HINT = re.compile(rb'"?sep=(.)"?[,;\t]*\n')


@dataclass(frozen=True)
class Layout:
    """What the user settled. None leaves it to the reader."""

    header: bool | None = None
    delimiter: str | None = None
    comments: str | None = None


def read_delimited(source: Source, layout: Layout, hints: Hints) -> Table:
    marks = comment_marks(layout.comments)
    skipped = comment_lines(source, marks)
    tagged = tagged_lines(source, skipped) if layout.comments is None else np.zeros_like(skipped)
    delimiter = source.delimiter if layout.delimiter is None else named_delimiter(layout.delimiter)
    if hint := _EXCEL_HINT.match(source.utf8):
        skipped[0], delimiter = True, delimiter or hint[1].decode()
    lines, attributes = cut_attributes(source.lines, _sample(source.lines, skipped))
    if delimiter is None:
        sample = _sample(lines, skipped) or _sample(lines, ~tagged)
        delimiter = detect_delimiter(source.origin, sample)

    rows = split(source, lines, delimiter, skipped)
    if tagged.any() and len(data := tagged_rows(source, tagged, rows, delimiter, hints)):
        skipped[data] = False
        rows = split(source, lines, delimiter, skipped)
    if "#" in marks and delimiter == BLANKS:
        rows = without_remarks(source, rows, delimiter)
    elif "#" in marks:
        rows = without_cell_remarks(source, rows)
    if delimiter != BLANKS and b"'" in source.utf8:
        rows = replace(rows, cells=unguarded(rows.cells))

    above = np.flatnonzero(skipped[: rows.lines[0] if len(rows) else 0])[:SAMPLE_ROWS]
    preamble = [line.strip() for line in take(source.lines, above).to_pylist()]
    names: list[str] = []
    notes: list[str] = []
    if layout.header is not False and len(rows):
        names, notes = _commented_header(rows, above, preamble, delimiter, layout, hints)
    if not names:
        top = find_top(rows, layout.header, hints)
        notes = _describe(rows, top, layout)
        names = [] if top.header is None else rows.row(top.header)
        rows = rows.pick(slice(top.start, None))
        rows = _without_copies(rows, names)
    table = replace(
        _as_table(rows, names, delimiter, source.utf8.startswith(b'"')),
        notes=tuple(notes),
        preamble=tuple(preamble),
        delimiter=delimiter,
    )
    if attributes is None:
        return table
    if delimiter == BLANKS and not names:
        rows.refuse(
            rows.widths > 2,
            'more than two ids stand before the {...}. Put "quotes" around ids that hold spaces, '
            "or write the file with another delimiter.",
        )
    return with_attributes(table, attributes)


def _sample(lines: pa.Array, skipped: np.ndarray) -> list[str]:
    """Return the first lines that hold something."""
    kept = np.flatnonzero(~skipped)
    for rows in (kept[: 10 * SAMPLE_ROWS], kept):
        some = take(lines, rows)
        filled = np.flatnonzero(~blank(pc.utf8_trim(some, ' \t\n,;|"\xa0')))
        if len(filled):
            return [line[:10_000] for line in take(some, filled[:SAMPLE_ROWS]).to_pylist()]
    return []


def _commented_header(
    rows: Rows, above: np.ndarray, preamble: list[str], delimiter: str, layout: Layout, hints: Hints
) -> tuple[list[str], list[str]]:
    """Return the names in a comment above the first row, if it has one for each column."""
    first = rows.row(0)
    for line, comment in reversed(list(zip(above + 1, preamble, strict=True))):
        bare = comment.lstrip(COMMENT_MARKS).strip(" ")
        is_delimited = delimiter != BLANKS and delimiter in bare.strip()
        names = [
            name.strip().strip('"') for name in bare.split(delimiter if is_delimited else None)
        ]
        if len(names) != len(first):
            continue
        is_next = line == rows.lines[0] - 1
        insists = layout.header and is_next and not comment[1:2].isspace()
        is_row_of_names = (
            is_next
            and is_delimited
            and len(names) > 3
            and not matches(texts(names), r"^[-.\d]*$").any()
        )
        if hints.recognises(names) or insists or is_row_of_names:
            if hints.recognises(first) and find_top(rows, None, hints).header is not None:
                break  # the comment only describes the header below it
            return names, [f"The comment on line {line} was read as the header."]
    return [], []


def _describe(rows: Rows, top: Top, layout: Layout) -> list[str]:
    notes = []
    if n_titles := top.start - (top.header is not None):
        notes.append(f"Skipped {counted(n_titles, 'line')} of title.")
    if layout.header is None and top.header is not None:
        notes.append(f"Line {rows.lines[top.header]} was read as a header, since {top.reason}.")
    elif layout.header is None and len(rows):
        notes.append(f"No header was assumed: line {rows.lines[top.start]} is data.")
    return notes


def _without_copies(rows: Rows, names: list[str]) -> Rows:
    """Drop the header where it comes again, as it does in files that were joined."""
    copies = np.arange(len(rows) if names else 0)
    for position, name in enumerate(names[:10]):
        copies = copies[among(rows.pick(copies).column(position), [name])]
    if not len(copies):
        return rows
    rest = rows.pick(np.delete(np.arange(len(rows)), copies))
    # Where the names are values too, as in a network of words, so is the copy.
    return rows if any(among(rest.column(i), names[:2]).any() for i in (0, 1)) else rest


def _as_table(rows: Rows, names: list[str], delimiter: str, is_quoted: bool) -> Table:
    rows.refuse(
        rows.widths > MAX_COLUMNS,
        f"the row is over the limit of {MAX_COLUMNS:,} columns. Write one row a line.",
    )
    width = int(rows.widths.max(initial=0))
    n_named = max((i + 1 for i, name in enumerate(names) if name), default=0)
    widest = rows.pick(np.flatnonzero(rows.widths == width)[:1000])
    if width > n_named and blank(widest.column(width - 1)).all():
        owners, cells = rows.tails(0)  # delimiters at the end of a line start no columns
        places = np.arange(len(owners)) - np.searchsorted(owners, owners)
        width = max(n_named, int(places[~blank(cells)].max(initial=0)) + 1)
        rows, names = replace(rows, widths=rows.widths.clip(max=width)), names[:width]
    if names and width > len(names):
        if (rows.widths == len(names) + 1).all() and _names_rows(rows, names, is_quoted):
            names = ["", *names]  # R leaves its row names out of the header
        elif not (rows.widths == rows.widths[0]).all():
            extra, cells = rows.tails(len(names))
            cure = "spaces" if delimiter == BLANKS else repr(delimiter)
            raise rows.error(
                extra[blank(cells).argmin()],
                f"the row has more fields than the header's {len(names)}. "
                f'Put "quotes" around values that hold {cure}.',
            )
        elif width < len(names) + 3:  # or else the last name is that of a list of features
            raise rows.error(
                0,
                f"the rows have {width} fields, but the header has {len(names)}. "
                'Name every column, or put "quotes" around values that hold the delimiter.',
            )
    return rows.table(*names, *[""] * (width - len(names)))


def _names_rows(rows: Rows, names: list[str], is_quoted: bool) -> bool:
    """Whether the first column is R's: quoted numbers, a count of the rows, or a matrix's names."""
    column = rows.column(0)
    if len(column.unique()) < len(column):
        return False
    is_count = len(rows) > 4 and column.equals(numerals(np.arange(1, len(rows) + 1)))
    is_matrix = len(names) > 2 and (len(rows) == len(names) or is_quoted)
    return is_count or is_matrix or (is_quoted and bool(matches(column, r"^\d+$").all()))
