"""What the rest of an image will cost at least: a dynamic programme over a spanning tree.

The tree joins each depth to the earliest one that it is linked to. The programme may use a vertex
twice and ignores the other links, so it never overestimates, and prices only rise after it.
"""

from typing import NamedTuple

import numpy as np

from gminer.compiled import inner, kernel, signed, unsigned
from gminer.matching.kernels.adjacency import Adjacency, arcs_of, has, next_member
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
        role, vertex = plan.role[depth], next_member(domains, plan.role[parent], 0)
        while vertex >= 0:
            least = UNAFFORDABLE
            begin, end = arcs_of(adjacency, vertex, plan.link_key[link])
            for at in range(begin, end):
                neighbour = unsigned(adjacency.neighbours[unsigned(at)])
                if floors[neighbour] >= least:
                    break
                if has(domains, role, signed(neighbour)):
                    least = min(least, floors[neighbour] + below[neighbour])
                steps += 1
            tables.branch[depth, vertex] = least
            tables.below[parent, vertex] += least
            steps += 4
            vertex = next_member(domains, plan.role[parent], vertex + 1)
    return steps + tables.below.size // 8
