import naive_statistics as naive
import numpy as np
import pytest

from gminer import stats
from gminer.stats import even

NETWORKS = {
    "dense": (3_000, {"a": 60, "b": 150}, 0.7),
    "heavy-tailed": (2_000, {"a": 900, "b": 600, "c": 600}, 1.0),
    "even": (600, {"a": 180, "b": 180, "c": 180}, 0.0),
}


def renamed(table, seed):
    random = np.random.default_rng(seed)
    return {name: random.permutation(ids.max() + 1)[ids] for name, ids in table.items()}


def weigh(table, **options):
    result = stats.weights(table, list(table), **options)
    assert max(np.bincount(ids, result.weights).max() for ids in table.values()) <= 1 + 1e-9
    assert result.weights.min() >= 0
    assert result.weights.sum() == pytest.approx(result.effective_sample_size)
    return result


@pytest.mark.parametrize("shared", [False, True])
def test_fmn_is_the_optimum_of_least_squares(shared):
    for seed in range(40):
        rows = naive.random_rows(seed, empty=0.2 * (seed % 2), most=25)
        found = stats.weights(rows, naive.columns(rows), shared_objects=shared)
        expected = naive.most_even_weights(naive.object_sets(rows, shared))
        assert found.weights == pytest.approx(expected, abs=1e-5), seed


@pytest.mark.parametrize("gap", [None, 0.001, 0.05])
@pytest.mark.parametrize("network", NETWORKS)
def test_renaming_the_objects_moves_no_mean(network, gap):
    table = stats.heavy_tailed_rows(*NETWORKS[network])
    first, second = (weigh(renamed(table, seed), gap=gap) for seed in (1, 2))
    size = first.effective_sample_size
    assert first.exact if gap is None else first.upper <= size * (1 + gap)
    # Whatever the values from 0 to 1, the means differ by at most half of this.
    moved = abs(first.weights / size - second.weights / second.effective_sample_size).sum()
    assert moved / 2 < 0.01 * np.sqrt(np.log(40) / (2 * size))


def test_estimate_uses_the_weights_that_weights_gives():
    table = stats.heavy_tailed_rows(*NETWORKS["dense"])
    values = np.random.default_rng(0).random(3_000)
    found = stats.estimate({**table, "y": values}, "a,b", "y")
    assert found.mean == pytest.approx(np.average(values, weights=weigh(table)), rel=1e-12)


def test_a_small_budget_still_gives_exact_and_even_weights(monkeypatch):
    table = stats.heavy_tailed_rows(*NETWORKS["heavy-tailed"])
    best = weigh(table).weights
    monkeypatch.setattr(even._Path, "follow", lambda path, goal, budget: path.weights)
    found = weigh(table)
    assert found.exact
    assert (found.weights**2).sum() == pytest.approx((best**2).sum(), rel=even.UNEVENNESS)


def test_the_gap_is_kept_when_the_work_runs_out(monkeypatch):
    monkeypatch.setattr(even, "MAX_STEPS", 1)
    found = weigh(stats.heavy_tailed_rows(*NETWORKS["even"]), gap=1e-4)
    assert found.upper <= found.effective_sample_size * (1 + 1e-4 + 1e-12)
