"""Folders of many graphs with their classes: TUDataset's, and the raw files of OGB."""

import os
from dataclasses import replace
from pathlib import Path

import numpy as np

from gminer.config.graph import GraphOptions
from gminer.errors import InputError
from gminer.graph.build import number_ids
from gminer.graph.listing import MAX_DECLARED_VERTICES, Listing, vertex_numbers
from gminer.graph.scopes import with_parts
from gminer.tables import Layout, Table, read_table
from gminer.tables.arrays import joined, numerals, whole_numbers
from gminer.tables.lines import PACKED_SUFFIXES, is_file
from gminer.tables.model import table_of
from gminer.tables.packing import plain_name


def collection_at(path: Path) -> "Collection | None":
    """Return the collection in this folder, or the one whose file of edges this is."""
    is_folder = os.path.isdir(path)  # noqa: PTH112 (Path raises for a long name)
    files = [*path.glob("*"), *path.glob("raw/*")] if is_folder else [path]
    found: list[Collection] = []
    for file in sorted(files):
        name = plain_name(file).name
        if name.endswith("_A.txt") and not name.startswith("."):
            found.append(TuDataset(file.parent, name.removesuffix("A.txt") + "{}.txt"))
        elif name == "edge.csv":
            found.append(Ogb(file.parent, "{}.csv"))
    found = [each for each in found if each.path_of(each.sizes)]
    return found[0] if len(found) == 1 else None


class Collection:
    sizes: str  # the file that says which graph a vertex belongs to

    def __init__(self, folder: Path, naming: str) -> None:
        self.folder, self.naming = folder, naming
        self.inputs: list[Path] = []

    def listing(self, options: GraphOptions) -> Listing:
        raise NotImplementedError

    def path_of(self, name: str) -> Path | None:
        paths = (self.folder / (self.naming.format(name) + end) for end in ("", *PACKED_SUFFIXES))
        return next(filter(is_file, paths), None)

    def table(self, name: str, n_rows: int | None = None) -> Table:
        path = self.path_of(name)
        if path is None:
            raise InputError(f"{self.folder} lacks {self.naming.format(name)}. Get all its files.")
        self.inputs.append(path)
        table = read_table(path, Layout(header=False, delimiter=","))
        if n_rows not in (None, len(table)):
            raise InputError(f"{path} has {len(table):,} rows, not {n_rows:,}. Get the whole file.")
        return table

    def described(self, keys: Table, labels: str, attributes: str) -> Table:
        """Add the column `label`, and `attribute1`, `attribute2`, …, if their files are there."""
        places = [(keys, i) for i in range(len(keys.names))]
        names = list(keys.names)
        for name, title in (labels, "label"), (attributes, "attribute"):
            if self.path_of(name):
                table = self.table(name, len(keys))
                numbers = range(len(table.names))
                places += [(table, i) for i in numbers]
                is_lone = title == "label" and len(numbers) == 1
                names += [title if is_lone else f"{title}{i + 1}" for i in numbers]
        return replace(keys, names=tuple(names), column=lambda i: places[i][0].column(places[i][1]))

    def finished(self, listing: Listing, classes: str) -> Listing:
        assert listing.vertices is not None
        found: list[str] = []
        if self.path_of(classes):
            table = self.table(classes, len(listing.part_ids))
            pieces = [piece for i in range(len(table.names)) for piece in (",", table.column(i))]
            found = joined(*pieces[1:]).to_pylist()
        return replace(
            listing,
            vertex_label=listing.vertices.position("label"),
            edge_label=listing.edges.position("label"),
            classes=tuple(found),
        )


class TuDataset(Collection):
    """Vertices are numbered from 1 throughout, and an undirected edge is listed both ways."""

    sizes = "graph_indicator"

    def listing(self, options: GraphOptions) -> Listing:
        owners, arcs = self.table(self.sizes), self.table("A")
        graph_ids, (parts,) = number_ids([owners.column(0)])
        starts, ends = (vertex_numbers(arcs, end, len(owners)) for end in (0, 1))
        arcs.refuse(1, parts[starts - 1] != parts[ends - 1], "is in another graph. Mend the line.")
        ids = numerals(np.arange(1, len(owners) + 1))
        vertices = table_of(owners.origin, {"id": ids}, owners.lines)
        edges = replace(arcs, names=("source", "target"))
        listing = Listing(
            self.described(edges, "edge_labels", "edge_attributes"),
            vertices=self.described(vertices, "node_labels", "node_attributes"),
            directed=True,
            unless_mutual=True,
            parts=parts,
            part_ids=tuple(graph_ids.to_pylist()),
        )
        return self.finished(listing, "graph_labels")


class Ogb(Collection):
    """Each graph numbers its vertices from 0, and its rows follow those of the one before."""

    sizes = "num-node-list"

    def listing(self, options: GraphOptions) -> Listing:
        n_vertices = self._counts(self.table(self.sizes), MAX_DECLARED_VERTICES)
        n_edges = self._counts(self.table("num-edge-list", len(n_vertices)), 2**40)
        edges = replace(self.table("edge", int(n_edges.sum())), names=("source", "target"))
        graphs = np.arange(len(n_vertices), dtype=np.int32)
        of_vertices, of_edges = np.repeat(graphs, n_vertices), np.repeat(graphs, n_edges)
        for end in (0, 1):
            is_beyond = self._counts(edges, None, end) >= n_vertices[of_edges]
            edges.refuse(end, is_beyond, "is no vertex of its graph. Mend the line.")
        local = np.arange(len(of_vertices)) - (np.cumsum(n_vertices) - n_vertices)[of_vertices]
        vertices = table_of(edges.origin, {"id": numerals(local)}, np.arange(1, len(local) + 1))
        listing = Listing(
            self.described(edges, "edge-label", "edge-feat"),
            vertices=self.described(vertices, "node-label", "node-feat"),
            part_ids=("0",),
            is_open=True,
        )
        if len(graphs) > 1:
            listing = with_parts(listing, numerals(graphs), of_vertices, of_edges)
        return self.finished(listing, "graph-label")

    @staticmethod
    def _counts(table: Table, most: int | None, column: int = 0) -> np.ndarray:
        counts = whole_numbers(table.column(column))
        if counts is None or (most is not None and counts.sum(dtype=float) > most):
            limit = "" if most is None else f", which add up to {most:,} at most"
            raise InputError(f"{table.origin}: the file must hold whole numbers{limit}. Mend it.")
        return counts
