"""How many graphs of a many-graph file contain the pattern, as gSpan counts support."""

import math
from collections.abc import Iterator

import numpy as np

from gminer import costs
from gminer.config.overlap import Notion
from gminer.matching.matcher import Matcher
from gminer.matching.sets import as_sets
from gminer.measures.bounds import Bounds, Goal
from gminer.measures.effort import tightening, with_count

IMAGES_OF_A_GRAPH = 4  # that one round may take, on average


def containing_graphs(matcher: Matcher, notion: Notion, goal: Goal) -> Iterator[Bounds]:
    """A packing to which nothing can be added has an image in every graph that has any."""
    graph, n = matcher.index.graph, matcher.index.n_vertices
    part_of = matcher.index.part_of
    has_it = np.zeros(graph.n_parts, bool)
    bounds, rest = Bounds(0, graph.n_parts), matcher
    enough = IMAGES_OF_A_GRAPH * math.ceil(goal.needed)
    while True:
        images = rest.pack(enough)
        has_it[part_of[images[:, 0]]] = True
        found = int(np.count_nonzero(has_it))
        yield (bounds := Bounds(found, found if len(images) < enough else graph.n_parts))
        if bounds.within(0) or (goal.decided(bounds) and not goal.wants_value(bounds)):
            break
        rest = matcher.within(matcher.domains & as_sets(~has_it[part_of]))
        matcher.meter.charge(costs.array_pass(n))
        enough *= 2
    if goal.wants_value(bounds):
        with tightening(matcher, goal):
            yield with_count(bounds, matcher)
