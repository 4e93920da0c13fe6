"""Comments, told apart from values that start with the same mark, such as hashtags."""

import re
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gminer.tables.arrays import among, matches, take, to_arrow, to_numpy
from gminer.tables.delimiter import NUMBER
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
    found = np.flatnonzero(tagged)
    rows = split(source, take(source.lines, found), delimiter, np.zeros(len(found), bool))
    rows = replace(rows, lines=found[rows.lines - 1] + 1)
    if len(plain):
        rows = rows.pick(np.isin(rows.widths, plain.widths))
    above_all = not len(plain) or (len(rows) and rows.lines[0] < plain.lines[0])
    if len(rows) and above_all and hints.recognises(rows.row(0)):
        rows = rows.pick(slice(1, None))
    if not len(rows):
        return found[:0]
    if hints.is_data:
        is_data = any(hints.is_data(rows.row(row)) for row in range(min(len(rows), 200)))
        return rows.lines - 1 if is_data else found[:0]
    first, second = rows.column(0), rows.column(1)
    if matches(second, f"^{_TAG}").any() or among(plain.column(1), first.to_pylist()).any():
        return rows.lines - 1
    values = pa.concat_arrays([plain.column(0), plain.column(1)])
    bare = pc.utf8_slice_codeunits(first, 1)
    struck_out = to_numpy(pc.is_in(bare, value_set=values)) | matches(bare, r"^\d+$")
    doubtful = to_numpy(pc.is_in(second, value_set=values)) | (len(plain) <= 1 < len(rows))
    rows.refuse(
        doubtful & ~struck_out & ~matches(second, r"^\d+$"),
        "this could be a comment or a row. Give --comments none to read it, "
        f"or --comments '{COMMENT_MARKS}' to skip it.",
    )
    return found[:0]


def without_cell_remarks(source: Source, rows: Rows) -> Rows:
    """Cut `b # remark` to `b`, where b is a number or a value elsewhere: `Room # 5` stays."""
    if b" # " not in source.utf8:
        return rows
    marked = to_numpy(pc.match_substring(rows.cells, " # "))
    cells = np.flatnonzero(marked)
    before = [cell.split(" # ")[0].strip() for cell in take(rows.cells, cells).to_pylist()]
    known = set(rows.cells.filter(to_arrow(among(rows.cells, before))).to_pylist())
    marked = marked.copy()
    marked[cells] = [value in known or bool(NUMBER.fullmatch(value)) for value in before]
    widths, cut = rows.widths.copy(), np.zeros(len(marked), bool)
    for row in np.flatnonzero(rows.count(marked)):
        start = rows.starts[row]
        position = int(marked[start:].argmax())
        is_last = position + 1 >= min(np.median(rows.widths[:200]), widths[row])
        if is_last and '"' not in source.lines[rows.lines[row] - 1].as_py().split(" # ")[0]:
            widths[row], cut[start + position] = position + 1, True
    shorter = pc.replace_substring_regex(rows.cells, r"\s+# .*", "")
    return replace(rows, cells=pc.if_else(to_arrow(cut), shorter, rows.cells), widths=widths)


def names_in_comment(comment: str, delimiter: str) -> list[str]:
    """Return the fields of a comment that may be a header, such as `# FromNodeId ToNodeId`."""
    bare = comment.strip().lstrip(COMMENT_MARKS).strip(" ")
    cells = (
        bare.split(delimiter) if delimiter in bare.strip() and delimiter != " " else bare.split()
    )
    return [re.sub(r'^"|"$', "", cell.strip()) for cell in cells]
