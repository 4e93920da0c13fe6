"""Labels that nearly always go together. Every pattern of one has a twin with the other."""

import shlex

import numpy as np

from gminer.graph.model import Graph

JUDGED = 200  # the commonest labels
FEWEST_VERTICES = 20
NEARLY_ALWAYS = 0.9  # of the vertices that have either
SETS_OF_A_BATCH = 1 << 14


def on_companions(graph: Graph) -> list[str]:
    if (sets := graph.label_sets) is None:
        return []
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
