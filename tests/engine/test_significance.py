import json
import shutil
from itertools import combinations
from pathlib import Path

import brute
import numpy as np
import pytest
from inputs import as_graph, plain
from scipy import stats

import gminer
from gminer.mining.comparison import NullTest
from gminer.mining.nulls.models import MODELS
from gminer.report.digits import support_text
from gminer.results import Row

RELEASED = Path(__file__).parents[1] / "released" / "format-1"


def for_brute_force(graph):
    labels = [graph.vertex_labels[code] for code in graph.vertex_codes]
    pairs = zip(graph.sources.tolist(), graph.targets.tolist(), strict=True)
    return labels, {(a, b, None) for a, b in pairs}, False


@pytest.mark.parametrize("choice", [{"minsup": 2}, {"minsup": 2, "maximal": True}, {"top": 4}])
def test_the_figures_follow_their_definitions(choice):
    graph, n = as_graph(brute.random_graph(2, 14, 30, 3)), 12
    result = gminer.mine(graph, min_vertices=3, max_vertices=3, significance=n, seed=3, **choice)
    draw = MODELS["kinds"](graph, 3)
    nulls = [brute.subgraphs_by_form(for_brute_force(draw(number)), 3) for number in range(n)]
    supports = [{f: brute.nu_star(null[f]) for f in null if len(f[0]) == 3} for null in nulls]
    forms = [brute.form_of_row(row.to_dict(), False) for row in result]
    rows = [row.to_dict() for row in result]
    cuts = [
        min(result.threshold, sorted(found.values())[-choice.get("top", 1)]) for found in supports
    ]
    cuts = cuts if "top" in choice else [2] * n
    times_chosen = [
        sum(found.get(rival, 0) > cut - 1e-6 for found, cut in zip(supports, cuts, strict=True))
        for rival in set().union(*supports) - set(forms)
    ]
    assert any(times_chosen)
    for prefix, field, values in (
        ("", "support", [[found.get(form, 0) for found in supports] for form in forms]),
        ("count_", "images", [[len(null.get(form, [])) for null in nulls] for form in forms]),
    ):
        for row, null in zip(rows, np.array(values), strict=True):
            seen, spread = row[field], null.std(ddof=1)
            z = pytest.approx((seen - null.mean()) / spread) if spread > 1e-7 else None
            assert row[prefix + "null_mean"] == pytest.approx(null.mean())
            assert row[prefix + "z_score"] == z
            assert row[prefix + "p_value"] == (1 + np.sum(null > seen - 1e-7)) / (n + 1)
            assert row[prefix + "p_below"] == (1 + np.sum(null < seen + 1e-7)) / (n + 1)
            assert not prefix or row["count_null_deviation"] == pytest.approx(spread)
        p_values = np.array([row[prefix + "p_value"] for row in rows])
        rates = [
            (len(rows) * p + sum(min(p, times / (n + 1)) for times in times_chosen))
            / np.sum(p_values <= p)
            for p in p_values
        ]
        q_values = [min(1, np.array(rates)[p_values >= p].min()) for p in p_values]
        assert [row[prefix + "q_value"] for row in rows] == pytest.approx(q_values)


def test_patterns_that_the_user_names_have_no_rivals():
    graph = as_graph(brute.random_graph(2, 10, 22))
    mined = gminer.mine(graph, minsup=1, max_vertices=4, significance=12)
    asked = [row.significance for row in gminer.iter_support(graph, mined, significance=12)]
    q_values = stats.false_discovery_control([test.p_value for test in asked])
    assert [test.q_value for test in asked] == pytest.approx(q_values)
    for test, row in zip(asked, mined, strict=True):
        same = {"q_value": 0, "count_q_value": 0}
        assert test._replace(**same) == pytest.approx(row.significance._replace(**same))


