"""Ids that mean something only within a side or within one of many graphs: user:7, or 12:0."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gminer.graph.build import number_ids
from gminer.graph.listing import Listing, Scope, required_ids
from gminer.tables.arrays import joined, positions_in, repeated, take
from gminer.tables.model import table_of


def with_sides(
    listing: Listing, sides: tuple[str, str], members: tuple[pa.Array, pa.Array] | None = None
) -> Listing:
    """Keep the two ends' ids apart, and label each vertex by its side.

    Ids get their side in front only if some id is on both. `members` are those of each side.
    """
    edges = listing.edges
    ends = listing.end_ids()
    bare = list(members or (end.unique() for end in ends))
    names = pa.concat_arrays([repeated(s, len(ids)) for s, ids in zip(sides, bare, strict=True)])
    ids, scope = pa.concat_arrays(bare), None
    if (positions_in(*bare) >= 0).any():
        ids, scope = joined(names, ":", ids), Scope(ids, names, sides=sides)
        for side, position, end in zip(sides, listing.ends, ends, strict=True):
            edges = edges.with_column(position, joined(side, ":", end))
        listing = listing.noting(f"The two sides' ids are kept apart, as in {ids[0].as_py()}.")
    vertices = table_of(edges.origin, {"id": ids, "side": names}, np.zeros(len(ids), int))
    return replace(
        listing, edges=edges, vertices=vertices, vertex_label=1, scope=scope, sides=sides
    )


def with_graph_column(listing: Listing, column: int) -> Listing:
    """Make a graph of the rows for each value of a column."""
    edges = listing.edges
    graph_ids, (owners,) = number_ids([required_ids(edges, column, "a row needs a graph")])
    ends = listing.end_ids()
    rests = [pc.replace_substring_regex(end, "^[^:]*:", "") for end in ends if ":" in str(end[0])]
    if [joined(take(graph_ids, owners), ":", rest) for rest in rests] == ends:
        ends = rests  # they start with their graph's id already, as `convert` writes them
        edges = edges.with_column(listing.ends[0], ends[0]).with_column(listing.ends[1], ends[1])
    bare, parts = pa.concat_arrays(ends), np.tile(owners, 2)
    mentions = joined(take(graph_ids, parts), ":", bare)
    first = positions_in(mentions.unique(), mentions)
    bare, vertices = take(bare, first), listing.vertices
    if vertices is None:
        vertices = table_of(edges.origin, {"id": bare}, np.tile(edges.lines, 2)[first])
    else:
        vertices = vertices.pick(positions_in(bare, vertices.column(0)))
    listing = replace(listing, edges=edges, vertices=vertices)
    scope = Scope(bare, take(graph_ids, parts[first]), column=edges.names[column])
    return replace(with_parts(listing, graph_ids, parts[first], owners), scope=scope)


def with_parts(
    listing: Listing, graph_ids: pa.Array, of_vertices: np.ndarray, of_edges: np.ndarray
) -> Listing:
    """Read many graphs as the parts of one, in which vertex 2 of graph 7 is 7:2."""
    edges, vertices = listing.edges, listing.vertices
    assert vertices is not None
    owners = take(graph_ids, of_edges)
    for end in listing.ends:
        edges = edges.with_column(end, joined(owners, ":", edges.column(end)))
    ids = joined(take(graph_ids, of_vertices), ":", vertices.column(0))
    listing = replace(
        listing,
        edges=edges,
        vertices=vertices.with_column(0, ids),
        parts=of_vertices,
        part_ids=tuple(graph_ids.to_pylist()),
    )
    return listing.noting(
        *(f"Ids start with their graph's, as in {i}." for i in ids[:1].to_pylist())
    )
