"""Weights and estimates for a table whose rows share objects.

A `table` is the path of a CSV or Parquet file, an Arrow table, a data frame, a dict of columns,
or a list of rows. Keyword arguments are the commands' long options, with underscores.
"""

import math
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np
from numpy.typing import ArrayLike

from gminer.config.keywords import keywords
from gminer.config.model import build
from gminer.config.stats import SCHEMES, EstimateOptions, ExampleOptions, WeightOptions, as_range
from gminer.errors import InputError
from gminer.stats import groups
from gminer.stats.chromatic import chromatic_number
from gminer.stats.estimates import plain_fields, weighted_fields
from gminer.stats.hypergraph import Hypergraph, Weighting
from gminer.stats.minvar import Parts
from gminer.stats.results import Estimate, Weights
from gminer.stats.schemes import weigh
from gminer.stats.source import Examples, read_examples
from gminer.stats.values import read_values
from gminer.text import listed

if TYPE_CHECKING:
    from gminer.config.typed import EstimateKeywords, WeightKeywords


@keywords(WeightOptions)
def weights(table: Any, objects: Any = None, **options: "Unpack[WeightKeywords]") -> Any:
    """Weigh the rows. Return `Weights`, or for scheme="all" a dict of those that suit the data.

    >>> rows = {"person": ["ann", "ann", "bo"], "movie": ["up", "it", "it"]}
    >>> found = weights(rows, objects=["person", "movie"])
    >>> round(found.effective_sample_size, 6), found.weights.round(6).tolist()
    (2.0, [1.0, 0.0, 1.0])
    """
    settings = build(WeightOptions, {"objects": objects, **options})
    examples = read_examples(table, settings)
    graph, input_table = examples.hypergraph(settings), examples.to_arrow()
    results = {
        scheme: Weights(
            **_summary(graph, scheme, weighting),
            notes=examples.text.notes + graph.notes,
            weights=graph.share(weighting.weights),
            input_table=input_table,
        )
        for scheme, weighting in _weightings(graph, settings).items()
    }
    return results.get(settings.scheme, results)


@keywords(EstimateOptions)
def estimate(
    table: Any, objects: Any = None, value: Any = None, **options: "Unpack[EstimateKeywords]"
) -> Any:
    """Estimate the mean of `value`. Return an `Estimate`, or for scheme="all" a dict of them."""
    if options.get("range") is not None:
        options["range"] = as_range(options["range"])
    settings = build(EstimateOptions, {"objects": objects, "value": value, **options})
    examples = read_examples(table, settings, settings.value)
    values = _checked_values(examples, settings)
    members = {} if settings.by is None else groups.split(examples.text, settings.by)
    results = _estimates(examples, values, np.arange(len(values)), settings)
    if members:
        results = _with_groups(results, examples, values, members, settings)
    return results.get(settings.scheme, results)


def worst_case_variance(
    weights: ArrayLike, table: Any, objects: Any = None, **options: Any
) -> float:
    """The largest variance that a mean with these row weights can have, in units of σ².

    This is t of program 4.9, so the data must be k-partite.
    """
    graph = _hypergraph(table, objects, options)
    given = np.asarray(weights, dtype=float)
    if given.shape != (graph.n_rows,) or (given < 0).any() or not 0 < given.sum() < math.inf:
        raise InputError(
            f"Give one weight for each of the {graph.n_rows:,} rows: none negative, and not all 0."
        )
    return Parts(graph.tuples(graph.edge_of)).worst_variance(given)


def fractional_chromatic_number(table: Any, objects: Any = None, **options: Any) -> float:
    """χ* of a small table, for `bounds.janson`."""
    return chromatic_number(_hypergraph(table, objects, options))


def _hypergraph(table: Any, objects: Any, options: dict[str, Any]) -> Hypergraph:
    settings = build(ExampleOptions, {"objects": objects, **options})
    return read_examples(table, settings).hypergraph(settings)


def _weightings(graph: Hypergraph, settings: WeightOptions) -> dict[str, Weighting]:
    suitable = [scheme for scheme in SCHEMES if scheme != "minvar" or not graph.not_partite]
    schemes = suitable if settings.scheme == "all" else [settings.scheme]
    return {scheme: weigh(graph, scheme, settings.gap) for scheme in schemes}


def _summary(graph: Hypergraph, scheme: str, weighting: Weighting) -> dict[str, Any]:
    return {
        "scheme": scheme,
        "effective_sample_size": float(weighting.size),
        "upper": float(weighting.upper),
        "exact": bool(weighting.upper - weighting.size <= 1e-6 * weighting.upper),
        "interval_sample_size": graph.bounded_size(weighting.weights),
        "rows": graph.n_rows,
        "objects": graph.edges.n_resources,
        "max_degree": graph.max_degree,
    }


def _checked_values(examples: Examples, settings: EstimateOptions) -> np.ndarray:
    table = examples.text
    column = table.find(str(settings.value), "--value")
    values = read_values(examples, column, settings.decimal)
    if np.isnan(values).all():
        raise InputError(
            f"{table.origin}: {table.title(column)!r} holds no number. Name another --value."
        )
    if not settings.drop_missing:
        cure = "is a missing value. Fill it in, or leave such rows out with --drop-missing."
        table.refuse(column, np.isnan(values), cure)
    if settings.range:
        low, high = settings.range
        cure = f"is outside --range {low:.15g} {high:.15g}. Correct the value or the range."
        table.refuse(column, (values < low) | (values > high), cure)
    return values


def _estimates(
    examples: Examples, values: np.ndarray, rows: np.ndarray, settings: EstimateOptions
) -> dict[str, Estimate]:
    """Each scheme's estimate from those of `rows` that have a value."""
    kept = rows[~np.isnan(values[rows])]
    graph = examples.hypergraph(settings, kept)
    plain = plain_fields(graph, values[kept], settings)
    return {
        scheme: Estimate(
            **_summary(graph, scheme, weighting),
            **weighted_fields(graph, scheme, weighting, values[kept], settings),
            **plain,
            guaranteed=bool(settings.range) and not plain["check"].rejects,
            notes=examples.text.notes + graph.notes,
            dropped_rows=len(rows) - len(kept),
        )
        for scheme, weighting in _weightings(graph, settings).items()
    }


def _with_groups(
    results: dict[str, Estimate],
    examples: Examples,
    values: np.ndarray,
    members: dict[str, np.ndarray],
    settings: EstimateOptions,
) -> dict[str, Estimate]:
    kept = {name: rows[~np.isnan(values[rows])] for name, rows in members.items()}
    empty = [repr(name) for name, rows in kept.items() if not len(rows)]
    notes = (f"Left out the groups without any value: {listed(empty)}.",) if empty else ()
    kept = {name: rows for name, rows in kept.items() if len(rows)}
    by_group = {name: _estimates(examples, values, members[name], settings) for name in kept}
    differences = groups.differences(examples, values, kept, settings)

    def of_group(name: str, whole: Estimate) -> Estimate:
        # A small group's own test may miss what the whole table shows.
        found = by_group[name][whole.scheme]
        return replace(found, guaranteed=found.guaranteed and whole.guaranteed)

    return {
        scheme: replace(
            whole,
            notes=whole.notes + notes,
            groups={name: of_group(name, whole) for name in kept},
            differences=differences,
        )
        for scheme, whole in results.items()
    }
