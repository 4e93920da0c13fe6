"""The plain mean's interval, the test of the assumption, and groups."""

import json
import pickle
from itertools import combinations

import naive_statistics as naive
import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from statsmodels.regression.linear_model import OLS
from statsmodels.stats.sandwich_covariance import cov_cluster

from gminer import stats
from gminer.cli import main
from gminer.errors import InputError
from gminer.stats import clusters, groups


def rated(network, shared=False, seed=0):
    """Add a value with a part from each object, and one of the row's own."""
    random, frame = np.random.default_rng(seed), pd.DataFrame(network)
    effects = random.normal(size=(len(network), frame.max().max() + 1))
    parts = [effects[0 if shared else at][frame[name]] for at, name in enumerate(network)]
    return frame.assign(y=sum(parts) + random.normal(size=len(frame)))


def crossed(*sizes):
    return dict(zip("abc", np.indices(sizes).reshape(len(sizes), -1), strict=False))


def interval(result):
    return result.clustered_low, result.clustered_high


def statsmodels_interval(frame, objects, *covariates):
    design = np.column_stack([np.ones(len(frame)), *covariates])
    clustering = {"groups": frame[objects].to_numpy().squeeze()}
    fit = OLS(frame.y.to_numpy(), design).fit(cov_type="cluster", cov_kwds=clustering, use_t=True)
    return fit.conf_int()[-1]


def statsmodels_variance(frame, cluster_of, **options):
    fit = OLS(frame.y.to_numpy(), np.ones(len(frame))).fit()
    return cov_cluster(fit, np.asarray(cluster_of), **options).item()


def popular():
    frame = rated(stats.heavy_tailed_rows(3_000, {"person": 400, "movie": 400}, 0.7))
    return frame.assign(y=frame.y + np.log(frame.groupby("movie").y.transform("size")))


def printed(frame, tmp_path, options):
    frame.to_csv(tmp_path / "table.csv", index=False)
    command = ["estimate", str(tmp_path / "table.csv"), "--value", "y", *options.split()]
    return CliRunner().invoke(main, command, catch_exceptions=False).stdout


@pytest.mark.parametrize("sizes", [(3, 40), (30, 20), (12, 9, 2)])
@pytest.mark.parametrize("objects", [["a"], ["a", "b"]])
def test_equal_clusters_give_the_interval_of_statsmodels(sizes, objects):
    frame = rated(crossed(*sizes))
    found = stats.estimate(frame, objects, "y")
    assert interval(found) == pytest.approx(statsmodels_interval(frame, objects), rel=1e-9)


def test_unequal_clusters_give_a_little_more_than_statsmodels():
    frame = rated(stats.heavy_tailed_rows(5_000, {"a": 400, "b": 300}, 0.5))
    ours = np.ptp(interval(stats.estimate(frame, "a,b", "y")))
    assert 1 < ours / np.ptp(statsmodels_interval(frame, ["a", "b"])) < 1.02


def test_three_columns_add_and_subtract_the_variances_of_statsmodels():
    frame = rated(crossed(9, 8, 7))
    variance = sum(
        -((-1) ** size) * statsmodels_variance(frame, frame.groupby(list(names)).ngroup())
        for size in (1, 2, 3)
        for names in combinations("abc", size)
    )
    assert stats.estimate(frame, "a,b,c", "y").clustered_standard_error ** 2 == pytest.approx(
        variance
    )


def test_dyads_add_the_variances_of_statsmodels_for_each_member():
    """Aronow, Samii and Assenova's decomposition, with both directions of each pair."""
    a, b = np.nonzero(1 - np.eye(30))
    frame, rows = rated({"a": a, "b": b}, shared=True), np.arange(len(a))

    def variance(cluster_of):
        return statsmodels_variance(frame, cluster_of, use_correction=False)

    members = sum(variance(np.where((a == v) | (b == v), len(a), rows)) for v in range(30))
    members -= 28 * variance(rows)
    pairs = variance(30 * np.minimum(a, b) + np.maximum(a, b))
    found = stats.estimate(frame, "a,b", "y", shared_objects=True).clustered_standard_error
    assert found**2 == pytest.approx(members / (1 - 2 / 30) - pairs / (1 - 1 / 435))


