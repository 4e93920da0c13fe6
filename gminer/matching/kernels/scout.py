"""Fetches into the cache the lists that the search will read at its next roots.

In a graph that is larger than the cache, a depth-first search waits for one list at a time. A
breadth-first walk from many roots lets the memory serve them together. It changes no result.
"""

import numpy as np

from gminer.compiled import inner, prefetch, signed, unsigned
from gminer.matching.kernels.adjacency import Adjacency, arcs_of, has
from gminer.matching.kernels.plan import END, END_KEY, MIDDLE, MIDDLE_KEY, Plan

ARCS_WORTH_SCOUTING = 1 << 19
ROOTS_AHEAD, LISTS_AHEAD = 64, 4096
VERTEX, CEILING = 0, 1


@inner
def scout(
    adjacency: Adjacency, domains: np.ndarray, plan: Plan, cursors: np.ndarray, walk: np.ndarray
) -> None:
    """Follow the plan for as long as each depth hangs on the last alone, and then its wedge.

    `walk` is scratch: (LISTS_AHEAD, 2) for a vertex, and the rank of the root that led to it.
    """
    for at in range(len(cursors)):
        walk[at, VERTEX] = walk[at, CEILING] = cursors[at, 0]
    begin, end = signed(0), len(cursors)
    for depth in range(1, len(plan.role) - 1):
        link, onward = plan.first_link[depth], plan.first_link[depth + 2] - 1
        is_path = plan.first_link[depth + 1] == link + 1 and plan.link_depth[link] == depth - 1
        if not is_path or plan.link_depth[onward] != depth or plan.role[depth] == plan.wedge[END]:
            break
        step = plan.link_key[link], plan.role[depth], plan.below[depth] & 1, plan.link_key[onward]
        begin, end = end, _advance(adjacency, domains, walk, begin, end, step)
    if plan.wedge[END] >= 0:
        step = plan.wedge[MIDDLE_KEY], plan.wedge[MIDDLE], signed(1), plan.wedge[END_KEY]
        _advance(adjacency, domains, walk, signed(0), len(cursors), step)


@inner
def _advance(
    adjacency: Adjacency,
    domains: np.ndarray,
    walk: np.ndarray,
    begin: int,
    end: int,
    step: tuple[int, int, int, int],
) -> int:
    """Append the neighbours of some of the walk, and fetch their lists. Return its new end."""
    key, role, is_below_the_root, onward_key = step
    filled, onward_slot = end, onward_key >> adjacency.shift
    for at in range(begin, end):
        first, last = arcs_of(adjacency, walk[at, VERTEX], key)
        for arc in range(first, min(last, first + len(walk) - filled)):
            vertex = signed(adjacency.neighbours[unsigned(arc)])
            if is_below_the_root and vertex >= walk[at, CEILING]:
                break
            prefetch(adjacency.start, vertex * adjacency.slots + onward_slot)
            walk[filled, VERTEX], walk[filled, CEILING] = vertex, walk[at, CEILING]
            filled += has(domains, role, vertex)
    for at in range(end, filled):
        slot = walk[at, VERTEX] * adjacency.slots + onward_slot
        prefetch(adjacency.neighbours, adjacency.start[unsigned(slot)])
    return filled
