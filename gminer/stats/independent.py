"""IND: as many examples as possible, of which no two share an object.

The problem is NP-hard, so the matching comes with a bound. Edges that are safe to take are taken
first. The LP then bounds each component of the rest and guides a greedy matching, and CBC searches
the components in which the two differ, within counted limits.
"""

import igraph
import numpy as np

from gminer.measures.columns import Columns
from gminer.measures.packing import solve_packing
from gminer.stats import incidence
from gminer.stats.kernels.greedy import take_disjoint
from gminer.work import Meter

MAX_NODE_WORK = 100_000  # CBC's nodes, times the edges of the component
MAX_COMPONENT = 1_000  # edges: CBC's work before its first node can't be limited by a count
MAX_SEARCHED = 5_000  # edges, over all components
SAFE_ROUNDS = 50
BOUND_GAP, GUIDE_GAP = 1e-3, 1e-2


def maximum_matching(edges: Columns, meter: Meter) -> tuple[np.ndarray, int]:
    """Return the indices of disjoint edges, and a bound on their number. No edge may be empty."""
    safe, core = _take_safe(edges)
    if not len(core):
        return safe, len(safe)
    rest = edges.take(core)
    chosen = _match_bipartite(rest)
    chosen, upper = _search(rest, meter) if chosen is None else (chosen, len(chosen))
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
        free = free[_left_free(rest, safe)]
    return np.concatenate(taken), free


def _left_free(edges: Columns, taken: np.ndarray) -> np.ndarray:
    used = np.zeros(edges.n_resources, bool)
    used[edges.take(taken).entries] = True
    return incidence.totals(edges, used) == 0


def _match_bipartite(edges: Columns) -> np.ndarray | None:
    """Return a maximum matching if the edges are pairs with two sides, which is an easy case."""
    if (np.diff(edges.start) != 2).any():
        return None
    pairs = edges.entries.reshape(-1, 2)
    graph = igraph.Graph(n=edges.n_resources, edges=pairs)
    is_bipartite, sides = graph.is_bipartite(return_types=True)
    if not is_bipartite:
        return None
    partner = np.array(graph.maximum_bipartite_matching(sides).matching)
    return np.flatnonzero(partner[pairs[:, 0]] == pairs[:, 1])


def _search(edges: Columns, meter: Meter) -> tuple[np.ndarray, int]:
    from gminer.measures.cbc import pack_whole

    relaxed = solve_packing(edges, BOUND_GAP, meter)
    is_chosen = _round(edges, relaxed.weights, meter)
    of_edge, of_object = incidence.components(edges)
    upper = np.floor(np.bincount(of_object, relaxed.prices) + 1e-6)
    sizes = np.bincount(of_edge, minlength=len(upper))
    upper = np.minimum(upper, sizes)
    found = np.bincount(of_edge, is_chosen, len(upper))

    unproved = np.flatnonzero((found < upper) & (sizes <= MAX_COMPONENT))
    unproved = unproved[np.argsort(sizes[unproved], kind="stable")]
    for component in unproved[np.cumsum(sizes[unproved]) <= MAX_SEARCHED]:
        members = np.flatnonzero(of_edge == component)
        chosen, bound = pack_whole(edges.take(members), MAX_NODE_WORK // len(members))
        chosen = take_disjoint(edges, members[chosen])  # a solver's word is no proof
        if len(chosen) > found[component]:
            is_chosen[members] = False
            is_chosen[chosen] = True
        if bound >= max(len(chosen), found[component]):
            upper[component] = min(upper[component], bound)
    # A search that was cut short may have left room.
    chosen = take_disjoint(edges, np.argsort(~is_chosen, kind="stable"))
    return chosen, int(upper.sum())


def _round(edges: Columns, weights: np.ndarray, meter: Meter) -> np.ndarray:
    """Fix the heaviest disjoint edges, and solve the LP again on those left free, until none is."""
    is_chosen = np.zeros(edges.n_columns, bool)
    free, rest = np.arange(edges.n_columns), edges
    while True:
        greedy = take_disjoint(rest, np.argsort(-weights, kind="stable"))
        fixed = greedy[: max(len(greedy) // 8 + 1, np.count_nonzero(weights[greedy] > 0.9))]
        is_chosen[free[fixed]] = True
        free = free[_left_free(rest, fixed)]
        if not len(free):
            return is_chosen
        rest = edges.take(free)
        weights = solve_packing(rest, GUIDE_GAP, meter).weights