def test_lists_count_each_pair_of_rows_once_or_err_on_the_wide_side(monkeypatch):
    random = np.random.default_rng(0)
    teams = random.integers(200, size=800)
    lists = [(6 * team + random.permutation(6)[: random.integers(7)]).tolist() for team in teams]
    values = random.normal(size=200)[teams] + random.normal(size=800)
    expected = naive.pairwise_error(list(map(frozenset, lists)), (values - values.mean()) / 800)

    def error():
        return stats.estimate({"who": lists, "y": values}, "who", "y").clustered_standard_error

    assert 1 < error() / expected < 1.01
    monkeypatch.setattr(clusters, "SUBSETS", -1_000_000)
    assert 1.01 < error() / expected < np.sqrt(6)


def test_two_long_lists_that_overlap_are_no_trouble():
    table = {"who": [list(range(80)), list(range(1, 81)), [100], [101]], "y": [1, 2, 4, 8]}
    assert stats.estimate(table, "who", "y").clustered_standard_error > 0


def test_columns_that_add_no_sharing_change_nothing():
    frame = rated(crossed(8, 30))
    frame = frame.assign(
        copy=frame.a, nested=3 * frame.a + frame.b % 3, serial=frame.index, none=""
    )
    expected = interval(stats.estimate(frame, "a", "y"))
    for extra in ("copy", "nested", "serial", "none", "copy,nested,serial"):
        assert interval(stats.estimate(frame, f"a,{extra}", "y")) == pytest.approx(expected), extra
    for alone in ("serial", "none"):
        found = stats.estimate(frame, alone, "y")
        assert found.clustered_standard_error == pytest.approx(frame.y.sem())
        assert (found.clustered_degrees_of_freedom, found.assumption_p_value) == pytest.approx(
            (239, 1)
        )


def test_a_negative_two_way_variance_gives_way_to_that_of_independent_rows():
    frame = pd.DataFrame(crossed(6, 6)).eval("y = (a + b) % 2")
    found = stats.estimate(frame, "a,b", "y")
    assert found.clustered_standard_error == pytest.approx(frame.y.sem())


def test_a_giant_hub_counts_as_one_observation():
    values = np.random.default_rng(0).normal(size=21)
    hub = [0] * 5_000 + list(range(1, 21))
    found = stats.estimate({"a": hub, "y": values[hub]}, "a", "y")
    assert found.clustered_degrees_of_freedom == 1
    assert found.clustered_standard_error > abs(values[0] - values[1:].mean()) / 2


def test_one_cluster_gives_no_interval_and_equal_values_no_rejection(tmp_path):
    frame = popular().assign(cinema="odeon")
    assert interval(stats.estimate(frame, "person,cinema", "y")) == (None, None)
    assert "one object is in every row" in printed(frame, tmp_path, "--objects person,cinema")
    found = stats.estimate(frame.assign(y=0.1), "person,movie", "y", range=(0, 1))
    assert (*interval(found), found.assumption_p_value, found.guaranteed) == (0.1, 0.1, 1, True)


@pytest.mark.parametrize("scale", [1e-90, 1e90])
def test_the_unit_of_the_values_changes_no_p_value(scale):
    frame = rated(stats.heavy_tailed_rows(500, {"a": 200, "b": 200}))
    one, other = (stats.estimate(frame.assign(y=frame.y * s), "a,b", "y") for s in (1, scale))
    assert one.assumption_p_value == pytest.approx(other.assumption_p_value)


def test_a_rejected_assumption_withdraws_the_guarantee(tmp_path):
    options = "--objects person,movie --range -20 20 --scheme all"
    for line in printed(popular(), tmp_path, f"{options} --json").splitlines():
        record = json.loads(line)
        assert record["assumption_p_value"] < 1e-4 and record["guaranteed"] is False
    text = printed(popular().assign(g=np.arange(3_000) % 2), tmp_path, f"{options} --by g")
    assert text.startswith("plain mean") and "guaranteed" not in text
    assert "higher where an object of 'movie' has more rows" in text
    assert "lower where" in printed(popular().eval("y = -y"), tmp_path, options)


