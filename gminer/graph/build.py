"""From ids and labels as text to a Graph: the one place that numbers, merges and drops."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gminer.graph.label_sets import number_sets
from gminer.graph.model import Graph
from gminer.tables.arrays import blank, numerals, take, texts, to_arrow, to_numpy, whole_numbers
from gminer.tables.spelling import first_spellings


def number_ids(columns: list[pa.Array]) -> tuple[pa.Array, list[np.ndarray]]:
    """Return the distinct ids in order, and each column as int32 positions among them.

    Ids sort as numbers if all are plain whole numbers, and otherwise as text.
    """
    with ThreadPoolExecutor(2) as threads:  # Arrow releases the interpreter's lock
        numbers = [found for found in threads.map(whole_numbers, columns) if found is not None]
        if len(numbers) == len(columns):
            return _number_integers(numbers)
        encoded = list(threads.map(pc.dictionary_encode, columns))
    merged = pc.dictionary_encode(pa.concat_arrays([column.dictionary for column in encoded]))
    ids, rank = _ranked(merged.dictionary)
    cuts = np.cumsum([len(column.dictionary) for column in encoded])
    ranks = np.split(rank[to_numpy(merged.indices)], cuts)
    positions = [ranks[i][to_numpy(column.indices)] for i, column in enumerate(encoded)]
    return ids, positions


def _ranked(distinct: pa.Array) -> tuple[pa.Array, np.ndarray]:
    """Return the texts in order, in one spelling each, and where each given one stands there."""
    order = to_numpy(pc.sort_indices(distinct))
    ordered = take(distinct, order)
    first = first_spellings(ordered)
    is_first = first == np.arange(len(first))
    rank = np.empty(len(order), np.int32)
    rank[order] = (np.cumsum(is_first) - 1)[first]
    return ordered.filter(to_arrow(is_first)), rank


def _number_integers(columns: list[np.ndarray]) -> tuple[pa.Array, list[np.ndarray]]:
    numbers = np.concatenate(columns)
    top = int(numbers.max(initial=0))
    if top <= 8 * len(numbers):  # dense enough for a look-up table, which needs no sort
        used = np.zeros(top + 1, bool)
        used[numbers] = True
        distinct, positions = np.flatnonzero(used), (np.cumsum(used, dtype=np.int32) - 1)[numbers]
    else:
        distinct, positions = np.unique(numbers, return_inverse=True)
    cuts = np.cumsum([len(column) for column in columns])[:-1]
    return numerals(distinct), np.split(positions.astype(np.int32, copy=False), cuts)


def connect(
    ids: pa.Array, sources: np.ndarray, targets: np.ndarray, labels: pa.Array | None, directed: bool
) -> Graph:
    """Return the graph with these edges between positions in `ids`, and no vertex labels."""
    proper = sources != targets
    n_listed = int(proper.sum())
    sources, targets = sources[proper], targets[proper]
    is_turned = np.zeros(n_listed, bool) if directed else sources > targets
    if not directed:
        sources, targets = np.minimum(sources, targets), np.maximum(sources, targets)
    pairs = sources.astype(np.int64) << 32 | targets
    names: tuple[str, ...] = ()
    if labels is not None:
        codes, names = label_codes(labels, np.flatnonzero(proper))
    # The lowest bit says which way a row was written, and sorts along for nothing.
    if len(names) > 1:
        pairs, marks = _sorted_together(pairs, codes << 1 | is_turned)
    else:
        pairs = np.sort((pairs << 1 | is_turned).view(np.uint64))
        marks = pairs.astype(np.int32) & 1
        pairs = (pairs >> 1).view(np.int64)
    codes = marks >> 1
    first = np.ones(n_listed, bool)
    first[1:] = (pairs[1:] != pairs[:-1]) | (codes[1:] != codes[:-1])
    opposed = np.count_nonzero(~first[1:] & (marks[1:] != marks[:-1]))
    pairs = pairs[first]
    return Graph(
        ids=ids,
        vertex_codes=np.zeros(len(ids), np.int32),
        vertex_labels=(),
        sources=(pairs >> 32).astype(np.int32),
        targets=(pairs & 0xFFFFFFFF).astype(np.int32),
        edge_codes=codes[first],
        edge_labels=names,
        directed=directed,
        self_loops=len(proper) - n_listed,
        duplicates=n_listed - len(pairs),
        opposed=int(opposed),
    )


def _sorted_together(pairs: np.ndarray, codes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Sort by pair, then code. One packed key sorts many times faster than two keys."""
    sources, targets = pairs >> 32, pairs & 0xFFFFFFFF
    sizes = [int(part.max()) + 1 for part in (sources, targets, codes)]
    if sizes[0] * sizes[1] * sizes[2] >= 2**63:
        order = np.lexsort((codes, pairs))
        return pairs[order], codes[order]
    ends, codes = np.divmod(np.sort((sources * sizes[1] + targets) * sizes[2] + codes), sizes[2])
    sources, targets = np.divmod(ends, sizes[1])
    return sources << 32 | targets, codes.astype(np.int32)


def with_vertex_labels(graph: Graph, vertices: np.ndarray, labels: pa.Array) -> Graph:
    """Give `labels` to the vertices at these positions, and "" to those that get no other."""
    given = np.flatnonzero(~blank(labels))
    bare = np.flatnonzero(np.bincount(vertices[given], minlength=graph.n_vertices) == 0)
    rows = np.append(given, np.full(len(bare), len(labels)))
    codes, names = label_codes(pa.concat_arrays([labels, texts([""])]), rows)
    codes, sets = number_sets(np.append(vertices[given], bare), codes)
    return replace(graph, vertex_codes=codes, vertex_labels=names, label_sets=sets)


def label_codes(labels: pa.Array, rows: np.ndarray) -> tuple[np.ndarray, tuple[str, ...]]:
    """Return the codes of `labels[rows]`, and the sorted texts of just those."""
    encoded = pc.dictionary_encode(labels)
    indices = to_numpy(encoded.indices)[rows]
    used = np.flatnonzero(np.bincount(indices))
    code_of = np.zeros(len(encoded.dictionary), np.int32)
    names, code_of[used] = _ranked(take(encoded.dictionary, used))
    codes = code_of[indices]
    return codes, () if names.to_pylist() == [""] else tuple(names.to_pylist())
