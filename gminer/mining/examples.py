"""A few occurrences of each pattern, for the report."""

from contextlib import suppress

import numpy as np

from gminer import costs
from gminer.graph.model import Graph
from gminer.matching.index import Index
from gminer.matching.kernels.cycle import cycle
from gminer.matching.matcher import Matcher
from gminer.patterns.pattern import Pattern
from gminer.results import Examples
from gminer.tables.arrays import take
from gminer.work import Meter, OutOfWork

EXAMPLES_OF_A_PATTERN = 3
STEPS_FOR_A_PATTERN = 40_000  # added to the budget, so that each can at least be started
LARGE_GRAPH = 250_000  # beyond this many vertices, the budget grows with the graph, as mining does


def search(
    graph: Graph, patterns: dict[str, Pattern], induced: bool, steps: int, most_steps: int
) -> Examples:
    """Seek each pattern in turn, for at most `most_steps`, until about `steps` are used up."""
    steps *= max(1, graph.n_vertices // LARGE_GRAPH)
    meter = Meter(limit=steps + STEPS_FOR_A_PATTERN * len(patterns))
    index = Index.of(graph)
    found: dict[str, np.ndarray] = {}
    with suppress(OutOfWork):
        for notation, pattern in patterns.items():
            meter.charge(costs.TASK)
            with meter.at_most(most_steps):
                matcher = Matcher(index, pattern, EXAMPLES_OF_A_PATTERN, meter, induced=induced)
                for images in matcher.passes(EXAMPLES_OF_A_PATTERN):
                    found[notation] = images.ravel()
                    break
    vertices = index.vertex_of[np.concatenate([np.zeros(0, np.int32), *found.values()])]
    ids = take(graph.ids, vertices).to_pylist()
    names = [] if graph.names is None else take(graph.names, vertices).to_pylist()
    ends = np.cumsum([0, *map(len, found.values())]).tolist()
    return {
        notation: (ids[start:end], names[start:end])
        for notation, start, end in zip(found, ends, ends[1:], strict=False)
    }


def can_search_at_once() -> bool:
    """Whether the matcher's kernel is loaded. If it is not, it may take seconds to compile."""
    return bool(getattr(cycle, "signatures", True))
