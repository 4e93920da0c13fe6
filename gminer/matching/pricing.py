"""Pricing: the search for images that are too cheap, which leaves a cover of all images."""

from typing import NamedTuple

import numpy as np

from gminer import costs
from gminer.matching.kernels import reorder
from gminer.matching.kernels.adjacency import set_sizes
from gminer.matching.kernels.backtrack import Space
from gminer.matching.kernels.cycle import RAISE
from gminer.matching.kernels.lookahead import look_ahead
from gminer.matching.kernels.plan import make_plan, twin_order
from gminer.matching.matcher import Matcher
from gminer.matching.search import Queue, Search, joined


class Pricing(NamedTuple):
    """The outcome of looking for images that cost less than a limit."""

    cheap: np.ndarray  # some of those images
    prices: np.ndarray  # raised so that no image at all costs less than the limit
    surcharge: float  # the part of that rise which stands for roots whose search was cut short


def price(matcher: Matcher, prices: np.ndarray, limit: float, room: int, steps: int) -> Pricing:
    """Find images that cost less than `limit`, keep up to `room`, and stop after `steps`.

    Each image is sought from its cheapest vertex, with one plan for each orbit. That vertex costs
    less than limit / k, so where prices are even, as in a clique, there is no root at all.
    """
    k, meter = matcher.pattern.n_vertices, matcher.meter
    space, links, order = _by_price(matcher, prices, limit)
    sizes, too_dear = set_sizes(space.domains), int(np.searchsorted(space.floors, limit / k))
    batches, surcharge = [], 0.0
    root_roles = sorted(set(matcher.orbit.tolist()))
    for role in root_roles:
        plan = make_plan(links, twin_order(links, matcher.orbit, role) | 1 << role, sizes, role)
        lookahead, looks = look_ahead(space.adjacency, space.domains, space.floors, plan)
        meter.charge(costs.look_ahead(looks))
        queue = Queue(space._replace(lookahead=lookahead), plan, RAISE, too_dear)
        with meter.at_most(steps // len(root_roles)):
            for batch in Search([queue], meter).batches(matcher.tau):
                batches.append(order[batch[:room]].astype(np.int32))
                room -= len(batches[-1])
        # An unfinished root pays for the most that any of its images could be short of.
        left = queue.unfinished()
        others = np.maximum((k - 1) * space.floors[left], lookahead.below[0, left])
        rise = np.maximum(limit - others - space.prices[left], 0)
        space.prices[left] += rise
        surcharge += rise.sum()
    raised = prices.copy()
    raised[order] = space.prices
    return Pricing(joined(batches, k), raised, surcharge)


def _by_price(
    matcher: Matcher, prices: np.ndarray, limit: float
) -> tuple[Space, np.ndarray, np.ndarray]:
    """Return the space of the affordable vertices, its links, and each vertex's old rank."""
    bits = matcher.index.n_vertices.bit_length()
    anywhere = np.bitwise_or.reduce(matcher.domains, keepdims=True)
    tags = np.sort(reorder.price_tags(anywhere, prices, limit, bits))
    order = tags & ((1 << bits) - 1)
    adjacency, domains, links = reorder.reorder(
        matcher.adjacency, matcher.domains, matcher.links, order
    )
    matcher.meter.charge(costs.reorder(len(order), len(adjacency.neighbours), len(domains)))
    space = matcher.space(domains)._replace(
        adjacency=adjacency,
        prices=prices[order],
        floors=(tags - order) / (1 << 62),
        limit=limit,
        induced=matcher.induced._replace(rank=order),
    )
    return space, links, order
