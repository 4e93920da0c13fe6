"""Two tests of each pattern against rewirings of the graph: of its support, and of its count."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from gminer.matching.index import Index
from gminer.matching.wildcards import Subgraphs
from gminer.measures.bounds import EXACT, Goal
from gminer.mining import rivals, tasks
from gminer.mining.comparison import Comparison
from gminer.mining.nulls.models import rewiring
from gminer.patterns.pattern import Pattern
from gminer.results import Progress, Row, Significance
from gminer.runtime.executor import Context, Executor
from gminer.work import UNLIMITED


class Trial(NamedTuple):
    """One rewiring, and what to do in it."""

    number: int
    patterns: list[Pattern]
    search: rivals.Search | None


class Outcome(NamedTuple):
    """Each pattern's bounds and images in a rewiring, and the ids that the search chose there."""

    lower: list[float]
    upper: list[float]
    images: list[int | None]
    chosen: list[str]


def significance(
    rows: Sequence[Row], executor: Executor, progress: Progress, search: rivals.Search | None = None
) -> list[Significance]:
    """Test rows as the executor's options ask. `search` is what chose them, if the user did not."""
    progress.total = executor.context.options.significance or 0
    patterns = [row.pattern for row in rows]
    lower = np.array([row.support for row in rows])
    upper = np.array([math.inf if row.upper is None else row.upper for row in rows])
    images = np.array([row.images for row in rows], float)
    supports, counts = Comparison(lower, upper, EXACT), Comparison(images, images)
    times_chosen: Counter[str] = Counter()
    for _, outcome in executor.map(
        try_rewiring, range(progress.total), lambda number: Trial(number, patterns, search)
    ):
        images = np.array(outcome.images, float)
        supports.add(np.array(outcome.lower), np.array(outcome.upper))
        counts.add(images, images)
        times_chosen.update(outcome.chosen)
        progress.done += 1
    for row in rows:
        del times_chosen[row.id]
    of_rivals = list(times_chosen.values())
    return as_fields(supports.figures(of_rivals), counts.figures(of_rivals))


def as_fields(
    of_supports: dict[str, np.ndarray], of_counts: dict[str, np.ndarray]
) -> list[Significance]:
    """Turn the columns of the two tests into a record for each pattern."""
    columns = of_supports | {f"count_{name}": column for name, column in of_counts.items()}
    unknown = np.full(len(of_counts["p_value"]), np.nan)
    table = np.column_stack([columns.get(name, unknown) for name in Significance._fields])
    return [
        Significance(*(value if math.isfinite(value) else None for value in line))
        for line in table.tolist()
    ]


def try_rewiring(context: Context, trial: Trial) -> Outcome:
    options = context.options
    index = Index(rewiring(context.index, options.null, options.seed, trial.number))
    context = replace(context, index=index)
    goal = Goal(0, "auto" if options.precision == "decide" else options.precision)
    outcome = Outcome([], [], [], rivals.chosen(context, trial.search) if trial.search else [])
    for pattern in trial.patterns:
        task = tasks.Task(pattern, [], goal, UNLIMITED)
        bounds = tasks.match_and_measure(context, task)[0].bounds
        has_wildcards = None in (*pattern.labels, *(label for _, _, label in pattern.edges))
        counted = not has_wildcards or Subgraphs(index, pattern).as_listed
        outcome.lower.append(bounds.lower)
        outcome.upper.append(bounds.upper)
        outcome.images.append(0 if not bounds.upper else bounds.images if counted else None)
    return outcome
