"""The notation, the vertices and the edges of many patterns, as they stand in a row's JSON."""

import json

import numpy as np

from gminer.patterns.kernels.reading import find_chains
from gminer.patterns.naming import Alike
from gminer.patterns.pattern import LETTERS, NO_STOP, arrow, label_suffix
from gminer.tables.pasting import pasted


def json_texts(alike: Alike) -> tuple[list[str], list[str], list[str]]:
    """Each is without the quotes or brackets around it."""
    names, (tails, heads, codes) = LETTERS[: alike.labels.shape[1]], np.moveaxis(alike.edges, 2, 0)
    vertices = pasted(
        ", ",
        ([f'"{name}": ' for name in names], np.indices(alike.labels.shape)[1]),
        ([*map(json.dumps, alike.vertex_labels)], alike.labels),
    )
    edges = pasted(
        ", ",
        ([f'["{name}", ' for name in names], tails),
        ([f'"{name}"' for name in names], heads),
        (["]" if its is None else f", {json.dumps(its)}]" for its in alike.edge_labels], codes),
    )
    return _notations(alike), vertices, edges


def _notations(alike: Alike) -> list[str]:
    (n, k), m = alike.labels.shape, alike.edges.shape[1]
    suffixes = [json.dumps(label_suffix(label))[1:-1] for label in alike.vertex_labels]
    if not m:
        return [LETTERS[0] + suffixes[code] for code in alike.labels[:, 0].tolist()]
    order, stops = np.tile(np.arange(m), (n, 1)), np.empty((2, n, 2 * m), np.int64)
    find_chains(alike.edges, alike.directed, alike.timed, order, stops)
    rows, (vertices, first_seen) = np.arange(n)[:, None], stops
    # Before a stop comes a comma if it starts another chain, and else its edge's arrow.
    leads = np.where(vertices == NO_STOP, NO_STOP, 0)
    leads[:, 0], leads[:, 1::2] = NO_STOP, 1 + alike.edges[rows, order, 2]
    arrows = [json.dumps(arrow(label, alike.directed))[1:-1] for label in alike.edge_labels]
    labels = np.where(first_seen == NO_STOP, NO_STOP, alike.labels[rows, first_seen])
    return pasted("", ([", ", *arrows], leads), (LETTERS[:k], vertices), (suffixes, labels))
