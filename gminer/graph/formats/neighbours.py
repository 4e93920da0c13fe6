"""Adjacency lists and Cytoscape's SIF: each line is a vertex and its neighbours."""

from collections.abc import Callable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gminer.config.graph import GraphOptions
from gminer.errors import UnclearInput
from gminer.graph.listing import Listing
from gminer.graph.vocabulary import END_PAIRS
from gminer.tables.arrays import among, blank, matches, take, texts, to_arrow
from gminer.tables.delimiter import named_delimiter
from gminer.tables.fields import BLANKS, Rows, comment_lines, comment_marks, read_words
from gminer.tables.header import MAX_TITLE_ROWS, name_words
from gminer.tables.lines import Source
from gminer.tables.model import table_of
from gminer.tables.spelling import is_missing
from gminer.text import counted

_KIND_NAMES = ("interaction_type", "interaction type", "metaedge")


def read_sif(source: Source, options: GraphOptions) -> Listing:
    # By the format's rule, a file with a tab in it may have spaces in its names.
    usual = "\t" if _holds(source, options, r"\S *\t\s*\S") else BLANKS
    delimiter = named_delimiter(options.delimiter) if options.delimiter else usual
    rows = read_words(source, comment_marks(options.comments), delimiter)
    if delimiter != BLANKS:
        rows.refuse(
            (rows.widths == 1) & matches(rows.column(0), r"\S (pp|pd|pr|rc|cr|gl|pm|mp) \S"),
            "this line has spaces where the others have tabs. Use tabs throughout.",
        )
    else:
        rows.refuse(
            (rows.widths == 1) & matches(rows.column(0), r"[^\PZ ].+[^\PZ ]"),
            "this line has no-break spaces where the others have plain ones. Replace them.",
        )
    start = _sif_start(source, rows, options.header)
    notes = [f"Skipped {counted(start - 1, 'line')} of title."] if start > 1 else []
    notes += [f"Line {rows.lines[start - 1]} was read as a header."] if start else []
    rows = rows.pick(slice(start, None))
    rows.refuse(
        ~blank(rows.column(1)) & blank(rows.column(2)),
        "the interaction has no target. Write: SOURCE TYPE TARGET",
    )
    return _listing(rows, has_label=True).noting(*notes)


def _sif_start(source: Source, rows: Rows, header: bool | None) -> int:
    """Return the first row of data. The format has no title or header, but files do."""
    if header is False or not len(rows):
        return 0
    doubtful = []
    for row in range(min(len(rows), MAX_TITLE_ROWS + 1)):
        cells, below = list(filter(None, rows.row(row, 100))), rows.pick(slice(row + 1, None))
        if _is_sif_header(cells):
            return row + 1
        if not _is_unrelated(cells, below):
            break
        if _is_unlike(cells, below) or _is_set_off(source, rows.lines[row : row + 3]):
            doubtful.append(row)
    if doubtful and not header:
        shown = " ".join(rows.row(doubtful[0], 100)).strip()[:60]
        problem = f"{shown!r} could be a title or data. Start each line of a title with #"
        raise UnclearInput(
            str(rows.error(doubtful[0], f"{problem}, or give --no-header if it is data.")),
            cures=[["--no-header"]],
        )
    return 1 if header else 0


def _is_sif_header(cells: list[str]) -> bool:
    if len(cells) != 3:
        return False
    start, _, end = ((name_words(name) or [""])[0] for name in cells)
    return (start, end) in END_PAIRS or cells[1].lower() in _KIND_NAMES


def _is_unrelated(cells: list[str], below: Rows) -> bool:
    """Whether the rows below have neither this row's interaction nor half of its names."""
    if among(below.column(1), cells[1:2]).any():
        return False
    names = texts([*cells[:1], *cells[2:]])
    known = pa.concat_arrays([below.column(0), below.tails(2)[1]])
    return 2 * len(known.filter(pc.is_in(known, names)).unique()) < len(names)


def _is_unlike(cells: list[str], below: Rows) -> bool:
    """A lone name that is like the others can't be told from a vertex with no edge."""
    edges = below.pick(~blank(below.column(1)))
    if not len(edges):
        return False
    if len(cells) > 1:  # where interactions are scores, a new one is no surprise
        return 2 * len(edges.column(1).unique()) <= len(edges)
    names = pa.concat_arrays([edges.column(0), edges.tails(2)[1]])
    return cells[0].count(" ") > pc.max(pc.count_substring(names, " ")).as_py()


def _is_set_off(source: Source, lines: np.ndarray) -> bool:
    """Whether an empty line follows the first of three rows, and not the second."""
    is_followed = len(lines) == 3 and lines[2] == lines[1] + 1
    return is_followed and not source.lines[lines[0]].as_py().strip()


def read_adjacency_lists(source: Source, options: GraphOptions) -> Listing:
    usual = "," if _holds(source, options, r'^([^"]|"[^"]*")*,') else BLANKS
    delimiter = named_delimiter(options.delimiter) if options.delimiter else usual
    # The vertex may be set off from its list: `a: b c`, or a tab before a list with commas.
    opening = (
        r"^\s*([^,\t]+?)(?::[ \t]|:\n|\t)|^\s*(\d+)[: ]" if delimiter == "," else r"^\s*(\S+):\s()"
    )
    lines = None
    if delimiter in (",", BLANKS):
        lines = pc.replace_substring_regex(source.lines, opening, rf"\1\2{delimiter}")
    rows = read_words(source, comment_marks(options.comments), delimiter, lines)
    if options.header:  # a table, whose short rows may be filled with NA
        return _listing(rows.pick(slice(1, None)), has_label=False, is_filler=is_missing)
    return _listing(rows, has_label=False)


def _holds(source: Source, options: GraphOptions, pattern: str) -> bool:
    """Whether a line that is no comment matches."""
    comments = comment_lines(source, comment_marks(options.comments))
    return bool(matches(source.lines.filter(to_arrow(~comments)), pattern).any())


def _listing(rows: Rows, has_label: bool, is_filler: Callable[..., np.ndarray] = blank) -> Listing:
    owners, targets = rows.tails(1 + has_label)
    filled = ~is_filler(targets)
    owners, vertices = owners[filled], rows.column(0)
    columns = {"source": take(vertices, owners), "target": targets.filter(to_arrow(filled))}
    if has_label:
        columns["interaction"] = take(rows.column(1), owners)
    return Listing(
        table_of(rows.origin, columns, rows.lines[owners]),
        vertices=table_of(rows.origin, {"id": vertices}, rows.lines),
        edge_label=2 if has_label else None,
        is_open=True,
    )
