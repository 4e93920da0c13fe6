"""Tables with one edge a row, from text, Parquet or Python."""

import json
import re
from dataclasses import replace

import numpy as np
import pyarrow.compute as pc

from gminer.config.graph import GraphOptions
from gminer.errors import InputError
from gminer.graph.formats.lookalikes import (
    check_remarks,
    check_rows,
    check_shape,
    check_spaces,
    without_size_line,
)
from gminer.graph.listing import Listing, are_distinct, with_column, with_directions
from gminer.graph.vocabulary import END_PAIRS, ID_WORDS, USUAL_WORDS, edge_columns_named
from gminer.tables import Hints, Layout, Table, read_table
from gminer.tables.arrays import among, blank, joined, positions_in
from gminer.tables.header import name_words
from gminer.tables.lines import Source
from gminer.tables.typed import read_parquet

PARQUET_KEY = b"gminer"
_CERTAIN_HEADERS = (("source", "target"), ("from", "to"), ("src", "dst"))
_ARROWS = {"->": True, "-->": True, "→": True, "--": False, "<->": False}


def read_edgelist(source: Source, options: GraphOptions) -> Listing:
    layout = Layout(options.header, options.delimiter, options.comments)
    hints = Hints(edge_columns_named(options), USUAL_WORDS, _CERTAIN_HEADERS)
    table = read_table(source, layout, hints)
    if options.header is None and not any(table.names):
        table = without_size_line(table)
    if options.format is None and options.source is None:
        check_shape(table)
        check_remarks(table, _CERTAIN_HEADERS)
    if (
        options.edge_label is None
        and options.source is None
        and len(table)
        and not any(table.names)
    ):
        check_spaces(table)
    listing = edge_listing(table, options)
    if table.preamble and re.match(r"%\s*bip\b", table.preamble[0]):
        return _two_sided(listing)
    return listing


def read_parquet_edges(source: Source, options: GraphOptions) -> Listing:
    table = read_parquet(source)
    listing = edge_listing(table, options)
    try:
        stated = json.loads(table.metadata[PARQUET_KEY])
        return replace(
            listing,
            directed=stated["directed"] is True,
            edge_label=table.position("label"),
            keep_isolated=stated["keep_isolated"] is True,
        )
    except (KeyError, TypeError, ValueError, RecursionError):
        return listing  # not written by `convert`


def edge_listing(table: Table, options: GraphOptions) -> Listing:
    if not len(table):
        return Listing(replace(table, names=(*table.names, "", "")), notes=table.notes)
    if len(table.names) < 2:
        raise table.error(
            0, "an edge needs two ids, but there is one column. Give --delimiter or --format."
        )
    ends, directed = _ends(table, options), False
    if ends is None and len(table.names) > 2 and table.column(1)[0].as_py() in _ARROWS:
        arrow = table.column(1)[0].as_py()
        if among(table.column(1), [arrow]).all():
            ends, directed = (0, 2), _ARROWS[arrow]
    check_rows(table, ends or (0, 1), by_position=ends is None)
    listing = Listing(table, ends or (0, 1), directed=directed, notes=table.notes)
    if listing.ends != (0, 1) and options.source is None:
        source, target = map(table.title, listing.ends)
        listing = listing.noting(f"Edges run from column {source} to column {target}.")
    return _with_stated_directions(listing)


def _ends(table: Table, options: GraphOptions) -> tuple[int, int] | None:
    """Return the columns of sources and targets, or None if nothing tells them."""
    source = None if options.source is None else table.find(options.source, "--source")
    target = None if options.target is None else table.find(options.target, "--target")
    if source is not None and target is not None:
        if source == target:
            raise InputError("--source and --target name the same column. Give two columns.")
        return source, target
    usual = _named_ends(table) or ((1, 2) if _starts_with_index(table) else None)
    first, second = usual or (0, 1)
    if source is not None:
        return source, first if source == second else second
    if target is not None:
        return second if target == first else first, target
    return usual


def _named_ends(table: Table) -> tuple[int, int] | None:
    words = [name_words(name) for name in table.names]
    roles = ["".join(word for word in name if word not in ID_WORDS) for name in words]
    pairs = [
        (roles.index(start), roles.index(end))
        for start, end in END_PAIRS
        if start in roles and end in roles
    ]
    for position, name in enumerate(table.names[:-1]):  # node1 and node2, or gene_a and gene_b
        twin = re.sub(r"1|(?<=[ _.])a$|A$", lambda found: chr(ord(found[0]) + 1), name, count=1)
        is_id = position < 2 or set(words[position]) & ID_WORDS
        if twin != name and twin == table.names[position + 1] and is_id:
            pairs.append((position, position + 1))
    if not pairs:
        return None
    ends = min(pairs, key=min)
    if min(ends) >= 2 and words[ends[0]] in (["from"], ["start"]):
        # These name the ends of a period as often as the ends of an edge.
        if words[ends[0]] == ["start"]:
            return None
        if not {"id", "date", "time", "timestamp", "weight"} & {*words[0], *words[1]}:
            raise _unclear(table, ends)
    return ends


def _starts_with_index(table: Table) -> bool:
    """Whether the first column only numbers the rows, as pandas and R write it."""
    name = table.names[0].lower()
    if len(table.names) < 3 or not table.names[1]:
        return False
    if table.widths is not None and table.widths.max() < 3:
        return False
    if name not in ("", "unnamed: 0", "index", "id", "edge", "edge_id", "row", "#"):
        return False
    first = table.column(0)
    if not (pc.all(pc.ascii_is_decimal(first)).as_py() and are_distinct(first)):
        return False
    if name == "id":  # an edge's id, or a vertex's beside its parent's
        if (positions_in(table.column(1), table.column(2)) >= 0).any() and len(table) > 1:
            raise _unclear(table, (1, 2))
        return False
    return True


def _unclear(table: Table, ends: tuple[int, int]) -> InputError:
    one, other = (" and ".join(map(table.title, pair)) for pair in ((0, 1), ends))
    return InputError(
        f"{table.origin}: edges could join columns {one}, or {other}. Give --source and --target."
    )


def _with_stated_directions(listing: Listing) -> Listing:
    """Follow Gephi's column Type, which says Directed or Undirected in each row."""
    names = [name.lower() for name in listing.edges.names]
    if "type" not in names:
        return listing
    kinds = pc.ascii_lower(listing.edges.column(names.index("type")))
    if not (among(kinds, ["directed", "undirected"]) | blank(kinds)).all():
        return listing
    return with_directions(listing, np.array(among(kinds, ["directed"])))


def _two_sided(listing: Listing) -> Listing:
    """KONECT numbers each side of a bipartite graph from 1, so equal ids are not one vertex."""
    table = listing.edges
    for position, side in zip(listing.ends, "LR", strict=True):
        table = with_column(table, position, joined(side, table.column(position)))
    note = "The file says it is bipartite, so its two columns' ids are kept apart as L1 and R1."
    return replace(listing, edges=table).noting(note)
