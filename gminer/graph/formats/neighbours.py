"""Adjacency lists and Cytoscape's SIF: each line is a vertex and its neighbours."""

from collections.abc import Callable

import numpy as np
import pyarrow.compute as pc

from gminer.config.graph import GraphOptions
from gminer.graph.listing import Listing
from gminer.graph.vocabulary import END_PAIRS
from gminer.tables.arrays import blank, matches, take, to_arrow
from gminer.tables.delimiter import named_delimiter
from gminer.tables.fields import BLANKS, Rows, comment_lines, comment_marks, read_words
from gminer.tables.header import name_words
from gminer.tables.lines import Source
from gminer.tables.model import table_of
from gminer.tables.spelling import is_missing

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
    rows.refuse(
        ~blank(rows.column(1)) & blank(rows.column(2)),
        "the interaction has no target. Write: SOURCE TYPE TARGET",
    )
    has_header = options.header
    if has_header is None and len(rows) and rows.widths[0] == 3:
        start, _, end = ((name_words(name) or [""])[0] for name in rows.row(0))
        has_header = (start, end) in END_PAIRS or rows.row(0)[1].lower() in _KIND_NAMES
    listing = _listing(rows.pick(slice(1 if has_header else 0, None)), has_label=True)
    return listing.noting(*["The first line was read as a header."] * bool(has_header))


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
