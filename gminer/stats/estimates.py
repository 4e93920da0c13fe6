"""The means of some rows and their intervals: the plain mean's once, and each scheme's."""

import math
from typing import Any

import numpy as np

from gminer.config.stats import EstimateOptions
from gminer.stats import intervals
from gminer.stats.assumption import check_assumption
from gminer.stats.clusters import Clusters
from gminer.stats.hypergraph import Hypergraph, Weighting


def plain_fields(
    graph: Hypergraph, values: np.ndarray, settings: EstimateOptions
) -> dict[str, Any]:
    """The fields of an `Estimate` that no scheme changes."""
    mean, spread = intervals.weighted_moments(values, np.ones(len(values)))
    naive = intervals.normal_interval(mean, spread, len(values), settings.confidence)
    clusters = Clusters(graph, values)
    check = check_assumption(graph, clusters)
    low = high = None
    if clustered := clusters.mean():
        least, most = settings.range or (-math.inf, math.inf)
        margin = clustered.margin(settings.confidence)
        low, high = max(least, mean - margin), min(most, mean + margin)
    return {
        "confidence": settings.confidence,
        "naive_mean": mean,
        "naive_low": naive.low,
        "naive_high": naive.high,
        "clustered_low": low,
        "clustered_high": high,
        "clustered_standard_error": clustered and clustered.standard_error,
        "clustered_degrees_of_freedom": clustered and clustered.freedom,
        "assumption_p_value": check.p_value,
        "check": check,
    }


def weighted_fields(
    graph: Hypergraph,
    scheme: str,
    weighting: Weighting,
    values: np.ndarray,
    settings: EstimateOptions,
) -> dict[str, Any]:
    """The fields of an `Estimate` that come from one scheme's weights."""
    confidence = settings.confidence
    mean, spread = intervals.weighted_moments(values, graph.share(weighting.weights))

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
    return {
        "mean": mean,
        "standard_error_bound": None if variance is None else math.sqrt(variance / variance_size),
        "low": low,
        "high": high,
        "inequality": inequality,
        "sample_variance": spread,
        "approximate_low": approximate.low,
        "approximate_high": approximate.high,
    }
