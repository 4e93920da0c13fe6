"""The way in for every graph: a path, standard input, or an object in Python."""

import importlib
import os
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

import msgspec
import pyarrow as pa

from gminer.config.graph import GraphOptions
from gminer.config.keywords import keywords
from gminer.config.model import build, settings_of
from gminer.errors import InputError
from gminer.files import expanded
from gminer.graph.annotations import labels_beside
from gminer.graph.assemble import assemble
from gminer.graph.formats.collections import collection_at
from gminer.graph.formats.detect import detect_format
from gminer.graph.listing import Listing
from gminer.graph.model import Graph
from gminer.graph.vocabulary import is_none
from gminer.graph.window import with_window
from gminer.tables.lines import STDIN, is_file, open_source
from gminer.tables.packing import Sheet

if TYPE_CHECKING:
    from gminer.config.typed import GraphKeywords

_TABLES = ("edgelist", "parquet", "triples", "matrix")
# A format's module in `formats`, and its function. Only the one that is needed is imported.
_READERS = {
    **dict.fromkeys(_TABLES, ("edgelist", "read_edges")),
    "lg": ("lg", "read_lg"),
    "graphml": ("xmlgraphs", "read_graphml"),
    "gexf": ("xmlgraphs", "read_gexf"),
    "json": ("jsongraph", "read_json"),
    "metis": ("numbered", "read_metis"),
    "gml": ("gml", "read_gml"),
    "pajek": ("pajek", "read_pajek"),
    "mtx": ("numbered", "read_matrix_market"),
    "dimacs": ("numbered", "read_dimacs"),
    "sif": ("neighbours", "read_sif"),
    "adjlist": ("neighbours", "read_adjacency_lists"),
}


@keywords(GraphOptions)
def read_graph(graph: Any, /, *, labels: Any = None, **options: "Unpack[GraphKeywords]") -> Graph:
    """Return the graph in a file or folder, a graph object or a list of them, a table or a matrix.

    The keywords are the graph options of the command line, with underscores. `labels` may be a
    path, a table, a data frame, or a mapping from ids to labels.
    """
    return load_graph(graph, build(GraphOptions, options), labels)


def load_graph(source: Any, options: GraphOptions, labels: Any = None) -> Graph:
    """Like `read_graph`, with checked options. `labels` takes the place of `options.labels`."""
    graph = with_window(_loaded(source, options, labels), options.within)
    pa.default_memory_pool().release_unused()  # the text's memory, which numpy could not reuse
    return graph


def _loaded(source: Any, options: GraphOptions, labels: Any) -> Graph:
    labels = options.labels if labels is None else labels
    if isinstance(source, Graph):
        _check_unchanged(source, options, labels)
        return source
    if not isinstance(source, str | os.PathLike):
        from gminer.graph.formats.objects import read_object

        return assemble(read_object(source, options), options, labels)
    if source == STDIN and isinstance(labels, str) and labels == STDIN:
        raise InputError("Standard input can't hold both the graph and its labels. Name a file.")
    source = expanded(source)
    labels = expanded(labels) if isinstance(labels, str | os.PathLike) else labels
    if options.format is None and (collection := collection_at(Path(source))):
        listing, files = collection.listing(options), collection.inputs
    elif source != STDIN and os.path.isdir(source):  # noqa: PTH112 (Path raises for a long name)
        raise InputError(
            f"{source} is a folder, and holds neither one TUDataset nor OGB's raw files. "
            "Name a file in it."
        )
    else:
        listing, labels = _read_file(source, options, labels)
        files = [source]
    paths = [
        path for path in (*files, labels, options.names) if isinstance(path, str | os.PathLike)
    ]
    inputs = tuple(os.fspath(path) for path in paths if is_file(path))
    return replace(assemble(listing, options, labels), source=os.fspath(source), inputs=inputs)


def _read_file(
    path: str | os.PathLike[str], options: GraphOptions, labels: Any
) -> tuple[Listing, Any]:
    source = open_source(
        path, options.encoding, Sheet(options.sheet, "--sheet", ("edges", "links"))
    )
    name = options.format or detect_format(source)
    if name not in ("edgelist", "parquet", "triples", "json") and (
        options.source or options.target
    ):
        raise InputError(
            f"{source.origin}: --source and --target pick columns of an edge list, but this is "
            f"read as {name}. Leave them out, or give --format edgelist."
        )
    if name == "parquet" and not source.is_parquet:
        raise InputError(f"{source.origin}: this is not a whole Parquet file. Write it again.")
    if name == "triples":  # which may be known by the file's ending alone
        options = msgspec.structs.replace(options, format=name)
    module, function = _READERS[name]
    listing = getattr(importlib.import_module(f"gminer.graph.formats.{module}"), function)(
        source, options
    )
    has_use = not is_none(options.vertex_label) or options.keep_isolated or listing.keep_isolated
    if labels is None and name in _TABLES and source.path and (has_use or options.names):
        labels = labels_beside(source.path)
        if labels is not None:
            listing = listing.noting(f"Using {labels}, which lies beside the graph, for labels.")
    return listing, labels


def _check_unchanged(graph: Graph, options: GraphOptions, labels: Any) -> None:
    for name, setting in settings_of(GraphOptions).items():
        value = labels if name == "labels" else getattr(options, name)
        is_allowed = name == "within" or (name == "directed" and value == graph.directed)
        if value is not setting.default and not is_allowed:
            raise InputError(
                f"The option {name} can't apply to a graph that has been read already. "
                "Give it to read_graph."
            )
