"""Cheap images that are spread over the graph, where the first ones of a listing would not be.

At a hub, image after image of a listing has the same edges but one.
"""

import math

import numpy as np

from gminer.measures.overlap.images import Images, Sieve
from gminer.measures.overlap.kernels.lookup import with_edges
from gminer.work import UNLIMITED

WORTH_ANOTHER_ROUND = 0.002  # of the images that have been kept
SHARES_OF_SAMPLES = 0.3, 0.7, 1  # of the edges that may still be in a cheap image
FEWEST_OF_A_SAMPLE = 25_000
STEPS_OF_AN_IMAGE = 100


def peel(images: Images, sieve: Sieve, edges: np.ndarray, enough: float = UNLIMITED) -> None:
    """Pack images without a common vertex, take away what they block, and do so again."""
    overlap, known = images.overlap, images.overlap.edges
    wanted, is_used = known.wanted(overlap.pattern), np.zeros(known.n_pairs, bool)
    while sieve.n_cheap < enough:
        before = sieve.n_cheap
        maps = images.along(edges).pack(math.ceil(enough))
        for batch in images.batches([maps], once_each=False):
            sieve.pour(batch)
        if sieve.n_cheap <= before * (1 + WORTH_ANOTHER_ROUND):
            return
        if images.notion.kind in ("label", "distance"):
            edges = edges[overlap.floors(sieve.prices, edges) < sieve.limit]
        else:
            taken = with_edges(known.incident, maps, wanted, known.directed)[:, overlap.k :]
            is_used[known.pair_of[taken]] = True
            edges = edges[~is_used[known.pair_of[edges]]]


def sample(images: Images, sieve: Sieve, random: np.random.Generator) -> None:
    """Price some images of random parts of the graph, in which cheap edges prevail."""
    edges = images.usable
    most = max(FEWEST_OF_A_SAMPLE, len(edges) // 2)
    for share in SHARES_OF_SAMPLES:
        floors = images.overlap.floors(sieve.prices, edges)
        edges, floors = edges[floors < sieve.limit], floors[floors < sieve.limit]
        scores = floors + random.random(len(edges)) * sieve.limit / 2
        count = int(share * len(edges))
        part = edges[np.argpartition(scores, count - 1)[:count]] if count else edges
        with images.meter.at_most(4 * STEPS_OF_AN_IMAGE * most):
            peel(images, sieve, part)
        with images.meter.at_most(STEPS_OF_AN_IMAGE * most):
            for batch in images.batches(images.along(part).passes(most)):
                sieve.pour(batch)