@pytest.mark.parametrize("induced", [False, True])
def test_the_count_test_does_not_depend_on_tau(induced):
    graph = as_graph(brute.random_graph(2, 14, 40, 2))
    options = {"significance": 5, "induced": induced, "measure": "mni"}

    def figures(tau):
        mined = gminer.mine(graph, minsup=2, max_vertices=3, tau=tau, **options)
        rows = [*mined, gminer.support(graph, "a:x -- b -- c", tau=tau, **options)]
        return {row.id: (row.images, row.count_null_mean, row.count_q_value) for row in rows}

    assert figures(2) == figures(10_000)
    assert None not in sum(figures(2).values(), ())


def test_wildcards_are_counted_as_images_in_the_rewirings():
    graph, pattern = as_graph(brute.random_graph(2, 8, 14, 2)), "a:x -- b -- c"
    draw, wanted = (
        MODELS["degrees"](graph, 0),
        (["x", None, None], {(0, 1, None), (1, 2, None)}, False),
    )
    counts = [len(brute.images(for_brute_force(draw(number)), wanted)) for number in range(4)]
    row = gminer.support(graph, pattern, significance=4, null="degrees")
    assert row.count_null_mean == pytest.approx(np.mean(counts))


def test_bounds_that_overlap_are_a_tie():
    comparison = NullTest(np.array([99.0]), np.array([100.0]))
    for lower in 99.5, 99.6, 99.7:
        comparison.add(np.array([lower]), np.array([100.5]))
    figures = comparison.figures()
    assert (figures["p_value"], figures["p_below"], figures["z_score"]) == (1, 1, 0)


def noise(kind, seed):
    """A graph whose only structure is of its kind, and a pattern that this structure favours."""
    random = np.random.default_rng(seed)
    pairs = [pair for pair in combinations(range(24), 2) if random.random() < 0.3]
    labels, cycle = [None] * 24, "a -- b -- c -- a"
    if kind == "bipartite":
        return plain((a, b) for a, b in pairs if (a + b) % 2), "a -- b -- c -- d -- a"
    if kind == "reciprocal":
        ways = [
            [[(a, b)], [(b, a)], [(a, b), (b, a)]][min(random.integers(5), 2)] for a, b in pairs
        ]
        arcs = {(*arc, None) for way in ways for arc in way}
        return as_graph((labels, arcs, True)), "a -> b -> c -> a, b -> a"
    if kind == "assortative":
        edges = {(a, b, None) for a, b in pairs if a % 2 == b % 2 or random.random() < 0.1}
        return as_graph((["x", "y"] * 12, edges, False)), "a:x -- b:x -- c:x -- a"
    return as_graph((labels, {(a, b, "pq"[random.integers(2)]) for a, b in pairs}, False)), cycle


@pytest.mark.parametrize("kind", ["bipartite", "reciprocal", "assortative", "edge-labelled"])
def test_p_values_are_not_too_small_in_noise(kind):
    tests = [
        gminer.support(*noise(kind, seed), measure="mni", significance=9, seed=seed).significance
        for seed in range(30)
    ]
    for field in "p_value", "p_below", "count_p_value", "count_p_below":
        p_values = np.array([getattr(test, field) for test in tests])
        for level in 0.1, 0.5:
            assert stats.binomtest(np.sum(p_values <= level), 30, level, "greater").pvalue > 0.001
    assert abs(np.mean([test.count_z_score or 0 for test in tests])) < 0.7
    assert len({test.count_p_value for test in tests}) > 5


def test_planted_triangles_are_significant():
    triangles = [(3 * i + a, 3 * i + b) for i in range(20) for a, b in combinations(range(3), 2)]
    [row] = gminer.mine(plain(triangles), minsup=2, max_edges=3, shape="cyclic", significance=49)
    assert row.to_dict()["p_value"] == 1 / 50
    assert row.significance.z_score > 10


