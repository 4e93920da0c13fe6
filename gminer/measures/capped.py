"""The thesis's ν* stage to the letter: one cyclic pass to τ, then the whole LP in CBC."""

from collections.abc import Iterator

import numpy as np

from gminer.config.overlap import Notion
from gminer.lp.columns import Columns
from gminer.lp.packing import solve_whole
from gminer.matching.matcher import Matcher
from gminer.measures.bounds import Bounds, Goal, Packing
from gminer.measures.vertex_pricer import bound_by_domains


def capped_nu_star(matcher: Matcher, notion: Notion, goal: Goal) -> Iterator[Bounds]:
    """Past τ images the LP is only a lower bound, which may leave the verdict open."""
    batches = list(matcher.passes(matcher.tau))
    if not batches:
        yield Bounds(0, 0, 0)
        return
    images = np.concatenate(batches)
    solution = solve_whole(Columns.of_rows(images, matcher.index.n_vertices), matcher.meter)
    bounds = Bounds(solution.lower, solution.upper, len(images), Packing(images, solution.weights))
    if len(images) == matcher.tau < matcher.count(matcher.tau + 1):
        upper, cover = bound_by_domains(matcher)
        yield bounds._replace(upper=upper, images=None, cover=cover, over_tau=True)
    else:
        yield bounds._replace(cover=solution.prices.copy)
