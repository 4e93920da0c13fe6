"""igraph and NetworkX graphs, Arrow tables and data frames. None of their modules is imported."""

import sys
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa

from gminer.config.graph import GraphOptions
from gminer.errors import InputError
from gminer.graph.formats.edgelist import edge_listing
from gminer.graph.formats.records import Records, require_distinct
from gminer.graph.listing import Listing
from gminer.tables import Table
from gminer.tables.arrays import as_text, numerals, take, texts
from gminer.tables.typed import is_table, table_from_object


def read_object(value: Any, options: GraphOptions) -> Listing:
    if is_table(value) and not isinstance(value, Mapping):
        return edge_listing(table_from_object(value), options)
    if _is_graph_of("networkx", value):
        listing = _from_networkx(value)
    elif _is_graph_of("igraph", value):
        listing = _from_igraph(value)
    else:
        raise InputError(
            f"A {type(value).__name__} is no graph. Give a path, an igraph or NetworkX graph, "
            "an Arrow table or a data frame."
        )
    assert listing.vertices is not None
    require_distinct(listing.vertices, "Ids are compared as text: rename one of them.")
    # An undirected object keeps no order of ends, so --directed can only mean both ways.
    return (
        listing if listing.directed else replace(listing, two_way=np.ones(len(listing.edges), bool))
    )


def _is_graph_of(library: str, value: object) -> bool:
    return library in sys.modules and isinstance(value, sys.modules[library].Graph)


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