def test_the_motifs_of_e_coli(shared):
    path = shared / "data" / "ecoli-alon" / "coliInterFullVec.txt"
    graph = gminer.read_graph(path, directed=True, source=2, target=1)
    patterns = ["a -> b -> c, a -> c", "a -> b -> c, a -> c, a -> d, b -> d"]
    loop, twin = gminer.iter_support(graph, patterns, induced=True, significance=400)
    assert (loop.images, loop.support) == (40, 7)
    assert loop.significance.null_mean == pytest.approx(3.6, abs=0.3)
    assert loop.significance.z_score == pytest.approx(2.7, abs=0.4)
    assert loop.significance.count_null_mean == pytest.approx(7.7, abs=0.6)
    assert loop.significance.count_z_score == pytest.approx(10, abs=1.5)
    assert twin.significance.count_z_score > 10  # though many rewirings have no image of it


def test_the_feed_forward_loop_of_c_elegans(shared):
    path, pattern = shared / "data" / "celegans" / "celegans.txt", "a -> b -> c, a -> c"
    row = gminer.support(
        path, pattern, directed=True, induced=True, measure="mni", significance=100
    )
    assert row.images == 1972
    assert row.significance.count_null_mean == pytest.approx(1406, abs=20)
    assert row.significance.count_z_score == pytest.approx(12.3, abs=3)


def test_unbalanced_triangles_of_trust_are_rare(shared):
    row = gminer.support(
        shared / "data" / "bitcoin-otc" / "signs.csv",
        {"edges": [["a", "b", "pos"], ["b", "c", "pos"], ["a", "c", "neg"]]},
        edge_label="sign",
        measure="mni",
        null="edge-labels",
        significance=19,
    )
    assert row.significance.count_z_score < -8
    assert (row.significance.count_p_below, row.significance.count_p_value) == (1 / 20, 1)


def test_the_table_names_the_model_and_keeps_the_tests_apart(run):
    Path("run.yaml").write_text("null: degrees\nsignificance: 3\nminsup: 1\nmax_vertices: 2\n")
    for command in "mine graph.edgelist --config run.yaml --out found", "show found":
        out = run(command)[1]
        assert "Against --null degrees" in out
        head = next(line for line in out.splitlines() if "null mean" in line)
        blocks = [block.split()[:3] for block in head.split("|")]
        assert blocks == [["ν*", "null", "mean"], ["images", "null", "mean"], ["id", "pattern"]]
    for command in "mine graph.edgelist --minsup 1 --significance 3 --out default", "show default":
        assert "Against --null kinds" in run(command)[1]
    out = run("support pattern.json --significance 3")[1]
    assert "Against --null kinds" in out
    assert "(24 embeddings)\n         null mean 4 ± 0, p 1, p below 1, q 1\n" in out


def test_a_folder_of_the_first_release_was_tested_under_degrees(run):
    folder = Path(shutil.copytree(RELEASED / "found", "found"))
    assert "Against --null degrees" in run("show found")[1]
    assert "--null degrees" in gminer.read_result(folder).report().read_text()
    again = f"mine {RELEASED}/graph.edgelist --minsup 2 --max-vertices 4 --significance 19"
    status, _, err = run(f"{again} --out found")
    assert (status, "results for --null degrees, not --null kinds" in err) == (2, True)
    assert run(f"{again} --out found --null degrees")[0] == 0
    assert json.loads((folder / "run.json").read_text())["options"]["null"] == "degrees"


@pytest.mark.parametrize(
    ("lower", "upper", "exact", "text"),
    [
        (3268.9993, 3269.0, True, "3,269"),
        (4 / 3, 4 / 3, True, "1.333"),
        (1234.5674, 1234.5681, True, "1,234.57"),
        (2_000_000.25, 2_000_001.75, True, "2,000,000.2 to 2,000,001.8"),
        (1899.9996, 1910.0004, False, "1,899.9 to 1,910.1"),
        (4.35, 4.4, False, "4.35 to 4.4"),
        (499.99999, None, False, "at least 499.9"),
    ],
)
def test_no_digit_is_printed_that_the_bounds_do_not_prove(lower, upper, exact, text):
    assert support_text(Row("p", None, "nu", lower, upper, exact, None, None, False)) == text
