"""The fractional hyperedge-chromatic number χ* (Definition 5.4), for small hypergraphs.

χ* is the least total weight on matchings that covers every row. The dual of that LP is a packing:
the most weight on rows, with at most 1 in each maximal matching.
"""

import igraph
import numpy as np

from gminer.errors import InputError
from gminer.lp import incidence
from gminer.lp.columns import Columns
from gminer.lp.packing import solve_packing
from gminer.stats.hypergraph import Hypergraph
from gminer.work import Meter

MAX_ROWS = 500
MAX_MATCHINGS = 50_000


def chromatic_number(graph: Hypergraph) -> float:
    """Return χ*, from above, so that a bound made from it holds."""
    rows = np.sort(graph.edge_of[graph.lengths[graph.edge_of] > 0])
    if not len(rows):
        return 1.0
    edges = graph.edges.take(rows)
    component_of, _ = incidence.components(edges)
    number = float(graph.max_degree)
    # Components can share their colours, and none needs more colours than it has rows.
    sizes = np.bincount(component_of)
    for component in np.argsort(-sizes, kind="stable"):
        if sizes[component] > number:
            members = np.flatnonzero(component_of == component)
            number = max(number, _of_component(edges.take(members)))
    return number


def _of_component(edges: Columns) -> float:
    if edges.n_columns > MAX_ROWS:
        raise _too_large(f"{MAX_ROWS} connected rows")
    objects = [set(edge.tolist()) for edge in np.split(edges.entries, edges.start[1:-1])]
    disjoint = [[one.isdisjoint(other) for other in objects] for one in objects]
    compatible = igraph.Graph.Adjacency(disjoint, mode="undirected")
    matchings = compatible.maximal_cliques(max_results=MAX_MATCHINGS + 1)
    if len(matchings) > MAX_MATCHINGS:
        raise _too_large(f"{MAX_MATCHINGS:,} maximal matchings")
    has = np.zeros((len(objects), len(matchings)), bool)
    for number, matching in enumerate(matchings):
        has[list(matching), number] = True
    start = np.concatenate(([0], np.cumsum(has.sum(axis=1))))
    columns = Columns(start, np.nonzero(has)[1].astype(np.int32), len(matchings))
    return float(solve_packing(columns, 1e-9, Meter()).upper)


def _too_large(limit: str) -> InputError:
    return InputError(
        f"The fractional chromatic number is only computed up to {limit}. "
        "Use the size n/ω of equal weights, whose bounds are never weaker."
    )