def test_a_column_of_few_objects_hides_no_trend_in_another():
    frame = popular().assign(cinema=np.arange(3_000) % 5)
    found = stats.estimate(frame, "person,movie,cinema", "y", scheme="eqw")
    assert found.assumption_p_value < 0.05 and found.check.population == "movie"


def test_a_rare_value_is_not_taken_for_a_trend():
    network, random = stats.heavy_tailed_rows(400, {"a": 300}), np.random.default_rng(0)
    found = [
        stats.estimate({**network, "y": 1.0 * (random.random(400) < 0.01)}, "a", "y", scheme="eqw")
        for _ in range(200)
    ]
    assert np.mean([each.assumption_p_value < 0.05 for each in found]) <= 0.06


def test_each_group_is_estimated_as_its_own_table(tmp_path):
    frame = rated(stats.heavy_tailed_rows(600, {"a": 100, "b": 100}, 0.3))
    frame["g"] = np.array(["10", "9", ""])[frame.a % 3]
    found = stats.estimate(frame, "a,b", "y", by="g", range=(-20, 20))
    assert list(found.groups) == ["", "9", "10"] and found.guaranteed
    for name, group in found.groups.items():
        alone = stats.estimate(frame[frame.g == name], "a,b", "y", range=(-20, 20))
        assert group.to_dict() == alone.to_dict()
    means = frame.groupby("g").y.mean()
    assert len(found.differences) == 3
    for each in found.differences:
        assert each.difference == pytest.approx(means[each.group] - means[each.other])
    options = "--objects a,b --by g --range -20 20"
    record = json.loads(printed(frame, tmp_path, f"{options} --json"))
    assert record == pickle.loads(pickle.dumps(found)).to_dict()
    assert "(empty) − 9" in printed(frame, tmp_path, options)


@pytest.mark.parametrize("grouping", ["a % 2", "b % 2", "(a + b) % 2", "c"])
def test_a_difference_is_a_slope_of_statsmodels(grouping):
    """Groups of people, of movies, of neither, and pairs of rows whose objects cancel out."""
    frame = rated(crossed(120, 100, 2) if grouping == "c" else crossed(120, 100))
    frame = frame.eval(f"g = {grouping}").sample(frac=1, random_state=0)
    objects = ["a"] if grouping in ("c", "(a + b) % 2") else ["a", "b"]
    (found,) = stats.estimate(frame, objects, "y", by="g", scheme="eqw").differences
    low, high = statsmodels_interval(frame, objects, frame.g == 0)
    assert found.difference == pytest.approx((low + high) / 2)
    assert np.ptp(interval(found)) == pytest.approx(high - low, rel=0.025)
    assert (found.p_value < 0.05) == (found.clustered_low * found.clustered_high > 0)


def test_groups_without_values_or_with_one_object(tmp_path):
    table = {"a": list("pqrstuu"), "g": list("xxxyzww"), "y": [1, 2, 4, None, 3, 5, 6]}
    found = stats.estimate(table, "a", "y", by="g", drop_missing=True)
    assert list(found.groups) == ["w", "x", "z"] and "'y'" in found.notes[-1]
    assert {interval(each) for each in found.differences} == {(None, None)}
    text = printed(pd.DataFrame(table), tmp_path, "--objects a --by g --drop-missing")
    assert "A group has no clustered interval" in text


def test_two_constant_groups_get_no_p_value():
    table = {"a": range(4), "g": list("xxyy"), "y": [0.3, 0.3, 0.1, 0.1]}
    (found,) = stats.estimate(table, "a", "y", by="g").differences
    assert (found.difference, found.p_value) == (pytest.approx(0.2), None)


def test_many_groups_are_compared_with_the_largest_and_too_many_are_refused(monkeypatch):
    table = {"a": range(30), "g": [*range(8), *range(8), *[5] * 14], "y": range(30)}
    found = stats.estimate(table, "a", "y", by="g")
    assert [(each.group, each.other) for each in found.differences] == [(g, "5") for g in "0123467"]
    monkeypatch.setattr(groups, "MAX_GROUPS", 7)
    with pytest.raises(InputError, match="'g' has 8 different values"):
        stats.estimate(table, "a", "y", by="g")
    with pytest.raises(InputError, match="no column 'h' for --by"):
        stats.estimate(table, "a", "y", by="h")
