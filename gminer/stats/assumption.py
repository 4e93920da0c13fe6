"""A test that values don't depend on how many rows their objects have.

Under the assumption of section 4.1 all rows have one expectation, so any two means whose weights
come from the network alone differ by chance only. For each population, one mean favours the rows of
busy objects and the other those of quiet ones. Their difference is proportional to the slope of the
value on the logarithm of an object's number of rows, and gets a clustered standard error.
"""

from typing import NamedTuple

import numpy as np

from gminer.lp import incidence
from gminer.stats.clusters import Clusters
from gminer.stats.hypergraph import Hypergraph

LEVEL = 0.05


class Check(NamedTuple):
    """The test's result, and the population that speaks most against the assumption."""

    p_value: float = 1.0
    population: str | None = None  # None if the data allow no test
    busy_are_higher: bool = False

    @property
    def rejects(self) -> bool:
        return self.p_value < LEVEL


def check_assumption(graph: Hypergraph, clusters: Clusters) -> Check:
    degrees = incidence.loads(graph.edges, graph.copies)
    checks = []
    for at, population in enumerate(graph.populations):
        contrast = _contrast(graph, degrees, graph.population_of == at)
        if contrast.max() < 1e-9:  # all rows are alike in their objects' numbers of rows
            continue
        busy, quiet = np.maximum(contrast, 0), np.maximum(-contrast, 0)
        if found := clusters.difference(busy, quiet, tested=at):
            checks.append(Check(found.p_value, population, found.value > 0))
    if not checks:
        return Check()
    strongest = min(checks)
    return strongest._replace(p_value=min(1.0, len(checks) * strongest.p_value))  # Bonferroni


def _contrast(graph: Hypergraph, degrees: np.ndarray, is_member: np.ndarray) -> np.ndarray:
    """Each row's coefficient in the slope. They sum to 0.

    An object of d rows counts ∛d: between 1, which is best if values come from objects, and d,
    which is best if they come from rows. With more, a few hubs drown what the others show.
    """
    by_object = np.zeros(len(degrees))
    if is_member.any():
        rows = degrees[is_member]
        logs, roots = np.log(rows), np.cbrt(rows)
        by_object[is_member] = (logs - np.average(logs, weights=roots)) * roots / rows
    return incidence.totals(graph.edges, by_object)[graph.edge_of]
