"""Pricing: the search for images that are too cheap, which leaves a cover of all images."""

from typing import NamedTuple

import numpy as np

from gminer import costs
from gminer.matching.kernels.adjacency import Adjacency
from gminer.matching.kernels.backtrack import Space
from gminer.matching.kernels.cycle import RAISE
from gminer.matching.kernels.lookahead import look_ahead
from gminer.matching.kernels.plan import make_plan, twin_order
from gminer.matching.kernels.reorder import count_roots, price_tags, reorder
from gminer.matching.matcher import Matcher
from gminer.matching.search import Queue, Search, joined
from gminer.matching.timeline import renumbered


class Priced(NamedTuple):
    """The outcome of looking for images that cost less than a limit."""

    cheap: np.ndarray  # some of those images
    prices: np.ndarray  # raised so that no image at all costs less than the limit
    surcharge: float  # the part of that rise which stands for roots whose search was cut short


class Part(NamedTuple):
    """The part of the graph that a pattern can use, with its vertices numbered anew."""

    adjacency: Adjacency
    domains: np.ndarray
    links: np.ndarray
    ranks: np.ndarray  # of each of its vertices


class Pricing:
    """Each image is sought from its cheapest vertex, with one plan for each orbit.

    That vertex costs less than limit / k, so where prices are even, as in a clique, there is no
    root at all. Where most leaves are free, there are fewer roots if leaves are not counted.
    """

    def __init__(self, matcher: Matcher) -> None:
        self.matcher, self.k = matcher, matcher.pattern.n_vertices
        self.is_inner = np.array(matcher.pattern.degrees()) > (self.k > 2)
        self.whole: Part | None = None  # of the first pass: later ones need not read the graph

    def run(
        self, prices: np.ndarray, limit: float, room: int, steps: int, overshoot: float
    ) -> Priced:
        """Find images that cost less than `limit`, keep up to `room`, and stop after `steps`.

        Each raises its vertices' prices by `overshoot` times what it is short of.
        """
        matcher, meter = self.matcher, self.matcher.meter
        space, part, rooted = self._by_price(prices, limit)
        n_rooted = int(rooted.sum())
        too_dear = int(np.searchsorted(space.floors, limit / n_rooted))
        batches, surcharge = [], 0.0
        root_roles = sorted(set(matcher.orbit[rooted].tolist()))
        for role in root_roles:
            lower = twin_order(part.links, matcher.orbit, role) | rooted << role
            plan = make_plan(part.links, lower, matcher.sizes, role)
            lookahead, looks = look_ahead(
                space.adjacency, space.domains, space.floors, plan, too_dear
            )
            meter.charge(costs.look_ahead(looks))
            queue = Queue(space._replace(lookahead=lookahead), plan, RAISE, too_dear, overshoot)
            with meter.at_most(steps // len(root_roles)):
                for batch in Search([queue], meter).batches(matcher.tau):
                    batches.append(part.ranks.take(batch[:room]))
                    room -= len(batches[-1])
            # An unfinished root pays for the most that any of its images could be short of.
            if len(left := queue.unfinished()):
                others = np.maximum((n_rooted - 1) * space.floors[left], lookahead.below[0, left])
                rise = np.maximum(limit - others - space.prices[left], 0)
                space.prices[left] += rise
                surcharge += rise.sum()
        raised = prices.copy()
        raised[part.ranks] = space.prices
        return Priced(joined(batches, self.k), raised, surcharge)

    def _by_price(self, prices: np.ndarray, limit: float) -> tuple[Space, Part, np.ndarray]:
        """Return the space of the affordable vertices, and which roles may be roots in it."""
        matcher, every = self.matcher, np.ones(self.k, bool)
        ranks = np.arange(0 if self.whole else len(prices), dtype=np.int32)
        old = self.whole or Part(matcher.adjacency, matcher.domains, matcher.links, ranks)
        prices, bits = prices.take(old.ranks), len(old.ranks).bit_length()
        tags = np.sort(price_tags(old.domains, prices, limit if self.whole else np.inf, bits))
        order = tags & ((1 << bits) - 1)
        rooted = min(
            (every, self.is_inner),
            key=lambda roles: count_roots(old.domains, prices, matcher.orbit[roles], limit),
        )
        tails = rooted if self.whole else every
        copies = matcher.index.most_labels_at_once(matcher.pattern)
        arcs = reorder(old.adjacency, old.domains, old.links, order, tails, copies)
        part = Part(*arcs, old.ranks[order])
        self.whole = self.whole or part
        matcher.meter.charge(costs.reorder(len(order), len(part.adjacency.neighbours), self.k))
        ranks = part.ranks.astype(np.int64)
        space = matcher.space(part.domains)._replace(
            adjacency=part.adjacency,
            prices=prices[order],
            floors=(tags - order) / (1 << 62),
            limit=limit,
            induced=matcher.induced._replace(rank=ranks),
            timing=renumbered(matcher.timing, ranks),
        )
        return space, part, rooted
