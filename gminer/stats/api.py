"""Weights and estimates for a table whose rows share objects.

A `table` is the path of a CSV or Parquet file, an Arrow table, a data frame, a dict of columns,
or a list of rows. Keyword arguments are the commands' long options, with underscores.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from gminer.config.model import build
from gminer.config.stats import BAD_RANGE, SCHEMES, EstimateOptions, ExampleOptions, WeightOptions
from gminer.errors import InputError
from gminer.stats import intervals
from gminer.stats.chromatic import chromatic_number
from gminer.stats.hypergraph import Hypergraph, Weighting
from gminer.stats.minvar import Parts
from gminer.stats.results import Estimate, Weights
from gminer.stats.schemes import weigh
from gminer.stats.source import Examples, read_examples
from gminer.stats.values import read_values, refuse_any


def weights(table: Any, objects: Any = None, **options: Any) -> Any:
    """Weigh the rows. Return `Weights`, or for scheme="all" a dict of those that suit the data.

    >>> rows = {"person": ["ann", "ann", "bo"], "movie": ["up", "it", "it"]}
    >>> found = weights(rows, objects=["person", "movie"])
    >>> round(found.effective_sample_size, 6), found.weights.round(6).tolist()
    (2.0, [1.0, 0.0, 1.0])
    """
    settings = build(WeightOptions, {"objects": objects, **options})
    examples = read_examples(table, settings)
    graph = examples.hypergraph(settings)
    results = {
        scheme: Weights(
            **_summary(graph, scheme, weighting),
            notes=examples.text.notes + graph.notes,
            weights=graph.share(weighting.weights),
            examples=examples,
        )
        for scheme, weighting in _weightings(graph, settings).items()
    }
    return results.get(settings.scheme, results)


def estimate(table: Any, objects: Any = None, value: Any = None, **options: Any) -> Any:
    """Estimate the mean of `value`. Return an `Estimate`, or for scheme="all" a dict of them."""
    if options.get("range") is not None:
        try:
            low, high = options["range"]
            options["range"] = float(low), float(high)
        except (TypeError, ValueError):
            raise InputError(BAD_RANGE) from None
    settings = build(EstimateOptions, {"objects": objects, "value": value, **options})
    examples = read_examples(table, settings, settings.value)
    values = _checked_values(examples, settings)
    kept = np.flatnonzero(~np.isnan(values))
    graph = examples.hypergraph(settings, kept)
    results = {
        scheme: Estimate(
            **_summary(graph, scheme, weighting),
            notes=examples.text.notes + graph.notes,
            **_estimate(graph, scheme, weighting, values[kept], settings),
            dropped_rows=len(values) - len(kept),
        )
        for scheme, weighting in _weightings(graph, settings).items()
    }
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
        refuse_any(table, column, np.isnan(values), cure)
    if settings.range:
        low, high = settings.range
        cure = f"is outside --range {low:.15g} {high:.15g}. Correct the value or the range."
        refuse_any(table, column, (values < low) | (values > high), cure)
    return values


def _estimate(
    graph: Hypergraph,
    scheme: str,
    weighting: Weighting,
    values: np.ndarray,
    settings: EstimateOptions,
) -> dict[str, Any]:
    confidence = settings.confidence
    mean, spread = intervals.weighted_moments(values, graph.share(weighting.weights))
    naive_mean, naive_spread = intervals.weighted_moments(values, np.ones(len(values)))

    # MinVar's size bounds a variance and no tail. Even that needs every row to be the same
    # function of k objects, which a row that lacks only some of them is not.
    tail_size = graph.bounded_size(weighting.weights)
    is_ragged = ((graph.lengths > 0) & (graph.lengths < graph.n_parts)).any()
    variance_size = weighting.size if scheme == "minvar" and not is_ragged else tail_size
    variance = intervals.variance_bound(settings.range, settings.variance)

    low = high = inequality = None
    if settings.range:
        least, most = settings.range
        margin, inequality = intervals.guaranteed_margin(
            tail_size, most - least, settings.variance, confidence
        )
        low, high = max(least, mean - margin), min(most, mean + margin)
    approximate = intervals.normal_interval(mean, spread, variance_size, confidence)
    naive = intervals.normal_interval(naive_mean, naive_spread, len(values), confidence)
    return {
        "mean": mean,
        "standard_error_bound": None if variance is None else math.sqrt(variance / variance_size),
        "confidence": confidence,
        "guaranteed": low is not None,
        "low": low,
        "high": high,
        "inequality": inequality,
        "sample_variance": spread,
        "approximate_low": approximate.low,
        "approximate_high": approximate.high,
        "naive_mean": naive_mean,
        "naive_low": naive.low,
        "naive_high": naive.high,
    }
