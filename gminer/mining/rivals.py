"""The patterns that a search would have chosen, had it been given a rewiring for the graph.

Patterns that are tested because they are frequent are the lucky ones of a larger family. Mining
each rewiring shows how large that family is, which is what `q_values` needs to allow for it.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

import msgspec

from gminer.config.search import MineOptions
from gminer.measures.bounds import Goal
from gminer.measures.registry import population
from gminer.mining.found import one_by_one
from gminer.mining.levelwise import LevelWise
from gminer.mining.limits import Limits
from gminer.mining.top import top
from gminer.patterns.naming import ids_of
from gminer.results import Row, Summary
from gminer.runtime.executor import Context
from gminer.runtime.inline import InlineExecutor


class Search(NamedTuple):
    """How far to mine a rewiring."""

    threshold: float
    max_vertices: int
    max_edges: int

    @classmethod
    def like(
        cls, rows: Sequence[Row], options: MineOptions, threshold: float, complete: bool
    ) -> "Search":
        """As far as the run looked, which if it was complete is one size beyond its rows.

        Without that limit, the rewirings of many small cliques would be mined for ever.
        """
        vertices = max(row.n_vertices for row in rows) + complete
        edges = max(row.n_edges for row in rows) + complete
        return cls(
            min(row.support or 0 for row in rows) if options.top else threshold,
            min(vertices, most) if isinstance(most := options.max_vertices, int) else vertices,
            edges if options.max_edges is None else min(edges, options.max_edges),
        )


def chosen(context: Context, search: Search) -> list[str]:
    """Return the ids of the patterns that count as chosen in the context's graph.

    Whether a pattern is maximal, closed or among the best depends on other patterns, of which some
    may be true motifs. So each counts that reaches the threshold, whatever the others do here.
    """
    assert isinstance(context.options, MineOptions)
    options = msgspec.structs.replace(
        context.options, max_vertices=search.max_vertices, max_edges=search.max_edges
    )
    executor = InlineExecutor(replace(context, options=options))
    limits, summary = Limits(context.index.graph, options, search.threshold), Summary(0)
    goal = Goal(search.threshold, "decide")
    found = [*one_by_one(chain.from_iterable(LevelWise(executor, limits, goal, summary).levels()))]
    if options.top and len(found) < options.top:
        floor = options.threshold(population(context.index.graph, options)[0])
        [found] = top(options.top, executor, limits, Goal(floor, "auto"), summary)
    return ids_of([one.candidate.pattern for one in found])
