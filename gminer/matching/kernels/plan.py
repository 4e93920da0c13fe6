"""The order in which a search places a pattern's vertices. It comes from counts, never times.

A role is a vertex of the pattern; a depth is its place in the order. Sets of either are bits.
"""

from typing import NamedTuple

import numpy as np

from gminer.compiled import count_bits, inner, short_kernel, signed

TAIL, HEAD, KEY = 0, 1, 2
MIDDLE, MIDDLE_KEY, END, END_KEY = 0, 1, 2, 3
FANOUT_PAST_THE_ROOT = 3  # a vertex that an edge leads to has more neighbours than the average one


class Plan(NamedTuple):
    role: np.ndarray  # (k,) the role that each depth places
    first_link: np.ndarray  # (k + 1,) each depth's links to earlier depths
    link_depth: np.ndarray  # (edges,) the earlier depth
    link_key: np.ndarray  # (edges,) the key of the arc from there
    above: np.ndarray  # (k,) earlier depths whose vertex must have a lower rank
    below: np.ndarray  # (k,) earlier depths whose vertex must have a higher rank
    followers: np.ndarray  # (k,) how many later depths must have a higher rank
    above_root: np.ndarray  # (k,) how many other later depths must have a higher rank than the root
    twins_below: np.ndarray  # (k,) how many of a depth's lowest choices its later twins need
    twins_above: np.ndarray  # (k,) and how many of its highest
    wedge: np.ndarray  # the roles and keys of a path that closes a cycle at the root; END may be -1


@short_kernel
def make_plan(links: np.ndarray, lower: np.ndarray, sizes: np.ndarray, root: int) -> Plan:
    """Plan a search from `root`.

    links: (2 * edges, 3) a row (TAIL, HEAD, KEY) for each edge, in both directions.
    lower: (k,) for each role, the roles whose vertex must have a lower rank.
    sizes: (k,) how many vertices each role may take.
    """
    adjacent, order = _adjacent(links, len(sizes)), np.zeros(len(sizes), np.int64)
    _order(adjacent, sizes, root, lower[root], order)
    plan = plan_in_order(links, lower, order)
    _find_wedge(links, adjacent, plan)
    return plan


@short_kernel
def plan_in_order(links: np.ndarray, lower: np.ndarray, order: np.ndarray) -> Plan:
    """Plan a search that places the roles in this order. Only the links to later roles matter."""
    k = len(order)
    rows = np.zeros((10, max(k + 4, len(links))), np.int64)
    plan = Plan(
        order,
        rows[0],
        rows[1],
        rows[2],
        rows[3],
        rows[4],
        rows[5],
        rows[6],
        rows[7],
        rows[8],
        rows[9],
    )
    plan.wedge[END] = -1
    n_links = 0
    for depth in range(k):
        role = plan.role[depth]
        for earlier in range(depth):
            other = plan.role[earlier]
            if lower[role] >> other & 1:
                plan.above[depth] |= 1 << earlier
                plan.followers[earlier] += 1
            if lower[other] >> role & 1:
                plan.below[depth] |= 1 << earlier
            for link in range(len(links)):
                if links[link, TAIL] == other and links[link, HEAD] == role:
                    plan.link_depth[n_links] = earlier
                    plan.link_key[n_links] = links[link, KEY]
                    n_links += 1
        plan.first_link[depth + 1] = n_links
        for earlier in range(1, depth):
            plan.above_root[earlier] += plan.above[depth] & ~(plan.above[depth] >> earlier) & 1
            ordered = (plan.above[depth] | plan.below[depth]) >> earlier & 1
            if ordered and _has_links_of(plan, depth, earlier):
                twins = plan.twins_above if plan.above[depth] >> earlier & 1 else plan.twins_below
                twins[earlier] += 1
    return plan


@short_kernel
def open_core(links: np.ndarray, k: int) -> int:
    """The roles that lie on or between cycles, or none if all their edges are in triangles."""
    adjacent = _adjacent(links, k)
    core = _core(adjacent, signed(-1))
    for link in range(len(links)):
        tail, head = links[link, TAIL], links[link, HEAD]
        if core >> tail & core >> head & 1 and not adjacent[tail] & adjacent[head]:
            return core
    return 0


