"""The most embeddings of which no two overlap harmfully (thesis, definition 3.17).

Two do if some role has vertices x in one and y in the other, and both hold x and y. So an embedding
uses the resource (role, {x, y}) for the role's own vertex x and each of its vertices y. No symmetry
may be broken: on images, the measure would not be anti-monotonic. MNI bounds it, and ν* does not.
"""

import math
from collections.abc import Iterator

import numpy as np

from gminer.config.overlap import BY_VERTEX, Notion
from gminer.lp.columns import Columns
from gminer.matching.matcher import Matcher
from gminer.measures.bounds import Bounds, Goal
from gminer.measures.hard.mis import most_disjoint
from gminer.measures.hard.pursuit import MOST_IMAGES, Steps, pursue
from gminer.measures.mni import minimum_image
from gminer.measures.overlap.images import ENTRIES_OF_AN_IMAGE, Images
from gminer.measures.overlap.resources import Keyed, pair_keys
from gminer.patterns.canonical import count_automorphisms, generated, symmetries

MOST_SYMMETRIES_OF_A_SAMPLE = 24


def harmful_overlap(matcher: Matcher, notion: Notion, goal: Goal) -> Iterator[Bounds]:
    return pursue(matcher, notion, goal, _cheap, _dear)


def _cheap(images: Images, goal: Goal) -> Steps:
    matcher = images.matcher
    yield Bounds(len(matcher.pack(math.ceil(goal.needed))), int(matcher.sizes.min()))
    *_, bounds = minimum_image(matcher, BY_VERTEX, goal._replace(precision="decide"))
    yield Bounds(0, bounds.upper)


def _dear(images: Images) -> Steps:
    matcher, k = images.matcher, images.matcher.pattern.n_vertices
    room = max(matcher.tau, MOST_IMAGES) * ENTRIES_OF_AN_IMAGE // max(k * k, ENTRIES_OF_AN_IMAGE)
    order = count_automorphisms(matcher.pattern)
    is_all = order * matcher.count(room // order + 1) <= room
    most = order if is_all else MOST_SYMMETRIES_OF_A_SAMPLE
    moves = np.array(generated(symmetries(matcher.pattern, ()), k, most))
    disjoint = matcher.pack()
    yield Bounds(len(disjoint), math.inf)
    maps = np.concatenate([disjoint[:0], *matcher.passes(room // len(moves))])
    embeddings = maps[:, moves].reshape(-1, k)
    if not is_all:
        bounds = Bounds(0, math.inf)
        with matcher.meter.at_most(matcher.meter.left // 4):
            for bounds in minimum_image(matcher, BY_VERTEX, Goal(0, "auto")):  # noqa: B007
                pass
        yield Bounds(0, bounds.upper)
        embeddings = np.concatenate((disjoint, embeddings))
    for chosen, upper in most_disjoint(_columns(matcher, embeddings), matcher.meter):
        yield Bounds(len(chosen), upper if is_all else math.inf)


def _columns(matcher: Matcher, embeddings: np.ndarray) -> Columns:
    k = embeddings.shape[1]
    pairs = pair_keys(embeddings[:, :, None], embeddings[:, None, :], matcher.index.n_vertices)
    return Keyed(matcher, BY_VERTEX).numbered(
        (pairs * k + np.arange(k)[:, None]).reshape(-1, k * k)
    )
