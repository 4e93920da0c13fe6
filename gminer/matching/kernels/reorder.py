"""The part of the graph that a pricing pass needs, with its vertices numbered by price.

Vertices that no cheap image can afford are gone, which are mostly hubs, and each list of
neighbours starts with the cheapest.
"""

import numpy as np

from gminer.compiled import kernel, signed, unsigned
from gminer.matching.kernels.adjacency import Adjacency, add, arcs_of, group, has, next_member
from gminer.matching.kernels.plan import HEAD, KEY, TAIL


@kernel
def price_tags(anywhere: np.ndarray, prices: np.ndarray, limit: float, bits: int) -> np.ndarray:
    """For each affordable member of the set `anywhere`, its price and, in the low `bits`, itself.

    No two tags are equal, so every sorting algorithm gives the same order.
    """
    tags = np.empty(len(prices), np.int64)
    count = 0
    vertex = next_member(anywhere, 0, 0)
    while vertex >= 0:
        if prices[vertex] < limit:
            tags[count] = signed(prices[vertex] * (1 << 62)) >> bits << bits | vertex
            count += 1
        vertex = next_member(anywhere, 0, vertex + 1)
    return tags[:count]


@kernel
def reorder(
    adjacency: Adjacency, domains: np.ndarray, links: np.ndarray, order: np.ndarray
) -> tuple[Adjacency, np.ndarray, np.ndarray]:
    """Return the adjacency, domains and links in which the vertex `order[i]` is numbered i."""
    number = np.full(domains.shape[1] * 64, -1, np.int32)
    roles = np.zeros(len(order), np.int64)
    new_domains = np.zeros((len(domains), len(order) // 64 + 1), np.int64)
    for new, old in enumerate(order):
        number[old] = new
        for role in range(len(domains)):
            if has(domains, role, old):
                roles[new] |= 1 << role
                add(new_domains, role, new)
    new_links, back_keys, tails, heads = _channels(links)
    slots = len(back_keys)
    slot_of = np.empty(len(adjacency.neighbours) + 1, np.uint32)
    ends = np.empty(len(slot_of), np.uint32)
    count = 0
    # Heads are visited in their new order, so every list comes out sorted.
    for head, old in enumerate(order):
        for channel in range(slots):
            if roles[head] & heads[channel]:
                begin, end = arcs_of(adjacency, old, back_keys[channel])
                for at in range(begin, end):
                    tail = number[adjacency.neighbours[unsigned(at)]]
                    slot_of[unsigned(count)] = tail * slots + channel
                    ends[unsigned(count)] = head
                    count += (tail >= 0) & (roles[tail] & tails[channel] != 0)
    start, neighbours = group(slot_of[:count], ends[:count], len(order) * slots)
    return Adjacency(start, neighbours, adjacency.keys[:0], slots, 0), new_domains, new_links


@kernel
def _channels(links: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Give one key to the links that follow the same arcs. Rows 2i and 2i + 1 are one edge.

    Return the new links and, by new key, the old key that leads back and the roles at its ends.
    """
    new_links = links.copy()
    table = np.zeros((4, len(links)), np.int64)
    keys, back_keys, tails, heads = table[0], table[1], table[2], table[3]
    count = 0
    for link in range(len(links)):
        key, back_key = links[link, KEY], links[link ^ 1, KEY]
        channel = 0
        while channel < count and (keys[channel] != key or back_keys[channel] != back_key):
            channel += 1
        count = max(count, channel + 1)
        keys[channel], back_keys[channel] = key, back_key
        tails[channel] |= 1 << links[link, TAIL]
        heads[channel] |= 1 << links[link, HEAD]
        new_links[link, KEY] = channel
    return new_links, back_keys[:count], tails, heads
