"""The four weighting schemes of section 4.2. The weights of each sum to its effective size."""

import math
from collections.abc import Callable

import numpy as np

from gminer.lp import incidence
from gminer.lp.columns import Columns
from gminer.stats.even import levelled, most_even
from gminer.stats.hypergraph import Hypergraph, Weighting
from gminer.stats.independent import maximum_matching
from gminer.stats.minvar import least_variance
from gminer.work import Meter

LEVELLING_ROUNDS = 5
DENOMINATOR = 720_720  # a multiple of every number up to 16


def weigh(graph: Hypergraph, scheme: str, gap: float | None = None) -> Weighting:
    """Weigh the edges of `graph`. `gap` is how near to ν* FMN must prove itself."""
    meter = Meter()
    if scheme == "eqw":
        size = graph.n_rows / graph.max_degree
        return Weighting(graph.copies / graph.max_degree, size, size)
    if scheme == "minvar":
        return least_variance(graph, _with_free_rows(graph, _spread).weights, meter)
    if scheme == "ind":
        return _with_free_rows(graph, lambda edges, _: _matching(edges, meter))
    return _with_free_rows(graph, lambda edges, copies: _fractional(edges, copies, gap, meter))


def _with_free_rows(
    graph: Hypergraph, solve: Callable[[Columns, np.ndarray], Weighting]
) -> Weighting:
    """Give each row without objects the weight 1, and let `solve` weigh the other edges."""
    weights = graph.copies.astype(float)
    free = float(weights[graph.lengths == 0].sum())
    others = np.flatnonzero(graph.lengths)
    if not len(others):
        return Weighting(weights, free, free)
    solved = solve(graph.edges.take(others), graph.copies[others])
    weights[others] = solved.weights
    return Weighting(weights, free + solved.size, free + solved.upper)


def _spread(edges: Columns, copies: np.ndarray) -> Weighting:
    weights = levelled(edges, copies, LEVELLING_ROUNDS)
    return Weighting(weights, weights.sum(), math.inf)


def _matching(edges: Columns, meter: Meter) -> Weighting:
    chosen, upper = maximum_matching(edges, meter)
    weights = np.zeros(edges.n_columns)
    weights[chosen] = 1
    return Weighting(weights, len(chosen), upper)


def _fractional(edges: Columns, copies: np.ndarray, gap: float | None, meter: Meter) -> Weighting:
    kinds, kind_of = _interchangeable(edges)
    rows = np.bincount(kind_of, copies)
    solved = most_even(kinds, rows, gap, meter)
    weights, size = _simplified(kinds, solved.weights)
    return Weighting((weights / rows)[kind_of] * copies, size, max(size, solved.upper))


def _interchangeable(edges: Columns) -> tuple[Columns, np.ndarray]:
    """Merge edges that differ only in objects that no other edge has, such as one-time clients.

    Such an object limits nothing, so the LP is smaller without it.
    """
    owners = incidence.owners(edges)
    is_shared = np.bincount(edges.entries) > 1
    is_kept = is_shared[edges.entries] | (incidence.totals(edges, is_shared) == 0)[owners]
    return incidence.distinct_sets(
        owners[is_kept], edges.entries[is_kept], edges.n_columns, edges.n_resources
    )


def _simplified(edges: Columns, weights: np.ndarray) -> tuple[np.ndarray, float]:
    """Return the weights and their sum, with 1/2 for 0.4999999995 if no less is proved so."""
    size = math.fsum(weights)
    numerators = np.round(weights * DENOMINATOR)
    is_feasible = incidence.loads(edges, numerators).max() <= DENOMINATOR
    if is_feasible and numerators.sum() / DENOMINATOR >= size * (1 - 1e-12):
        return numerators / DENOMINATOR, numerators.sum() / DENOMINATOR
    return weights, size
