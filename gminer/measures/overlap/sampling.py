"""Cheap images that are spread over the graph, where the first ones of a listing would not be.

At a hub, image after image of a listing has the same edges but one.
"""

import math

import numpy as np

from gminer.measures.overlap.images import Images, PricingPass
from gminer.measures.overlap.kernels.lookup import with_edges
from gminer.work import UNLIMITED

WORTH_ANOTHER_ROUND = 0.002  # of the images that have been kept
SHARES_OF_SAMPLES = 0.3, 0.7, 1  # of the edges that may still be in a cheap image
FEWEST_OF_A_SAMPLE = 25_000
STEPS_OF_AN_IMAGE = 100


def peel(
    images: Images, pricing: PricingPass, edges: np.ndarray, enough: float = UNLIMITED
) -> None:
    """Pack images without a common vertex, take away what they block, and do so again."""
    resources, known = images.resources, images.resources.edges
    wanted, is_used = known.wanted(resources.pattern), np.zeros(known.n_pairs, bool)
    while pricing.n_cheap < enough:
        before = pricing.n_cheap
        maps = images.along(edges).pack(math.ceil(enough))
        pricing.price(images.batches([maps], once_each=False))
        if pricing.n_cheap <= before * (1 + WORTH_ANOTHER_ROUND):
            return
        if resources.at_vertices:
            edges = edges[resources.floors(pricing.prices, edges) < pricing.limit]
        else:
            taken = with_edges(known.incident, maps, wanted, known.directed)[:, resources.k :]
            is_used[known.pair_of[taken]] = True
            edges = edges[~is_used[known.pair_of[edges]]]


def sample(images: Images, pricing: PricingPass, random: np.random.Generator) -> None:
    """Price some images of random parts of the graph, in which cheap edges prevail."""
    edges = images.usable
    most = max(FEWEST_OF_A_SAMPLE, len(edges) // 2)
    for share in SHARES_OF_SAMPLES:
        floors = images.resources.floors(pricing.prices, edges)
        edges, floors = edges[floors < pricing.limit], floors[floors < pricing.limit]
        scores = floors + random.random(len(edges)) * pricing.limit / 2
        count = int(share * len(edges))
        part = edges[np.argpartition(scores, count - 1)[:count]] if count else edges
        with images.meter.at_most(4 * STEPS_OF_AN_IMAGE * most):
            peel(images, pricing, part)
        with images.meter.at_most(STEPS_OF_AN_IMAGE * most):
            pricing.price(images.batches(images.along(part).passes(most)))
