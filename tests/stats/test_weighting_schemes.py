import naive_statistics as naive
import networkx as nx
import numpy as np
import pytest
from scipy.optimize import LinearConstraint, milp

from gminer import stats
from gminer.errors import InputError
from gminer.stats import independent, minvar


def weigh(rows, scheme="all", **options):
    return stats.weights(rows, naive.columns(rows), scheme=scheme, **options)


def sizes(results):
    return {scheme: result.effective_sample_size for scheme, result in results.items()}


def test_example_4_21():
    expected = {"fmn": 2, "minvar": 8 / 3, "ind": 2, "eqw": 5 / 3}
    assert sizes(weigh(naive.FIVE_RATINGS)) == pytest.approx(expected, rel=1e-9)


def test_table_5_1():
    expected = {"fmn": 3, "minvar": 3, "ind": 1, "eqw": 3}
    assert sizes(weigh(naive.PLANE)) == pytest.approx(expected, rel=1e-9)
    assert stats.fractional_chromatic_number(naive.PLANE, "1,2,3,4") == pytest.approx(9)


@pytest.mark.parametrize("shared", [False, True])
def test_every_scheme_matches_brute_force(shared):
    for seed in range(60):
        rows = naive.random_rows(seed, empty=0.2 * (seed % 2))
        sets = naive.object_sets(rows, shared)
        matrix = naive.incidence(sets)
        results = weigh(rows, shared_objects=shared)
        expected = {
            "fmn": naive.fractional_matching_number(sets),
            "ind": max(map(len, naive.matchings(sets))),
            "eqw": len(rows) / matrix.sum(axis=1).max(),
        }
        if not shared:
            expected["minvar"] = 1 / naive.least_worst_variance(rows)
        for scheme, size in expected.items():
            result = results[scheme]
            peak = (matrix @ result.weights).max()
            assert result.exact and result.weights.min() >= 0, (seed, scheme)
            assert result.effective_sample_size == pytest.approx(size, rel=1e-6), (seed, scheme)
            assert result.weights.sum() == pytest.approx(size, rel=1e-6)
            assert result.interval_sample_size == pytest.approx(size / peak, rel=1e-6)
            assert scheme == "minvar" or peak <= 1 + 1e-9
            assert len(set(zip(sets, result.weights, strict=True))) == len(set(sets))


def test_the_order_of_rows_and_columns_changes_no_weight():
    table = stats.heavy_tailed_rows(150, {"a": 60, "b": 60, "c": 60}, exponent=0.5)
    order = np.random.default_rng(1).permutation(150)
    shuffled = {name: table[name][order] for name in "cab"}
    before = stats.weights(table, "a,b,c", scheme="all")
    after = stats.weights(shuffled, "b,c,a", scheme="all")
    for scheme in before:
        assert np.array_equal(before[scheme].weights[order], after[scheme].weights), scheme


def test_worst_case_variance_is_the_worst_over_all_variance_components():
    for seed in range(40):
        rows = naive.random_rows(seed, empty=0.1)
        weights = np.random.default_rng(seed).random(len(rows))
        found = stats.worst_case_variance(weights, rows, naive.columns(rows))
        assert found == pytest.approx(naive.worst_variance(weights, rows))


@pytest.mark.parametrize("weights", [[1, 1], [0] * 5, [1, 1, 1, 1, -1], [1, 1, 1, 1, np.nan]])
def test_unusable_weights_are_refused(weights):
    with pytest.raises(InputError, match="one weight for each of the 5 rows"):
        stats.worst_case_variance(weights, naive.FIVE_RATINGS, "1,2,3")


def test_fmn_spreads_its_weight_where_that_costs_nothing():
    result = weigh([(person, person % 4) for person in range(100)], "fmn")
    assert result.weights == pytest.approx(np.full(100, 0.04))


def test_fmn_gives_simple_fractions_exactly():
    cycle_and_path = [(i, (i + 1) % 5) for i in range(5)] + [(5, 6), (6, 7), (7, 8)]
    result = weigh(cycle_and_path, "fmn", shared_objects=True)
    assert result.effective_sample_size == 4.5
    assert result.weights.tolist() == [0.5] * 5 + [1, 0, 1]


