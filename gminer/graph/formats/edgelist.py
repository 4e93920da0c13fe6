"""Tables with one edge a row, from text, Parquet or Python, and what such tables state."""

import json
import re
from dataclasses import replace
from itertools import permutations
from typing import Any

import msgspec
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gminer.config.graph import GraphOptions
from gminer.graph.ends.columns import Pair
from gminer.graph.ends.rule import find_ends, is_metis
from gminer.graph.formats.matrix import matrix_listing
from gminer.graph.listing import Listing, with_directions
from gminer.graph.vocabulary import USUAL_WORDS, edge_columns_named
from gminer.tables import Hints, Layout, Table, read_table
from gminer.tables.arrays import among, blank, joined, matches, texts, whole_numbers
from gminer.tables.lines import Source
from gminer.tables.model import table_of
from gminer.tables.spelling import TOTALS

PARQUET_KEY = b"gminer"
_CERTAIN_HEADERS = (("source", "target"), ("from", "to"), ("src", "dst"))
_TRIPLE_HEADERS = (("s", "p", "o"), ("h", "r", "t"), ("h", "t", "r"))
_ARROWS = {"->": True, "-->": True, "→": True, "--": False, "<->": False}
_KONECT = re.compile(r"%\s*(sym|asym|bip)\b")
_NEO4J = r"\w*:{}_ID(?:\((.*)\))?"
_REMARKS = ("//", "/*", "--")


def read_edges(source: Source, options: GraphOptions) -> Listing:
    layout = Layout(options.header, options.delimiter, options.comments)
    hints = Hints(edge_columns_named(options), USUAL_WORDS, (*_CERTAIN_HEADERS, *_TRIPLE_HEADERS))
    table = read_table(source, layout, hints)
    if options.header is None and options.format != "matrix" and not any(table.names):
        table = _without_size_line(table)
    return table_listing(table, options)


def table_listing(table: Table, options: GraphOptions) -> Listing:
    if options.format == "matrix":
        return matrix_listing(table, options)
    if not len(table):
        return Listing(replace(table, names=(*table.names, "", "")), notes=table.notes)
    if len(table.names) < 2 + (options.format == "triples"):
        need = "an edge needs two ids, but there is one column"
        need = "a triple needs three columns" if options.format == "triples" else need
        raise table.error(0, f"{need}. Give --delimiter or --format.")
    listing = _as_stated(Listing(table, notes=table.notes), options)
    _check_ids(listing, is_sure=bool(options.format or options.source))
    source, target = map(table.title, listing.ends)
    return listing.noting(f"Edges are from column {source} to column {target}.")


def _as_stated(listing: Listing, options: GraphOptions) -> Listing:
    """Follow the conventions by which programs say what their tables hold."""
    table = listing.edges

    def with_ends(stated: Pair | None, **facts: Any) -> Listing:
        if stated is None or options.source or options.target:
            stated = find_ends(table, options)
        return replace(listing, ends=stated, **facts)

    if options.format == "triples":
        return _triples(listing, options)
    if konect := _KONECT.match("".join(table.preamble[:1])):
        listing = with_ends((0, 1), directed=konect[1] == "asym", is_open=False)
        return _two_sided(listing) if konect[1] == "bip" and not options.bipartite else listing
    start, end = (
        [re.fullmatch(_NEO4J.format(w), n) for n in table.names] for w in ("START", "END")
    )
    if any(start) and any(end):
        ends = [next((i, found[1]) for i, found in enumerate(row) if found) for row in (start, end)]
        positions, spaces = zip(*ends, strict=True)
        sides = spaces if all(spaces) and spaces[0] != spaces[1] else None
        return with_ends(positions, directed=True, sides=sides)
    if {"_id", "_labels", "_start", "_end"} <= {*table.names}:
        return _apoc(listing)
    arrow = table.row(0, 2)[1]
    if len(table.names) > 2 and arrow in _ARROWS and among(table.column(1), [arrow]).all():
        return with_ends((0, 2), directed=_ARROWS[arrow])
    if stated := _written_by_convert(table):
        return with_ends((0, 1), edge_label=table.position("label"), **stated)
    if any(
        re.match(r"(?i)#\s*directed\b(?!\s*[:=]\s*(false|no|0))", line) for line in table.preamble
    ):
        return with_ends(None, directed=True, unless_mutual=True)  # as SNAP says of those too
    return _with_gephi_type(with_ends(None, is_open=True))


def _triples(listing: Listing, options: GraphOptions) -> Listing:
    table = listing.edges
    names = [name.lower() for name in table.names]
    middle = [i for i, name in enumerate(names) if re.search("^[rp]$|rel|predicate|metaedge", name)]
    label = middle[0] if middle else int(not names[0] and any(names) and len(names) > 3) + 1
    if options.edge_label is not None and table.position(options.edge_label) is not None:
        label = table.find(options.edge_label, "--edge-label")
    ends = (label - 1, label + 1)
    if options.source or options.target or not 0 < label < len(names) - 1:
        ends = find_ends(table, msgspec.structs.replace(options, edge_label=str(label + 1)))
    return replace(listing, ends=ends, edge_label=label, directed=True)