@short_kernel
def _adjacent(links: np.ndarray, k: int) -> np.ndarray:
    adjacent = np.zeros(k, np.int64)
    for link in range(len(links)):
        adjacent[links[link, TAIL]] |= 1 << links[link, HEAD]
    return adjacent


@inner
def _find_wedge(links: np.ndarray, adjacent: np.ndarray, plan: Plan) -> None:
    """Find the last path root – middle – end that the search would close only at its middle."""
    root, placed = plan.role[0], 0
    for depth in range(1, len(plan.role)):
        middle = plan.role[depth]
        if adjacent[root] >> middle & plan.below[depth] & 1:
            for link in range(len(links)):
                end = links[link, HEAD]
                if links[link, TAIL] == middle and (placed & ~adjacent[root]) >> end & 1:
                    plan.wedge[MIDDLE], plan.wedge[END] = middle, end
                    plan.wedge[MIDDLE_KEY] = plan.link_key[plan.first_link[depth]]
                    plan.wedge[END_KEY] = links[link, KEY]
        placed |= 1 << middle


@inner
def _has_links_of(plan: Plan, depth: int, earlier: int) -> bool:
    """Whether `depth` takes its vertex from among the choices of `earlier`."""
    for theirs in range(plan.first_link[earlier], plan.first_link[earlier + 1]):
        matched = False
        for link in range(plan.first_link[depth], plan.first_link[depth + 1]):
            same_end = plan.link_depth[link] == plan.link_depth[theirs]
            matched |= same_end and plan.link_key[link] == plan.link_key[theirs]
        if not matched:
            return False
    return True


@inner
def _order(
    adjacent: np.ndarray, sizes: np.ndarray, root: int, lower: int, order: np.ndarray
) -> None:
    """Close cycles as early as can be, and leave what can hardly fail to the end.

    The root has more neighbours than the roles that are `lower` in rank, so those go on first.
    """
    core = _core(adjacent, root)
    order[0] = root
    placed, frontier = 1 << root, adjacent[root]
    for depth in range(1, len(order)):
        best = (-1, 0, 0, 0, 0, 0)
        for role in range(len(order)):
            if (frontier & ~placed) >> role & 1:
                rank = (
                    count_bits(adjacent[role] & placed),
                    core >> role & 1,
                    count_bits(adjacent[role] & frontier & ~placed),
                    min(count_bits(adjacent[role]), 2),
                    -((adjacent[root] & lower) >> role & 1),
                    -sizes[role] * (1 if adjacent[root] >> role & 1 else FANOUT_PAST_THE_ROOT),
                )
                if rank > best:
                    best, order[depth] = rank, role
        placed |= 1 << order[depth]
        frontier |= adjacent[order[depth]]


@inner
def _core(adjacent: np.ndarray, root: int) -> int:
    """The roles that lie on a cycle, or on the way from the root to one."""
    core = (1 << len(adjacent)) - 1
    for _ in range(len(adjacent)):
        for role in range(len(adjacent)):
            if role != root and count_bits(adjacent[role] & core) <= 1:
                core &= ~(1 << role)
    return core


@short_kernel
def twin_order(links: np.ndarray, orbit: np.ndarray, root: int) -> np.ndarray:
    """Order the roles that can swap places while all others, `root` among them, stay put.

    This is only part of the symmetry, but it is the part that grows as a factorial.
    """
    lower = np.zeros(len(orbit), np.int64)
    for high in range(len(orbit)):
        for low in range(high):
            if orbit[low] == orbit[high] and low != root != high and _swappable(links, low, high):
                lower[high] |= 1 << low
    return lower


@inner
def _swappable(links: np.ndarray, one: int, other: int) -> bool:
    """Whether each link of `one` is a link of `other`. In one orbit, they have as many."""
    for link in range(len(links)):
        if links[link, TAIL] == one:
            head = one if links[link, HEAD] == other else links[link, HEAD]
            matched = False
            for twin in range(len(links)):
                if links[twin, TAIL] == other and links[twin, HEAD] == head:
                    matched |= links[twin, KEY] == links[link, KEY]
            if not matched:
                return False
    return True
