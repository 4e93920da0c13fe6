"""Comments, told apart from values that start with the same mark, such as hashtags."""

from dataclasses import replace

import numpy as np
import pyarrow.compute as pc

from gminer.tables.arrays import among, matches, positions_in, take, to_arrow
from gminer.tables.fields import COMMENT_MARKS, Rows, split
from gminer.tables.header import Hints
from gminer.tables.lines import Source

_TAG = rf'[{COMMENT_MARKS}][^\s,;|"{COMMENT_MARKS}=*-]'


def tagged_lines(source: Source, comments: np.ndarray) -> np.ndarray:
    """Flag the comments whose mark runs into a word, since those could be rows."""
    found = np.flatnonzero(comments)
    tagged = np.zeros(len(comments), bool)
    tagged[found] = matches(take(source.lines, found), rf'^\s*{_TAG}[^"]*("[^"]*"[^"]*)*$')
    return tagged


def tagged_rows(
    source: Source, tagged: np.ndarray, plain: Rows, delimiter: str, hints: Hints
) -> np.ndarray:
    """Return the positions of the `tagged` lines that are rows, given the `plain` rows."""
    rows = split(source, take(source.lines, np.flatnonzero(tagged)), delimiter, ~tagged[tagged])
    rows = replace(rows, lines=np.flatnonzero(tagged)[rows.lines - 1] + 1)
    rows = rows.pick(np.isin(rows.widths, plain.widths) | (not len(plain)))
    if len(rows) and not (plain.lines[:1] < rows.lines[0]).any() and hints.recognises(rows.row(0)):
        rows = rows.pick(slice(1, None))  # the header
    if hints.is_data or not len(rows):
        opening = map(rows.row, range(min(len(rows), 200)))
        return (rows.lines - 1)[: None if any(map(hints.is_data or any, opening)) else 0]
    first, second, ids = rows.column(0), rows.column(1), [plain.column(0), plain.column(1)]
    if matches(second, f"^{_TAG}").any() or among(ids[1], first.to_pylist()).any():
        return rows.lines - 1
    is_id, is_struck_out = (
        np.logical_or.reduce([positions_in(cells, known) >= 0 for known in ids])
        for cells in (second, pc.utf8_slice_codeunits(first, 1))
    )
    is_struck_out |= matches(first, r"^.\d+$") | matches(second, r"^\d+$")
    rows.refuse(
        (is_id | (len(plain) <= 1 < len(rows))) & ~is_struck_out,
        "this could be a comment or a row. Give --comments none to read it, "
        f"or --comments '{COMMENT_MARKS}' to skip it.",
    )
    return rows.lines[:0]


def without_cell_remarks(source: Source, rows: Rows) -> Rows:
    """Cut `b # remark` to `b`, where b is a number or a value elsewhere: `Room # 5` stays."""
    if not source.has_remarks:
        return rows
    before = pc.replace_substring_regex(rows.cells, r"\s+# .*", "")
    is_value = matches(before, r"^[-+]?\d[\d.,]*$") | (positions_in(before, rows.cells) >= 0)
    marked = matches(rows.cells, " # ") & is_value
    widths, cut = rows.widths.copy(), np.zeros(len(marked), bool)
    for row in np.flatnonzero(rows.count(marked)):
        position = int(marked[rows.starts[row] :].argmax())
        is_last = position + 1 >= min(np.median(rows.widths[:200]), widths[row])
        if is_last and '"' not in source.lines[rows.lines[row] - 1].as_py().split(" # ")[0]:
            widths[row], cut[rows.starts[row] + position] = position + 1, True
    return replace(rows, cells=pc.if_else(to_arrow(cut), before, rows.cells), widths=widths)
