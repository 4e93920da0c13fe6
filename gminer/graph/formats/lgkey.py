"""The key beside a written .lg file, which turns its numbers back into ids and labels.

Other miners want vertices numbered from 0 and whole numbers for labels, and the format can't say
that a graph is directed. The key holds the checksum of its .lg, so it never applies to another.
"""

import hashlib
from dataclasses import replace
from pathlib import Path

import msgspec
import numpy as np
import pyarrow as pa

from gminer.errors import InputError
from gminer.graph.listing import Listing
from gminer.tables import Table
from gminer.tables.arrays import numerals, positions_in, take, texts
from gminer.tables.lines import Source, is_file, open_source
from gminer.tables.packing import plain_name


class Key(msgspec.Struct, omit_defaults=True):
    """Each list is indexed by the numbers in the file. None: those numbers are the real thing."""

    sha256: str
    directed: bool = False
    ids: list[str] | None = None  # in the order of the v lines
    vertex_labels: list[str] | None = None
    edge_labels: list[str] | None = None
    graph_ids: list[str] | None = None
    classes: list[str] | None = None


def key_path(path: Path) -> Path:
    plain = plain_name(path)
    return plain.with_name(plain.name + ".key")


def with_key(listing: Listing, source: Source) -> Listing:
    if source.path is None or not is_file(key_path(source.path)):
        return listing
    path = key_path(source.path)
    try:
        key = msgspec.json.decode(open_source(path).data, type=Key)
        if key.sha256 != hashlib.sha256(source.utf8).hexdigest():
            raise InputError(
                f"{source.origin} has changed since its key {path.name} was written. "
                "Convert the graph again, or delete the key to read the numbers as they are."
            )
        return _translated(listing, key).noting(f"Ids and labels were restored from {path}.")
    except (msgspec.DecodeError, pa.ArrowException, UnicodeError, RecursionError):
        raise InputError(f"{path}: the key is damaged. Convert the graph again.") from None


def _translated(listing: Listing, key: Key) -> Listing:
    vertices, edges = listing.vertices, listing.edges
    assert vertices is not None
    if key.ids is not None:
        written, ids = vertices.column(0), take(texts(key.ids), np.arange(len(vertices)))
        vertices = vertices.with_column(0, ids)
        for end in (0, 1):
            edges = edges.with_column(end, take(ids, positions_in(edges.column(end), written)))
    return replace(
        listing,
        vertices=_with_labels(vertices, 1, key.vertex_labels),
        edges=_with_labels(edges, 2, key.edge_labels),
        directed=key.directed,
        part_ids=tuple(key.graph_ids or listing.part_ids),
        classes=tuple(key.classes or ()),
        notes=(),
    )


def _with_labels(table: Table, position: int, labels: list[str] | None) -> Table:
    if labels is None:
        return table
    codes = positions_in(table.column(position), numerals(np.arange(len(labels))))
    return table.with_column(position, take(texts(labels), codes))
