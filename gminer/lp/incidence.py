"""Sums and searches over which edge has which object."""

import igraph
import numpy as np

from gminer.lp.columns import Columns


def distinct_sets(
    rows: np.ndarray, objects: np.ndarray, n_rows: int, n_objects: int
) -> tuple[Columns, np.ndarray]:
    """Row `rows[i]` has `objects[i]`. Return the distinct sets, in order, and each row's set."""
    pairs = np.sort(rows << 32 | objects)
    pairs = pairs[np.diff(pairs, prepend=-1) > 0]  # an object named twice in a row counts once
    rows, objects = pairs >> 32, pairs.astype(np.int32)
    lengths = np.bincount(rows, minlength=n_rows)
    start = np.cumsum(lengths) - lengths

    edge_of = np.zeros(n_rows, np.int64)
    blocks, n_edges = [], 0
    for length in np.flatnonzero(np.bincount(lengths)):
        members = np.flatnonzero(lengths == length)
        sets = objects[start[members, None] + np.arange(length)]
        distinct, rank = np.unique(_sort_keys(sets, n_objects), return_inverse=True)
        example = np.empty(len(distinct), np.int64)
        example[rank] = np.arange(len(rank))
        edge_of[members] = n_edges + rank
        blocks.append(sets.take(example, axis=0))
        n_edges += len(blocks[-1])
    ends = np.cumsum(np.concatenate([np.full(len(block), block.shape[1]) for block in blocks]))
    entries = np.concatenate([block.ravel() for block in blocks])
    return Columns(np.concatenate(([0], ends)), entries, n_objects), edge_of


def _sort_keys(sets: np.ndarray, base: int) -> np.ndarray:
    """Return a number for each row that sorts as the row does, which is faster than lexsort."""
    keys = np.zeros(len(sets), np.int64)
    for column in sets.T:
        if keys.max() >= 2**62 // base:
            keys = np.unique(keys, return_inverse=True)[1]
        keys = keys * base + column
    return keys


def owners(edges: Columns) -> np.ndarray:
    """The edge that each entry belongs to."""
    return np.repeat(np.arange(edges.n_columns), np.diff(edges.start))


def loads(edges: Columns, weights: np.ndarray) -> np.ndarray:
    """The total weight on each object."""
    spread = np.repeat(weights, np.diff(edges.start))
    return np.bincount(edges.entries, spread, edges.n_resources).astype(float, copy=False)


def totals(edges: Columns, by_object: np.ndarray) -> np.ndarray:
    """The sum over each edge's objects."""
    return np.bincount(owners(edges), by_object[edges.entries], edges.n_columns)


def peaks(edges: Columns, by_object: np.ndarray) -> np.ndarray:
    """The largest value among each edge's objects. No edge may be empty."""
    return np.maximum.reduceat(by_object[edges.entries], edges.start[:-1])


def components(edges: Columns) -> tuple[np.ndarray, np.ndarray]:
    """Number the connected components. Return each edge's and each object's. No edge is empty."""
    first = edges.entries[edges.start[:-1]]
    links = np.column_stack((first[owners(edges)], edges.entries))
    joined = igraph.Graph(n=edges.n_resources, edges=links[links[:, 0] != links[:, 1]])
    of_object = np.array(joined.connected_components().membership, np.int64)
    return of_object[first], of_object


def transposed(edges: Columns) -> Columns:
    """A column for each object, of the edges that have it, in order."""
    lengths = np.bincount(edges.entries, minlength=edges.n_resources)
    order = np.argsort(edges.entries, kind="stable")
    return Columns.of_lengths(lengths, owners(edges)[order], edges.n_columns)
