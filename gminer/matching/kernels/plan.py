"""The order in which a search places a pattern's vertices. It comes from counts, never times.

A role is a vertex of the pattern; a depth is its place in the order. Sets of either are bits.
"""

from typing import NamedTuple

import numpy as np

from gminer.compiled import brief, count_bits, inner

TAIL, HEAD, KEY = 0, 1, 2
FANOUT_PAST_THE_ROOT = 3  # a vertex that an edge leads to has more neighbours than the average one


class Plan(NamedTuple):
    role: np.ndarray  # (k,) the role that each depth places
    first_link: np.ndarray  # (k + 1,) each depth's links to earlier depths
    link_depth: np.ndarray  # (edges,) the earlier depth
    link_key: np.ndarray  # (edges,) the key of the arc from there
    above: np.ndarray  # (k,) earlier depths whose vertex must have a lower rank
    below: np.ndarray  # (k,) earlier depths whose vertex must have a higher rank
    followers: np.ndarray  # (k,) how many later depths must have a higher rank
    spared: np.ndarray  # (2 * k,) how many of a depth's lowest and highest choices its twins need


@brief
def make_plan(links: np.ndarray, lower: np.ndarray, sizes: np.ndarray, root: int) -> Plan:
    """Plan a search from `root`.

    links: (2 * edges, 3) a row (TAIL, HEAD, KEY) for each edge, in both directions.
    lower: (k,) for each role, the roles whose vertex must have a lower rank.
    sizes: (k,) how many vertices each role may take.
    """
    k = len(sizes)
    table = np.zeros((9, max(2 * k, len(links))), np.int64)
    plan = Plan(table[0, :k], table[1], table[2], table[3], table[4], table[5], table[6], table[7])
    adjacent = table[8, :k]
    for link in range(len(links)):
        adjacent[links[link, TAIL]] |= 1 << links[link, HEAD]
    _order(adjacent, sizes, root, plan.role)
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
            ordered = (plan.above[depth] | plan.below[depth]) >> earlier & 1
            if ordered and _has_links_of(plan, depth, earlier):
                plan.spared[2 * earlier + (plan.above[depth] >> earlier & 1)] += 1
    return plan


def from_the_lower_end(
    plan: Plan, lower: np.ndarray, links: np.ndarray, sizes: np.ndarray
) -> list[Plan]:
    """Split a plan that joins two placed vertices by a path of two more, as in a 5-cycle.

    The path tries every neighbour of the end that it starts from, so each half of the images
    gets a plan that starts from the end of lower rank.
    """
    first_link, link_depth, roles = plan.first_link, plan.link_depth, plan.role.tolist()
    for depth in range(3, len(roles) - 1):
        begin, middle, end = first_link[depth : depth + 3]
        near, far, joint = link_depth[begin], link_depth[middle], link_depth[end - 1]
        if middle - begin == 1 and joint == depth and far not in (near, depth):
            forwards, backwards, put_off = lower.copy(), lower.copy(), sizes.copy()
            forwards[roles[far]] |= 1 << roles[near]
            backwards[roles[near]] |= 1 << roles[far]
            put_off[roles[depth]] = sizes.sum()
            return [
                make_plan(links, forwards, sizes, roles[0]),
                make_plan(links, backwards, put_off, roles[0]),
            ]
    return [plan]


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
def _order(adjacent: np.ndarray, sizes: np.ndarray, root: int, order: np.ndarray) -> None:
    """Close cycles as early as can be, and leave what can hardly fail to the end."""
    core = _core(adjacent, root)
    order[0] = root
    placed, frontier = 1 << root, adjacent[root]
    for depth in range(1, len(order)):
        best = (-1, 0, 0, 0, 0)
        for role in range(len(order)):
            if (frontier & ~placed) >> role & 1:
                rank = (
                    count_bits(adjacent[role] & placed),
                    core >> role & 1,
                    count_bits(adjacent[role] & frontier & ~placed),
                    min(count_bits(adjacent[role]), 2),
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


@brief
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
