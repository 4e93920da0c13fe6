"""Two tests of each pattern against rewirings of the graph: of its support, and of its count."""

import collections
import math
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from gminer.counting.counter import Counter
from gminer.matching.index import Index
from gminer.measures.bounds import EXACT, Goal
from gminer.measures.registry import Verdict
from gminer.mining import rivals, tasks
from gminer.mining.comparison import NullTest
from gminer.mining.counts import AnyRow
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
    images: list[float]
    chosen: list[str]


def tested(
    rows: Sequence[AnyRow],
    executor: Executor,
    progress: Progress,
    search: rivals.Search | None = None,
) -> list[AnyRow]:
    """Test rows as the executor's options ask. `search` is what chose them, if the user did not."""
    progress.total = executor.context.options.significance or 0
    patterns = [row.pattern for row in rows]
    images = np.array([row.images for row in rows], float)
    supports, counts = NullTest(*bounds_of(rows), EXACT), NullTest(images, images)
    times_chosen: collections.Counter[str] = collections.Counter()
    for _, outcome in executor.map(
        try_rewiring, range(progress.total), lambda number: Trial(number, patterns, search)
    ):
        images = np.array(outcome.images)
        supports.add(np.array(outcome.lower), np.array(outcome.upper))
        counts.add(images, images)
        times_chosen.update(outcome.chosen)
        progress.done += 1
    for row in rows:
        del times_chosen[row.id]
    of_rivals = list(times_chosen.values())
    tests = as_fields(supports.figures(of_rivals), counts.figures(of_rivals))
    return [replace(row, significance=test) for row, test in zip(rows, tests, strict=True)]


def bounds_of(rows: Collection[Row]) -> tuple[np.ndarray, np.ndarray]:
    upper = [math.inf if row.upper is None else row.upper for row in rows]
    return np.array([row.support for row in rows], float), np.array(upper)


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
    found = [value_of(context, pattern).bounds for pattern in trial.patterns]
    return Outcome(
        [bounds.lower for bounds in found],
        [bounds.upper for bounds in found],
        _images(context, trial.patterns, [one.subgraphs if one.upper else 0 for one in found]),
        rivals.chosen(context, trial.search) if trial.search else [],
    )


def value_of(context: Context, pattern: Pattern) -> Verdict:
    """Measure a pattern against no threshold, and at least as closely as `auto` does."""
    precision = context.options.precision
    goal = Goal(0, "auto" if precision == "decide" else precision)
    return tasks.match_and_measure(context, tasks.Task(pattern, [], goal, UNLIMITED))[0]


def _images(context: Context, patterns: list[Pattern], listed: list[int | None]) -> list[float]:
    """Count what the measure has not: images past τ, and those of patterns with wildcards."""
    index, known = context.index, {}
    for pattern, images in zip(patterns, listed, strict=True):
        is_specific = pattern.timed or (
            all(label in index.vertex_code for label in pattern.labels)
            and all(label in index.edge_code for _, _, label in pattern.edges)
        )
        if images is not None and is_specific:
            known[pattern] = images
    if others := [pattern for pattern in patterns if pattern not in known]:
        counts = Counter(index, context.stop).images(others, context.options.induced)
        known.update(zip(others, counts, strict=True))
    return [float(known[pattern]) for pattern in patterns]
