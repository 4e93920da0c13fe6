"""How a pattern's support compares with its support in rewirings of the graph."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from gminer.graph.model import Graph
from gminer.matching.index import Index
from gminer.matching.wildcards import Subgraphs
from gminer.measures.bounds import EXACT, Goal
from gminer.mining import tasks
from gminer.mining.kernels.rewire import swap_edges
from gminer.patterns.pattern import Pattern
from gminer.results import Progress, Row, Significance
from gminer.runtime.executor import Context, Executor
from gminer.work import UNLIMITED

SWAPS_PER_EDGE = 20


class Null(NamedTuple):
    """One rewiring, and what to measure in it."""

    seed: int
    patterns: list[Pattern]
    precision: str


def significance(rows: Sequence[Row], executor: Executor, progress: Progress) -> list[Significance]:
    """Test each row against the seeded rewirings that the executor's options ask for."""
    options = executor.context.options
    progress.total = options.significance if rows and options.significance else 0
    seeds = np.random.SeedSequence(options.seed).generate_state(progress.total).tolist()
    patterns = [row.pattern for row in rows]
    precision = "auto" if options.precision == "decide" else options.precision
    observed = np.array([(row.support, row.images) for row in rows], float).reshape(-1, 2)
    as_high = np.zeros(len(rows))
    excess, squares = np.zeros((2, len(rows), 2))  # over the observed support and count
    for _, found in executor.map(
        measure_in_null, seeds, lambda seed: Null(seed, patterns, precision)
    ):
        lower, upper, images = np.array(found, float).T
        # Bounds that overlap count as a tie, so loose ones can only make a p-value larger.
        as_high += upper >= observed[:, 0] * (1 - EXACT)
        difference = np.column_stack((lower, images)) - observed
        excess += difference
        squares += difference**2
        progress.done += 1
    with np.errstate(all="ignore"):
        mean = excess / progress.total
        deviation = np.sqrt((squares - excess * mean) / (progress.total - 1))
        z_scores = np.where(deviation > EXACT * np.maximum(observed, 1), -mean / deviation, np.nan)
    p_values = (1 + as_high) / (progress.total + 1)
    table = np.column_stack(
        (observed[:, 0] + mean[:, 0], z_scores[:, 0], p_values, _q_values(p_values), z_scores[:, 1])
    )
    return [
        Significance(*(value if np.isfinite(value) else None for value in line))
        for line in table.tolist()
    ]


def measure_in_null(context: Context, null: Null) -> list[tuple[float, float, int | None]]:
    """Return each pattern's lower bound, upper bound and, if they were counted, images."""
    index = Index(rewired(context.index.graph, null.seed))
    found = []
    for pattern in null.patterns:
        task = tasks.Task(pattern, [], Goal(0, null.precision), UNLIMITED)
        bounds = tasks.match_and_measure(replace(context, index=index), task)[0].bounds
        has_wildcards = None in (*pattern.labels, *(label for _, _, label in pattern.edges))
        counted = not has_wildcards or Subgraphs(index, pattern).as_listed
        found.append((bounds.lower, bounds.upper, bounds.images if counted else None))
    return found


def rewired(graph: Graph, seed: int) -> Graph:
    """Keep each vertex's label, its part, and its degree for each edge label and direction."""
    kinds = graph.edge_codes.astype(np.int64)
    if graph.parts is not None:
        kinds = kinds * graph.n_parts + graph.parts[graph.sources]
    order = np.argsort(kinds, kind="stable")
    groups = np.append(np.flatnonzero(np.diff(kinds[order], prepend=-1)), len(kinds))
    ends, codes = np.column_stack((graph.sources, graph.targets))[order], graph.edge_codes[order]
    swap_edges(ends, groups, graph.directed, SWAPS_PER_EDGE, seed)
    order = np.argsort(ends[:, 0].astype(np.int64) * graph.n_vertices + ends[:, 1], kind="stable")
    return replace(graph, sources=ends[order, 0], targets=ends[order, 1], edge_codes=codes[order])


def _q_values(p_values: np.ndarray) -> np.ndarray:
    """Benjamini and Hochberg's adjustment for the false discovery rate."""
    order = np.argsort(p_values, kind="stable")
    adjusted = p_values[order] * len(order) / np.arange(1, len(order) + 1)
    q_values = np.empty(len(order))
    q_values[order] = np.minimum.accumulate(adjusted[::-1])[::-1]
    return q_values
