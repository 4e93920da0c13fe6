"""Graphs, tables and matrices in Python. None of their libraries is imported."""

import sys
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa

from gminer.config.graph import GraphOptions
from gminer.errors import InputError
from gminer.graph.formats.edgelist import table_listing
from gminer.graph.formats.matrix import Entries, entries_listing
from gminer.graph.formats.records import Records, require_distinct
from gminer.graph.listing import Listing
from gminer.graph.scopes import with_parts
from gminer.tables import Table
from gminer.tables.arrays import as_text, numerals, take, texts, to_arrow
from gminer.tables.model import stacked
from gminer.tables.typed import as_texts, is_table, table_from_object, table_from_rows


def read_object(value: Any, options: GraphOptions) -> Listing:
    if _is_a(value, "networkx", "Graph"):
        return _checked(_from_networkx(value))
    if _is_a(value, "igraph", "Graph"):
        return _checked(_from_igraph(value))
    if _is_matrix(value, options):
        return _from_matrix(value, options)
    if is_table(value) and not isinstance(value, Mapping):
        return table_listing(table_from_object(value), options)
    if isinstance(value, np.ndarray) and value.ndim == 2:
        if len(value) == 2 < value.shape[1] and not (options.format or options.source):
            raise InputError(
                "An array of two rows may hold sources above targets. "
                'Give its transpose, or format="edgelist" or "matrix".'
            )
        return table_listing(table_from_object(dict(enumerate(value.T))), options)
    if isinstance(value, list | tuple) and value:
        if all(isinstance(item, list | tuple | dict) for item in value):
            return table_listing(table_from_rows(value), options)
        return _many([read_object(item, options) for item in value])
    raise InputError(
        f"A {type(value).__name__} is no graph. Give a path, an igraph or NetworkX graph, "
        "a table, a matrix, or a list of graphs."
    )


def _is_a(value: object, library: str, kind: str) -> bool:
    return library in sys.modules and isinstance(value, getattr(sys.modules[library], kind))


def _checked(listing: Listing) -> Listing:
    assert listing.vertices is not None
    require_distinct(listing.vertices, "Ids are compared as text: rename one of them.")
    # An undirected object keeps no order of ends, so --directed can only mean both ways.
    return (
        listing if listing.directed else replace(listing, two_way=np.ones(len(listing.edges), bool))
    )


def _is_matrix(value: Any, options: GraphOptions) -> bool:
    """An array of two or three columns may be a table of edges, unless it is square."""
    if _is_a(value, "scipy.sparse", "spmatrix") or _is_a(value, "scipy.sparse", "sparray"):
        return True
    is_frame = _is_a(value, "pandas", "DataFrame")
    if not is_frame and not (isinstance(value, np.ndarray) and value.ndim == 2):
        return False
    kinds = {kind.kind for kind in (value.dtypes if is_frame else [value.dtype])}
    if options.format or options.source or not kinds <= set("biuf"):
        return options.format == "matrix" and kinds <= set("biuf")
    if is_frame:  # 0, 1, 2 on both axes is also what a small table of edges has
        return value.index.equals(value.columns) and (
            len(value) > 3 or value.index.dtype.kind != "i"
        )
    is_binary = value.dtype == bool or (value.shape[1] > 2 and np.isin(value, (0, 1)).all())
    return bool(value.shape[0] == value.shape[1] or is_binary or min(value.shape) > 4)


def _from_matrix(matrix: Any, options: GraphOptions) -> Listing:
    names: Any = None, None
    if hasattr(matrix, "tocoo"):
        sparse = matrix.tocoo(copy=True)
        sparse.sum_duplicates()
        rows, columns, values = sparse.row, sparse.col, sparse.data
    else:
        if hasattr(matrix, "columns"):
            names = [texts(map(as_text, axis)) for axis in (matrix.index, matrix.columns)]
            matrix = matrix.astype(float)
        rows, columns = np.nonzero(np.asarray(matrix))
        values = np.asarray(matrix)[rows, columns]
    kept = (values != 0) & (values == values)  # stored zeros and NaN are no edges
    cells = as_texts(
        to_arrow(values[kept].astype(np.uint8 if values.dtype == bool else values.dtype))
    )
    entries = Entries(rows[kept], columns[kept], cells, rows[kept])
    return entries_listing("the matrix", matrix.shape, entries, options, names)


def _many(listings: list[Listing]) -> Listing:
    """Join graphs as the parts of one. Each is called by its place in the list."""
    if any(each.vertices is None or each.ends != (0, 1) or each.part_ids for each in listings):
        raise InputError("A list holds graphs or matrices. Join tables, and give graph_column.")
    vertices, edges = (
        [each.vertices for each in listings if each.vertices is not None],
        [each.edges for each in listings],
    )
    graphs = np.arange(len(listings), dtype=np.int32)
    of_vertices, of_edges = (np.repeat(graphs, list(map(len, each))) for each in (vertices, edges))
    listing = Listing(
        stacked(edges, ("source", "target")),
        vertices=stacked(vertices, ("id",)),
        vertex_label=listings[0].vertex_label,
        two_way=np.ones(len(of_edges), bool),
    )
    if (is_directed := np.array([each.directed for each in listings])).any():
        listing = replace(listing, directed=True, two_way=~is_directed[of_edges])
    return with_parts(listing, numerals(graphs), of_vertices, of_edges)


def _from_networkx(graph: Any) -> Listing:
    ids = {node: as_text(node) for node in graph}
    records = Records("the NetworkX graph", unit="")
    for number, (node, data) in enumerate(graph.nodes(data=True), 1):
        records.vertices.append((ids[node], data, number))
    for number, (source, target, data) in enumerate(graph.edges(data=True), 1):
        records.edges.append((ids[source], ids[target], data, number))
    return records.listing(graph.is_directed())


def _from_igraph(graph: Any) -> Listing:
    def table(sequence: Any, keys: dict[str, pa.Array], unit: str) -> Table:
        attributes = [name for name in sequence.attributes() if (unit, name) != ("vertex", "name")]
        names = ["" if name in attributes else name for name in keys]

        def column(position: int) -> pa.Array:
            if position < len(keys):
                return list(keys.values())[position]
            return texts(map(as_text, sequence[attributes[position - len(keys)]]))

        return Table(
            "the igraph graph", (*names, *attributes), column, np.arange(len(sequence)), unit
        )

    if "name" in graph.vs.attributes():
        key, ids = "name", texts(map(as_text, graph.vs["name"]))
    elif "_nx_name" in graph.vs.attributes():  # left by Graph.from_networkx
        key, ids = "id", texts(map(as_text, graph.vs["_nx_name"]))
    else:
        key, ids = "id", numerals(np.arange(graph.vcount()))
    ends = np.array(graph.get_edgelist(), np.int64).reshape(-1, 2)
    columns = {"source": take(ids, ends[:, 0]), "target": take(ids, ends[:, 1])}
    return Listing(
        table(graph.es, columns, "edge"),
        vertices=table(graph.vs, {key: ids}, "vertex"),
        directed=graph.is_directed(),
    )
