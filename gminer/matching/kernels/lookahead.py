"""What the rest of an image will cost at least: a dynamic programme over a spanning tree.

The tree joins each depth to the earliest one that it is linked to. The programme may use a vertex
twice and ignores the other links, so it never overestimates, and prices only rise after it.
"""

from typing import NamedTuple

import numpy as np

from gminer.compiled import inner, kernel, unsigned
from gminer.matching.kernels.adjacency import Adjacency, arcs_of, has
from gminer.matching.kernels.plan import Plan

UNAFFORDABLE = 2.0


class Lookahead(NamedTuple):
    """Both tables are (k, vertices), or empty for a search that doesn't look ahead."""

    branch: np.ndarray  # the least cost of a depth and all below it, by its parent's vertex
    below: np.ndarray  # the least cost of all below a depth, by its own vertex


NO_LOOKAHEAD = Lookahead(np.zeros((0, 0)), np.zeros((0, 0)))


@kernel
def look_ahead(
    adjacency: Adjacency, domains: np.ndarray, floors: np.ndarray, plan: Plan
) -> tuple[Lookahead, int]:
    """Return the tables, and the steps that they took."""
    shape = len(plan.role), len(floors)
    tables = Lookahead(np.empty(shape), np.zeros(shape))
    return tables, _fill(adjacency, domains, floors, plan, tables)


@inner
def _fill(
    adjacency: Adjacency, domains: np.ndarray, floors: np.ndarray, plan: Plan, tables: Lookahead
) -> int:
    steps = 0
    for depth in range(len(plan.role) - 1, 0, -1):
        link = plan.first_link[depth]
        parent, below = plan.link_depth[link], tables.below[depth]
        for vertex in range(len(floors)):
            if not has(domains, plan.role[depth], vertex):
                below[vertex] = UNAFFORDABLE
        for vertex in range(len(floors)):
            least = UNAFFORDABLE
            if has(domains, plan.role[parent], vertex):
                begin, end = arcs_of(adjacency, vertex, plan.link_key[link])
                for at in range(begin, end):
                    neighbour = adjacency.neighbours[unsigned(at)]
                    if floors[neighbour] >= least:
                        break
                    least = min(least, floors[neighbour] + below[neighbour])
                    steps += 1
            tables.branch[depth, vertex] = least
            tables.below[parent, vertex] += least
    return steps // 2 + 2 * tables.below.size
