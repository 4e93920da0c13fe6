"""What the rest of an image will cost at least: a dynamic programme over a spanning tree.

The tree joins each depth to the earliest one that it is linked to. The programme may use a vertex
twice and ignores the other links, so it never overestimates, and prices only rise after it.
"""

from typing import NamedTuple

import numpy as np

from gminer.compiled import inner, kernel, signed, trailing_zeros, unsigned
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
    adjacency: Adjacency, domains: np.ndarray, floors: np.ndarray, plan: Plan, roots: int
) -> tuple[Lookahead, int]:
    """Return the tables for the roots below the rank `roots`, and the steps that they took."""
    shape = len(plan.role), len(floors)
    tables = Lookahead(np.empty(shape), np.zeros(shape))
    return tables, _fill(adjacency, domains, floors, plan, roots, tables)


@inner
def _fill(
    adjacency: Adjacency,
    domains: np.ndarray,
    floors: np.ndarray,
    plan: Plan,
    roots: int,
    tables: Lookahead,
) -> int:
    steps = 0
    for depth in range(len(plan.role) - 1, 0, -1):
        link = plan.first_link[depth]
        parent, below = plan.link_depth[link], tables.below[depth]
        role, key, last = plan.role[depth], plan.link_key[link], len(floors) if parent else roots
        branch, above = tables.branch[depth], tables.below[parent]
        for word in range(last + 63 >> 6):
            members = domains[plan.role[parent], word]
            while members:
                vertex, members = (
                    unsigned(64 * word + trailing_zeros(members)),
                    members & members - 1,
                )
                least = UNAFFORDABLE
                begin, end = arcs_of(adjacency, signed(vertex), key)
                for at in range(begin, end):
                    neighbour = unsigned(adjacency.neighbours[unsigned(at)])
                    if floors[neighbour] >= least:
                        break
                    cost = floors[neighbour] + below[neighbour]
                    least = min(least, cost if has(domains, role, signed(neighbour)) else least)
                    steps += 1
                branch[vertex] = least
                above[vertex] += least
                steps += 4
    return steps + tables.below.size // 8
