"""The part of the graph that a pricing pass needs, with its vertices numbered by price.

Vertices that no cheap image can afford are gone, which are mostly hubs, and each list of
neighbours starts with the cheapest.
"""

import numpy as np

from gminer.compiled import kernel, signed, trailing_zeros, unsigned
from gminer.matching.kernels.adjacency import Adjacency, arcs_of, group
from gminer.matching.kernels.plan import HEAD, KEY, TAIL

SAMPLED_WORDS = 4  # one in so many


@kernel
def price_tags(domains: np.ndarray, prices: np.ndarray, limit: float, bits: int) -> np.ndarray:
    """For each affordable member of a domain, its price and, in the low `bits`, itself.

    No two tags are equal, so every sorting algorithm gives the same order.
    """
    tags = np.empty(len(prices), np.int64)
    count = 0
    for at in range(domains.shape[1]):
        word = 0
        for role in range(len(domains)):
            word |= domains[role, at]
        while word:
            vertex = 64 * at + trailing_zeros(word)
            tags[count] = signed(prices[vertex] * (1 << 62)) >> bits << bits | vertex
            count += prices[vertex] < limit
            word &= word - 1
    return tags[:count]


@kernel
def count_roots(domains: np.ndarray, prices: np.ndarray, orbits: np.ndarray, limit: float) -> int:
    """About how many roots there are if the cheapest of some roles is one. They are in `orbits`."""
    count = counted = 0
    for role in orbits:
        for at in range(0, 0 if counted >> role & 1 else domains.shape[1], SAMPLED_WORDS):
            word = domains[role, at]
            while word:
                count += prices[64 * at + trailing_zeros(word)] * len(orbits) < limit
                word &= word - 1
        counted |= 1 << role
    return count


@kernel
def reorder(
    adjacency: Adjacency,
    domains: np.ndarray,
    links: np.ndarray,
    order: np.ndarray,
    is_tail: np.ndarray,
    copies: int,
) -> tuple[Adjacency, np.ndarray, np.ndarray]:
    """Return the adjacency, domains and links in which the vertex `order[i]` is numbered i.

    It has only the arcs that leave the roles which are flagged in `is_tail`. An old arc gives
    up to `copies` new ones: one for each of the pattern's labels that its vertex has.
    """
    new_links, back_keys, tails, heads = _channels(links, is_tail)
    slots = len(back_keys)
    number = np.zeros(domains.shape[1] * 64, np.int32)  # the new one, plus 1
    roles = np.zeros(len(order) + 1, np.int64)
    new_domains = np.zeros((len(domains), len(order) // 64 + 1), np.int64)
    for new, old in enumerate(order):
        number[unsigned(old)] = new + 1
        for role in range(len(domains)):
            is_member = domains[role, unsigned(old >> 6)] >> (old & 63) & 1
            roles[new + 1] |= is_member << role
            new_domains[role, new >> 6] |= is_member << (new & 63)
    slot_of = np.empty(copies * len(adjacency.neighbours) + 1, np.uint32)
    ends = np.empty(len(slot_of), np.uint32)
    count = 0
    # Heads are visited in their new order, so every list comes out sorted.
    for head, old in enumerate(order):
        for channel in range(slots):
            if roles[head + 1] & heads[channel]:
                begin, end = arcs_of(adjacency, old, back_keys[channel])
                for at in range(begin, end):
                    tail = number[adjacency.neighbours[unsigned(at)]]
                    slot_of[unsigned(count)] = (tail - 1) * slots + channel
                    ends[unsigned(count)] = head
                    count += roles[unsigned(tail)] & tails[channel] != 0
    start, neighbours = group(slot_of[:count], ends[:count], len(order) * slots)
    return Adjacency(start, neighbours, adjacency.keys[:0], slots, 0), new_domains, new_links


@kernel
def _channels(
    links: np.ndarray, is_tail: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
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
        if is_tail[links[link, TAIL]]:
            tails[channel] |= 1 << links[link, TAIL]
            heads[channel] |= 1 << links[link, HEAD]
        new_links[link, KEY] = channel
    return new_links, back_keys[:count], tails, heads
