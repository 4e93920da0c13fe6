"""What the summary says of several labels: which go together, and what they leave of a null."""

import shlex

import numpy as np

from gminer.graph.model import Graph

JUDGED = 200  # the commonest labels
FEWEST_VERTICES = FEWEST_EDGES = 20
SHARE_THAT_STIFFENS = 0.25  # of the edges
NEARLY_ALWAYS = 0.9  # of the vertices that have either
SETS_OF_A_BATCH = 1 << 14


def on_several_labels(graph: Graph) -> list[str]:
    return _on_companions(graph) + _on_lone_kinds(graph) if graph.has_several_labels else []


def _on_lone_kinds(graph: Graph) -> list[str]:
    """A pair swaps ends only with one whose ends have the same sets of labels."""
    ends = np.sort(graph.vertex_codes[np.stack((graph.sources, graph.targets))], axis=0)
    _, sizes = np.unique(ends[0].astype(np.int64) << 32 | ends[1], return_counts=True)
    alone = int(np.count_nonzero(sizes == 1))
    if graph.timed or alone < max(FEWEST_EDGES, SHARE_THAT_STIFFENS * graph.n_edges):
        return []
    return [
        f"{alone / graph.n_edges:.0%} of the edges join two sets of labels that no other does, so "
        "--null kinds can't move them. With --significance, give --null degrees or vertex-labels."
    ]


def _on_companions(graph: Graph) -> list[str]:
    """Every pattern of a label has a twin with one that nearly always goes with it."""
    sets = graph.sets
    totals, weights = sets.totals(graph.vertex_codes), np.bincount(graph.vertex_codes)
    common = np.argsort(-totals, stable=True)[:JUDGED]
    common = common[totals[common] >= FEWEST_VERTICES]
    column = np.full(len(totals), len(common))
    column[common] = np.arange(len(common))
    both = np.zeros((len(common),) * 2)
    for batch in np.array_split(np.arange(len(weights)), len(weights) // SETS_OF_A_BATCH + 1):
        rows, codes = sets.spread(batch)
        has = np.zeros((len(batch), len(common) + 1), np.float32)
        has[rows, column[codes]] = np.sqrt(weights[batch][rows])
        both += has[:, :-1].T @ has[:, :-1]
    either = totals[common, None] + totals[common] - both
    pairs = common[np.argwhere(np.triu(both >= NEARLY_ALWAYS * either, 1))]
    if not len(pairs):
        return []
    one, other = (graph.vertex_labels[code][:60] for code in pairs[0])
    more = f", as do {len(pairs) - 1:,} more pairs" * (len(pairs) > 1)
    return [
        f"The labels {one!r} and {other!r} nearly always go together{more}, which multiplies the "
        f"patterns. To mine without one, give --exclude-label {shlex.quote(other)}."
    ]