def test_wide_rows_that_differ_in_their_first_object_stay_apart():
    """With 64 objects, a sort key that overflowed would lose all but a row's last eleven."""
    table = {f"c{at:02}": ["same", "same"] for at in range(1, 63)} | {"c00": ["a", "b"]}
    assert sorted(stats.weights(table, list(table), scheme="ind").weights) == [0, 1]


def test_minvar_needs_each_object_in_one_column():
    apart = weigh([("ann", "up"), ("bo", "up")], "minvar", shared_objects=True)
    assert apart.effective_sample_size == pytest.approx(1)
    with pytest.raises(InputError, match="'bo' is in both"):
        weigh([("ann", "bo"), ("bo", "cy")], "minvar", shared_objects=True)
    with pytest.raises(InputError, match="several objects"):
        weigh([("ann;bo", "chess")], "minvar", list_separator=";")


def test_minvar_at_its_limit_brackets_the_optimum(monkeypatch):
    table = stats.heavy_tailed_rows(300, {"a": 100, "b": 100, "c": 100}, exponent=0)
    best = stats.weights(table, "a,b,c", scheme="minvar").effective_sample_size
    monkeypatch.setattr(minvar, "MAX_STEPS", 200_000)
    cut = stats.weights(table, "a,b,c", scheme="minvar")
    assert not cut.exact
    assert cut.effective_sample_size < best < cut.upper
    assert stats.worst_case_variance(
        cut, table, "a,b,c"
    ) * cut.effective_sample_size == pytest.approx(1)


@pytest.mark.parametrize("seed", range(4))
def test_ind_is_optimal_or_says_how_far_it_may_be(seed, monkeypatch):
    rows = np.random.default_rng(seed).integers(15, size=(45, 4)).tolist()
    matrix = naive.incidence(naive.object_sets(rows))
    best = -round(milp(-np.ones(45), constraints=LinearConstraint(matrix, ub=1), integrality=1).fun)
    searched = weigh(rows, "ind")
    assert (searched.effective_sample_size, searched.upper) == (best, best)
    monkeypatch.setattr(independent, "MAX_COMPONENT", 0)
    rounded = weigh(rows, "ind")
    assert rounded.effective_sample_size <= best <= rounded.upper
    assert rounded.exact == (rounded.effective_sample_size == rounded.upper)
    assert (matrix @ rounded.weights).max() == 1


def test_ind_is_exact_for_large_tables_of_two_columns():
    rows = np.random.default_rng(0).integers(700, size=(2500, 2)).tolist()
    graph = nx.Graph((a, -1 - b) for a, b in rows)
    best = len(nx.bipartite.maximum_matching(graph, [v for v in graph if v >= 0])) // 2
    result = weigh(rows, "ind")
    assert (result.effective_sample_size, result.exact) == (best, True)


def test_the_fractional_chromatic_number_matches_brute_force():
    cycle = [(i, (i + 1) % 5) for i in range(5)]  # Example 5.5
    assert stats.fractional_chromatic_number(cycle, "1,2", shared_objects=True) == pytest.approx(
        2.5
    )
    for seed in range(40):
        rows, shared = naive.random_rows(seed, empty=0.2, most=8), bool(seed % 2)
        found = stats.fractional_chromatic_number(rows, naive.columns(rows), shared_objects=shared)
        assert found == pytest.approx(naive.chromatic_number(naive.object_sets(rows, shared)))


@pytest.mark.parametrize("length", [60, 600])
def test_the_chromatic_number_of_a_large_table_is_refused(length):
    path = [(i, i + 1) for i in range(length)]
    with pytest.raises(InputError, match="only computed up to"):
        stats.fractional_chromatic_number(path, "1,2", shared_objects=True)


def test_weights_go_straight_into_scikit_learn():
    from sklearn.dummy import DummyRegressor

    ratings = np.array([1.0, 9, 4, 2, 7])
    result = weigh(naive.FIVE_RATINGS, "minvar")
    model = DummyRegressor().fit(np.zeros((5, 1)), ratings, sample_weight=result)
    assert model.predict([[0]]) == pytest.approx(result.weights @ ratings / (8 / 3))
