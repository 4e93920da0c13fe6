"""The motif table: every induced class of k vertices, counted in a graph and in its rewirings.

No class is chosen by its frequency, so the q-values need no allowance for rivals.
"""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from gminer.config.motifs import MotifOptions
from gminer.counting.census import Census, census_of_size
from gminer.counting.event_census import EventCensus
from gminer.errors import OutOfTime, plain_interrupts
from gminer.graph.model import Graph
from gminer.matching.index import Index
from gminer.measures.bounds import EXACT
from gminer.mining.comparison import NullTest
from gminer.mining.nulls.models import rewiring
from gminer.mining.significance import as_fields, bounds_of, value_of
from gminer.patterns.canonical import count_automorphisms
from gminer.patterns.names import shape_name
from gminer.patterns.naming import named
from gminer.patterns.pattern import Pattern
from gminer.results import ROWS_OF_A_BATCH, Progress, Row, Summary
from gminer.runtime.executor import Context, Executor, threads_of

Table = dict[Pattern, Row]  # by canonical form


class Survey(NamedTuple):
    """The classes that occur in a rewiring, and bounds on their supports if those are asked for."""

    forms: list[Pattern]
    images: list[float]
    bounds: list[tuple[float, float]]


def motif_rows(executor: Executor, summary: Summary) -> Iterator[Row]:
    """Yield the most telling first. A run that is stopped gives the counts that it has."""
    options, table = _options(executor.context), {}
    summary.classes = Progress(stage="Supports", units="classes")
    try:
        with plain_interrupts():
            [(_, census)] = executor.map(take_census, [None])
            table = _rows({form: (int(n), int(fits)) for form, n, fits in census}, executor)
            summary.reach(options.size)
            if options.measure:
                _measure(table, executor, summary.classes)
            if options.significance:
                table = _tested(table, executor, summary.nulls)
    except (KeyboardInterrupt, OutOfTime):
        yield from sorted(table.values(), key=_telling)
        raise
    yield from sorted(table.values(), key=_telling)


def take_census(context: Context, _: None) -> list[tuple[Pattern, str, str]]:
    """Images and fits go as text, since the journal's integers end at 64 bits."""
    graph, jobs = context.index.graph, threads_of(context.options)
    found = _census(_options(context), graph).with_fits(graph, context.stop, jobs)
    return [(form, str(images), str(fits)) for form, (images, fits) in found.items()]


def survey(context: Context, number: int) -> Survey:
    options = _options(context)
    graph = rewiring(context.index, options.null, options.seed, number)
    found, bounds = _census(options, graph).of(graph, context.stop), []
    if options.measure:
        context = replace(context, index=Index(graph))
        bounds = [value_of(context, form).bounds[:2] for form in found]
    return Survey(list(found), [*map(float, found.values())], bounds)


def _census(options: MotifOptions, graph: Graph) -> Census | EventCensus:
    if options.edges:
        return EventCensus(options.edges, options.size)
    return census_of_size(options.size, graph)


def _measure(table: Table, executor: Executor, progress: Progress) -> None:
    progress.total, measure = len(table), executor.context.options.measure
    for form, verdict in executor.map(value_of, list(table)):
        support, upper, exact = verdict.bounds.stated()
        table[form] = replace(
            table[form], measure=measure, support=support, upper=upper, exact=exact
        )
        progress.done += 1


def _tested(table: Table, executor: Executor, progress: Progress) -> Table:
    """Classes that occur only in rewirings join the table, with a count and a support of 0."""
    options = _options(executor.context)
    progress.total = options.significance or 0
    place = {form: at for at, form in enumerate(table)}
    images = np.array([row.images for row in table.values()], float)
    counts, supports = NullTest(images, images), NullTest(*bounds_of(table.values()), EXACT)
    for _, found in executor.map(survey, range(progress.total)):
        places = [place.setdefault(form, len(place)) for form in found.forms]
        images, lower, upper = np.zeros((3, len(place)))
        images[places] = found.images
        counts.add(images, images)
        if options.measure:
            lower[places], upper[places] = np.reshape(found.bounds, (-1, 2)).T
            supports.add(lower, upper)
        progress.done += 1
    tests = as_fields(supports.figures() if options.measure else {}, counts.figures())
    table = table | _absent([form for form in place if form not in table], executor)
    return {
        form: replace(table[form], significance=test)
        for form, test in zip(place, tests, strict=True)
    }


def _rows(counts: dict[Pattern, tuple[int, int]], executor: Executor) -> Table:
    """From each class's images and fits."""
    forms, table = list(counts), {}
    for begin in range(0, len(forms), ROWS_OF_A_BATCH):
        executor.check()  # with many labels, making the rows takes longer than the census
        batch = forms[begin : begin + ROWS_OF_A_BATCH]
        for form, (id, pattern) in zip(batch, named(batch), strict=True):
            images, fits = counts[form]
            table[form] = Row(
                id=id,
                pattern=pattern,
                measure=None,
                support=None,
                upper=None,
                exact=False,
                images=images,
                embeddings=fits * count_automorphisms(form),
                undecided=False,
                name=shape_name(form),
            )
    return table


def _absent(forms: list[Pattern], executor: Executor) -> Table:
    table, measure = _rows(dict.fromkeys(forms, (0, 0)), executor), executor.context.options.measure
    return {
        form: replace(row, measure=measure, support=0.0, upper=0.0, exact=True) if measure else row
        for form, row in table.items()
    }


def _telling(row: Row) -> tuple[float, float, str]:
    """By the smaller tail, and then by the distance from the null's mean.

    One is added to the variance, or a single image that no rewiring has would come first.
    """
    test, images = row.significance, row.images or 0
    if test is None:
        return 0, -images, row.id
    spread = math.hypot(test.count_null_deviation or 0, 1)
    distance = abs(images - (test.count_null_mean or 0)) / spread
    return min(test.count_p_value or 1, test.count_p_below or 1), -distance, row.id


def _options(context: Context) -> MotifOptions:
    assert isinstance(context.options, MotifOptions)
    return context.options