def _written_by_convert(table: Table) -> dict[str, bool]:
    try:
        stated = json.loads(table.metadata[PARQUET_KEY])
        return {name: stated[name] is True for name in ("directed", "keep_isolated")}
    except (KeyError, TypeError, ValueError, RecursionError):
        return {}


def _with_gephi_type(listing: Listing) -> Listing:
    """Gephi's column Type says Directed or Undirected in each row."""
    names = [name.lower() for name in listing.edges.names]
    if "type" not in names:
        return listing
    kinds = pc.ascii_lower(listing.edges.column(names.index("type")))
    if not (among(kinds, ["directed", "undirected"]) | blank(kinds)).all():
        return listing
    return with_directions(replace(listing, is_open=False), np.array(among(kinds, ["directed"])))


def _apoc(listing: Listing) -> Listing:
    """Neo4j's export of a whole database has rows of nodes, and then rows of relationships."""
    table = listing.edges
    start, end, key = map(table.names.index, ("_start", "_end", "_id"))
    is_node = blank(table.column(start))
    nodes = table.pick(np.flatnonzero(is_node))
    columns = {table.names[i]: nodes.column(i) for i in range(key, max(start, key + 2))}
    return replace(
        listing,
        edges=table.pick(np.flatnonzero(~is_node)),
        ends=(start, end),
        vertices=table_of(table.origin, columns, nodes.lines),
        directed=True,
    )


def _two_sided(listing: Listing) -> Listing:
    """KONECT numbers each side of a bipartite graph from 1, so equal ids are not one vertex."""
    table = listing.edges
    for position, side in zip(listing.ends, "LR", strict=True):
        table = table.with_column(position, joined(side, table.column(position)))
    note = "The file says it is bipartite, so its two columns' ids are kept apart as L1 and R1."
    return replace(listing, edges=table).noting(note)


def _without_size_line(table: Table) -> Table:
    """Drop a first row that counts the vertices and edges: `n`, `n m` or `n n m`."""
    if len(table) < 2 or table.widths is None or table.widths[0] > 3 or is_metis(table):
        return table
    counts, rest = whole_numbers(texts(table.row(0, table.widths[0]))), len(table) - 1
    if counts is None or (len(counts) > 1 and counts[-1] != rest):
        return table
    rows = table.pick(np.arange(1, len(table)))
    ids = pa.concat_arrays([rows.column(0), rows.column(1)]).unique()
    numbers, declared = whole_numbers(ids), int(counts[:2].max() if len(counts) == 3 else counts[0])
    top = len(ids) if numbers is None else int(numbers.max())
    stands_out = table.widths[0] not in table.widths[1:] or numbers is None
    if len(counts) == 1:
        fits = stands_out and declared in (len(ids), top, top + 1, rest)
    else:
        fits = declared >= top and (stands_out or rest > top + 1 or declared == len(ids))
        fits &= stands_out or len(counts) == 2 or counts[0] == counts[1]
    if fits and len(counts) == 2 and not stands_out and 1 < rest <= top + 1:
        problem = "this could be the numbers of vertices and edges, or an edge"
        raise table.ask(problem, [["--header"], ["--no-header"]], row=0)
    if not fits or (rest == 1 and not stands_out):
        return table
    note = f"Line {table.lines[0]} was skipped: it gives the graph's size."
    if declared > len(ids) and declared != rest:
        note += f" Of its {declared:,} vertices, only the {len(ids):,} with an edge were read."
    return replace(rows, names=table.names[: table.widths[1:].max()], notes=(note,))


def _check_ids(listing: Listing, is_sure: bool) -> None:
    """Refuse cells of the ends' columns that would become vertices of their own by mistake."""
    table = listing.edges
    sample = table.sample(2000)
    for end, other in permutations(listing.ends):
        dotted = matches(sample.column(end), r"^(\d+\.0)?$")
        if len(sample) > 2 and dotted.all() and whole_numbers(sample.column(other)) is not None:
            raise sample.error(
                0,
                f"the ids in column {table.title(end)} end in .0 and the others don't, "
                "so they would be different vertices. Save both columns as whole numbers.",
            )
    if is_sure or len(table) < 3 or not table.delimiter:
        return
    first = table.column(0)
    starts = [spelled for start, _ in _CERTAIN_HEADERS for spelled in (start, start.title())]
    for row in [*np.flatnonzero(among(first, [*_REMARKS, *starts]))[:100], len(table) - 1]:
        cells = table.row(row, 2)
        is_header = row and (cells[0].lower(), cells[1].lower()) in _CERTAIN_HEADERS
        is_footer = re.match(TOTALS, cells[0]) and among(first, cells[:1]).sum() == 1
        is_odd = cells[0] in _REMARKS or is_header or is_footer
        if is_odd and not among(table.column(1), cells[:1]).any():
            raise table.error(
                row,
                f"{' '.join(cells)[:60]!r} looks like a remark or a header, not an edge. "
                "Delete it or start it with #, or give --format edgelist if it is an edge.",
            )
