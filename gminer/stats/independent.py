"""IND: as many examples as possible, of which no two share an object.

The problem is NP-hard, so the matching comes with a bound. Edges that are safe to take are taken
first. The LP then bounds each component of the rest and guides a greedy matching, and CBC searches
the components in which the two differ, within counted limits.
"""

from itertools import chain

import numpy as np

from gminer.lp import incidence
from gminer.lp.columns import Columns
from gminer.measures.hard.components import MAX_COMPONENT, Components
from gminer.measures.hard.kernels.greedy import take_disjoint
from gminer.measures.hard.packer import Packer, left_free
from gminer.work import Meter

MAX_SEARCHED = 5_000  # edges, over all components
SAFE_ROUNDS = 50


def maximum_matching(edges: Columns, meter: Meter) -> tuple[np.ndarray, int]:
    """Return the indices of disjoint edges, and a bound on their number. No edge may be empty."""
    safe, core = _take_safe(edges)
    if not len(core):
        return safe, len(safe)
    chosen, upper = _search(edges.take(core), meter)
    return np.concatenate((safe, core[chosen])), len(safe) + upper


def _take_safe(edges: Columns) -> tuple[np.ndarray, np.ndarray]:
    """Return edges that some maximum matching has, and the edges that they leave free.

    An edge that shares only one object can replace whichever edge of a matching has that object.
    """
    taken, free = [], np.arange(edges.n_columns)
    for _ in range(SAFE_ROUNDS):
        rest = edges.take(free)
        shared = np.bincount(rest.entries, minlength=rest.n_resources) > 1
        safe = take_disjoint(rest, np.flatnonzero(incidence.totals(rest, shared) <= 1))
        taken.append(free[safe])
        if not len(safe):
            break
        free = free[left_free(rest, safe)]
    return np.concatenate(taken), free


def _search(edges: Columns, meter: Meter) -> tuple[np.ndarray, int]:
    packer = Packer(Components(edges, meter))
    for _ in chain(packer.match_pairs(), packer.dive(), packer.search(MAX_COMPONENT, MAX_SEARCHED)):
        pass
    # A search that was cut short may have left room.
    chosen = take_disjoint(edges, np.argsort(~packer.is_chosen, kind="stable"))
    return chosen, int(packer.upper.sum())
