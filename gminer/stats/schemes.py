"""The four weighting schemes of section 4.2. The weights of each sum to its effective size."""

import math
from collections.abc import Callable

import numpy as np

from gminer.lp import incidence
from gminer.lp.columns import Columns
from gminer.lp.packing import solve_packing
from gminer.stats.hypergraph import Hypergraph, Weighting
from gminer.stats.independent import maximum_matching
from gminer.stats.minvar import least_variance
from gminer.work import STEPS_PER_SECOND, Meter

# By default FMN is proved to the first gap, and then tightened for as long as a budget lasts.
SURE_GAP, CLOSER_GAPS = 1e-3, (1e-4, 2e-6, 1e-6, 1e-9)
SMALL_EDGES, SMALL_STEPS, LARGE_STEPS = 100_000, 10 * STEPS_PER_SECOND, STEPS_PER_SECOND
LEVELLING_ROUNDS, LEVELLING_HORIZON = 100, 20
DENOMINATOR = 720_720  # a multiple of every number up to 16


def weigh(graph: Hypergraph, scheme: str, gap: float | None = None) -> Weighting:
    """Weigh the edges of `graph`. `gap` is how near to ν* FMN must prove itself."""
    meter = Meter()
    if scheme == "eqw":
        size = graph.n_rows / graph.max_degree
        return Weighting(graph.copies / graph.max_degree, size, size)
    if scheme == "minvar":
        return least_variance(graph, _with_loners(graph, _levelled).weights, meter)
    if scheme == "ind":
        return _with_loners(graph, lambda edges, _: _matching(edges, meter))
    return _with_loners(graph, lambda edges, copies: _fractional(edges, copies, gap, meter))


def _with_loners(graph: Hypergraph, solve: Callable[[Columns, np.ndarray], Weighting]) -> Weighting:
    """Give each row without objects the weight 1, and let `solve` weigh the other edges."""
    weights = graph.copies.astype(float)
    loners = float(weights[graph.lengths == 0].sum())
    others = np.flatnonzero(graph.lengths)
    if not len(others):
        return Weighting(weights, loners, loners)
    solved = solve(graph.edges.take(others), graph.copies[others])
    weights[others] = solved.weights
    return Weighting(weights, loners + solved.size, loners + solved.upper)


def _matching(edges: Columns, meter: Meter) -> Weighting:
    chosen, upper = maximum_matching(edges, meter)
    weights = np.zeros(edges.n_columns)
    weights[chosen] = 1
    return Weighting(weights, len(chosen), upper)


def _fractional(edges: Columns, copies: np.ndarray, gap: float | None, meter: Meter) -> Weighting:
    kinds, kind_of = _interchangeable(edges)
    rows = np.bincount(kind_of, copies)
    solved = _pack(kinds, rows, gap, meter)
    return solved._replace(weights=(solved.weights / rows)[kind_of] * copies)


def _interchangeable(edges: Columns) -> tuple[Columns, np.ndarray]:
    """Merge edges that differ only in objects that no other edge has, such as one-time clients.

    Such an object limits nothing, and a solver would favour one of the edges by its name.
    """
    owners = incidence.owners(edges)
    is_shared = np.bincount(edges.entries) > 1
    is_kept = is_shared[edges.entries] | (incidence.totals(edges, is_shared) == 0)[owners]
    return incidence.distinct_sets(
        owners[is_kept], edges.entries[is_kept], edges.n_columns, edges.n_resources
    )


def _pack(edges: Columns, copies: np.ndarray, gap: float | None, meter: Meter) -> Weighting:
    solution = solve_packing(edges, gap or SURE_GAP, meter)
    with meter.at_most(SMALL_STEPS if edges.n_columns <= SMALL_EDGES else LARGE_STEPS):
        for closer in () if gap else CLOSER_GAPS:
            if not solution.within(closer):
                solution = solve_packing(edges, closer, meter, solution)
    # A solver may put all the weight of ten cinemas on ten rows. Where the even spread is as good
    # in the worst case, it is far better in most others.
    even = _levelled(edges, copies, solution.lower)
    is_as_good = even.size >= solution.lower * (1 - 1e-12)
    weights, size = _simplified(edges, even.weights if is_as_good else solution.weights)
    return Weighting(weights, size, max(size, solution.upper))


def _simplified(edges: Columns, weights: np.ndarray) -> tuple[np.ndarray, float]:
    """Return the weights and their sum, with 1/2 for 0.4999999995 if no less is proved so."""
    size = math.fsum(weights)
    numerators = np.round(weights * DENOMINATOR)
    is_feasible = incidence.loads(edges, numerators).max() <= DENOMINATOR
    if is_feasible and numerators.sum() / DENOMINATOR >= size * (1 - 1e-12):
        return numerators / DENOMINATOR, numerators.sum() / DENOMINATOR
    return weights, size


def _levelled(edges: Columns, copies: np.ndarray, goal: float = 0.0) -> Weighting:
    """Spread weight evenly: scale each row by its fullest object, until `goal` is out of reach.

    Every round is feasible, and after the first no weight falls.
    """
    weights, size = copies.astype(float), 0.0
    for _ in range(LEVELLING_ROUNDS):
        weights /= incidence.peaks(edges, incidence.loads(edges, weights))
        gain, size = weights.sum() - size, weights.sum()
        if gain <= 1e-14 * size or size + gain * LEVELLING_HORIZON < goal:
            break
        if not goal and gain < 0.01 * size:
            break
    return Weighting(weights, size, math.inf)
