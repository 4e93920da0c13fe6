"""Graphs given as records with attributes, as GraphML, GML, igraph and NetworkX have them."""

from dataclasses import dataclass, field, replace

import numpy as np

from gminer.config.graph import GraphOptions
from gminer.graph.listing import Listing, are_distinct
from gminer.tables import Table
from gminer.tables.arrays import positions_in, take
from gminer.tables.model import table_of_records


@dataclass
class Records:
    origin: str
    unit: str = "line"
    vertices: list[tuple[str, dict[str, str], int]] = field(default_factory=list)
    edges: list[tuple[str, str, dict[str, str], int]] = field(default_factory=list)

    def listing(self, directed: bool) -> Listing:
        """Each record is its ids, its attributes and its line."""
        vertices = self._table(("id",), self.vertices, "vertex")
        edges = self._table(("source", "target"), self.edges, "edge")
        return Listing(edges, vertices=vertices, directed=directed)

    def _table(self, keys: tuple[str, ...], records: list, kind: str) -> Table:
        ids = {key: [record[i] for record in records] for i, key in enumerate(keys)}
        lines = np.array([record[-1] for record in records], np.int64)
        table = table_of_records(self.origin, ids, [record[-2] for record in records], lines)
        return replace(table, unit=self.unit or kind)


def require_distinct(vertices: Table, cure: str) -> None:
    ids = vertices.column(0)
    again = positions_in(ids, ids) != np.arange(len(ids))
    if again.any():
        row = int(again.argmax())
        raise vertices.error(row, f"an earlier vertex has the id {ids[row].as_py()!r} too. {cure}")


def named_by(
    listing: Listing, attributes: tuple[str, ...], options: GraphOptions, as_ids: bool
) -> Listing:
    """Show vertices by the first of these attributes that they have, unless it is their label.

    With `as_ids`, the file's own ids are mere serial numbers, and distinct names replace them.
    """
    vertices, edges = listing.vertices, listing.edges
    assert vertices is not None
    require_distinct(vertices, "Give each node its own id, and save one graph a file.")
    present = [name for name in attributes if name in {*vertices.names} - {options.vertex_label}]
    if not present:
        return listing
    serials, names = vertices.column(0), vertices.column(vertices.names.index(present[0]))
    if not are_distinct(names):
        return listing
    ends = [positions_in(edges.column(end), serials) for end in (0, 1)]
    if not as_ids or any((end < 0).any() for end in ends):
        return listing if names.equals(serials) else replace(listing, aliases=names, names=names)
    for position, end in enumerate(ends):
        edges = edges.with_column(position, take(names, end))
    renamed = replace(
        listing, edges=edges, vertices=vertices.with_column(0, names), aliases=serials
    )
    return renamed.noting(f"Vertices go by their attribute {present[0]}.")
