"""Which features tell classes apart: the figures, the test's level, and how classes are given."""

import json
import random
from itertools import combinations

import brute
import igraph
import numpy as np
import pandas as pd
import pytest
from inputs import as_graph
from scipy import stats

import gminer
from benchmarks import classes as simulation
from gminer.cli import exit_status
from gminer.mining.classes import _Apart
from gminer.stats.fisher import Fisher

TRIANGLE = "a -- b -- c -- a"


def test_fisher_is_scipys():
    rng = random.Random(1)
    for _ in range(100):
        sizes = [rng.randint(1, 40), rng.randint(1, 40)]
        having = [rng.randint(0, size) for size in sizes]
        expected = stats.fisher_exact([having, np.subtract(sizes, having)]).pvalue
        assert np.exp(Fisher(80).log_p(having, sizes)) == pytest.approx(expected)


@pytest.mark.parametrize("n_classes", [2, 3])
def test_graphs_get_shares_lifts_and_exact_tests(n_classes):
    random.seed(2)
    classes = np.arange(60) % n_classes
    graphs = [igraph.Graph.Erdos_Renyi(7, m=4 + 2 * int(one)) for one in classes]
    patterns = [TRIANGLE, "a -- b -- c -- d -- a", "a -- b, a -- c, a -- d, a -- e", "a -- b"]
    found = gminer.features(graphs, patterns, classes=classes)
    table, p_values = found.to_pandas(), [row.p_value for row in found.tests]
    assert p_values == sorted(p_values) and p_values[0] < 0.01
    assert [row.q_value for row in found.tests] == pytest.approx(
        stats.false_discovery_control(p_values)
    )
    for row in found.tests:
        has = table[row.id] > 0
        assert row.classes == {str(c): has[classes == c].sum() for c in range(n_classes)}
        assert row.shares == {str(c): has[classes == c].mean() for c in range(n_classes)}
        assert row.lift == pytest.approx(max(row.shares.values()) / has.mean())
        least = min(
            stats.fisher_exact(np.bincount(2 * has + (classes == c), minlength=4).reshape(2, 2))[1]
            for c in range(n_classes)
        )
        assert row.p_value == pytest.approx(min(least * (3 if n_classes == 3 else 1), 1))


@pytest.mark.parametrize("seed", range(3))
def test_tested_vertices_are_not_adjacent_and_share_no_image(seed):
    graph = brute.random_graph(seed, 30, 40, n_labels=2, directed=seed == 2)
    images = brute.subgraphs_by_form(graph, 4)
    loaded = as_graph(graph)
    found = gminer.features(None, gminer.mine(loaded, minsup=1, max_vertices=4))
    apart, cells = _Apart(loaded, np.arange(30) > 0), found.to_sparse().toarray()
    for at, (id, pattern, _) in enumerate(found.features):
        roles = [cells[:, i].nonzero()[0] for i, f in enumerate(found.features) if f.id == id]
        having, chosen = map(set, apart.sample(pattern, cells[:, at].nonzero()[0], roles))
        own = images[brute.form(pattern.labels, pattern.edges, pattern.directed)]
        groups = [vertices for vertices, _ in own] + [{*edge[:2]} for edge in graph[1]]
        assert all(len(chosen & group) <= 1 for group in groups) and 0 not in chosen
        assert having == {v for v in chosen if cells[v, at]} and len(chosen) > 1


@pytest.mark.parametrize("case", simulation.CASES)
def test_chance_makes_no_discovery_and_real_effects_do(case):
    ours, naive = simulation.discoveries(case, trials=10)
    if "rings" in case:
        assert ours == 10
    else:
        assert ours <= ("at random" in case)
        assert naive >= 5 or case == "5% of the vertices, at random"


@pytest.fixture
def rings(tmp_path, monkeypatch):
    """20 flagged triangles, and 20 clean paths."""
    monkeypatch.chdir(tmp_path)
    edges = [
        (f"v{3 * at + a}", f"v{3 * at + b}")
        for at in range(40)
        for a, b in list(combinations(range(3), 2))[at >= 20 :]
    ]
    (tmp_path / "g.csv").write_text("source,target\n" + "".join(f"{a},{b}\n" for a, b in edges))
    classes = {f"v{v}": "bad" if v < 60 else "good" for v in range(120)}
    rows = [f"{id},{one}" for id, one in classes.items()]
    (tmp_path / "classes.csv").write_text("\n".join(["id,flag", *rows]))
    (tmp_path / "wide.csv").write_text("\n".join(["id,flag,kind", *(f"{r},x" for r in rows)]))
    turned = [f"{one},{id}" for id, one in classes.items()]
    (tmp_path / "turned.csv").write_text("\n".join(["flag,id", *turned]))
    (tmp_path / "flagged.txt").write_text("\n".join(list(classes)[:60]))
    return classes


def test_every_way_to_give_classes_gives_one_result(rings, capsys):
    command = ["features", TRIANGLE, "--graph", "g.csv", "--classes", "classes.csv"]
    assert exit_status(command) == 0
    assert "60 (100%)" in capsys.readouterr().out
    assert exit_status([*command, "--json"]) == 0
    row = json.loads(capsys.readouterr().out)
    assert (row["role"], row["classes"], row["lift"]) == ("a", {"bad": 60, "good": 0}, 2)
    assert row["tested"] == {"bad": [20, 20], "good": [0, row["tested"]["good"][1]]}
    clean = row["tested"]["good"][1]
    assert row["p_value"] == pytest.approx(stats.fisher_exact([[19, 1], [1, clean - 1]]).pvalue)
    for options in [
        {"classes": rings},
        {"classes": pd.Series(rings)},
        {"classes": "flagged.txt"},
        {"classes": "turned.csv"},
        {"classes": {id for id in rings if rings[id] == "bad"}},
        {"classes": "flag", "labels": "classes.csv"},
        {"classes": "flag", "labels": "wide.csv"},
        {"classes": "flag", "labels": "wide.csv", "vertex_label": "kind"},
    ]:
        [same] = gminer.features("g.csv", TRIANGLE, **options).tests
        assert ([*same.classes.values()], same.p_value) == ([60, 0], pytest.approx(row["p_value"]))


def test_members_without_a_class_are_left_out(rings):
    given = rings | dict.fromkeys(["v0", "v1", "v2", "v119"], None)
    found = gminer.features("g.csv", TRIANGLE, classes=given)
    [row] = found.tests
    assert found.notes == ["The shares and tests leave out 4 vertices without a class."]
    assert len(found) == 120 and row.classes["bad"] == 57 and row.shares == {"bad": 1, "good": 0}
    assert row.tested["bad"] == (19, 19) and row.lift == pytest.approx(116 / 57)


@pytest.mark.parametrize("header", ["", "account,verdict\n"])
def test_a_first_row_is_neither_lost_nor_taken_for_a_member(rings, tmp_path, header):
    (tmp_path / "few.csv").write_text(header + "v0,odd\nv1,bad\nv2,bad\nv3,good\nv4,good\n")
    found = gminer.features("g.csv", TRIANGLE, classes="few.csv")
    assert found.tests[0].classes == {"bad": 2, "good": 2, "odd": 1}


def test_patterns_labelled_by_the_classes_discover_nothing(rings):
    mined = gminer.mine("g.csv", labels="classes.csv", minsup=5, max_vertices=2)
    with pytest.warns(gminer.LabelWarning, match="classes are the vertex labels"):
        assert {row.p_value for row in gminer.features(None, mined, classes="flag").tests} == {1}


@pytest.mark.parametrize(
    ("classes", "cause"),
    [
        ("flog", "no column 'flog' for --classes"),
        ("wide.csv", "flag or kind could be the class"),
        (pd.DataFrame({"id": ["v1", "v1"], "class": ["x", "y"]}), "has two classes"),
        ({"w1": "x"}, "no id in column"),
        (["x", "y"] * 60, "no order of their own"),
        (dict.fromkeys((f"v{v}" for v in range(120)), "x"), "gives 1 class"),
    ],
)
def test_classes_that_cannot_be_used_are_refused(rings, classes, cause):
    with pytest.raises(gminer.InputError, match=cause):
        gminer.features("g.csv", TRIANGLE, labels="classes.csv", classes=classes)


def test_vertices_take_their_classes_from_an_attribute():
    graph = igraph.Graph([(0, 1), (1, 2), (2, 0), (2, 3)], vertex_attrs={"flag": [1, 1, 0, 0]})
    assert gminer.features(graph, TRIANGLE, classes="flag").tests[0].classes == {"0": 1, "1": 2}
    graph.vs["flag"] = [[0, 1], [1], [0], [0]]
    with pytest.raises(gminer.InputError, match="several classes"):
        gminer.features(graph, TRIANGLE, classes="flag")


def test_the_other_side_of_a_bipartite_graph_has_no_class(tmp_path):
    (graph := tmp_path / "g.csv").write_text("user,item\n1,1\n1,2\n2,1\n2,2\n3,3\n")
    (flags := tmp_path / "f.csv").write_text("user,flag\n1,y\n2,y\n3,n\n")
    for options in {"classes": flags}, {"classes": "flag", "labels": flags}:
        [row] = gminer.features(graph, "a -- b -- c -- d -- a", bipartite=True, **options).tests
        assert row.classes == {"n": 0, "y": 2}


def test_graphs_take_their_classes_from_a_column(tmp_path):
    (path := tmp_path / "many.csv").write_text(
        "g,source,target,active,w\n1,a,b,yes,1\n1,b,c,yes,2\n1,a,c,yes,1\n2,a,b,no,1\n"
    )
    [row] = gminer.features(path, TRIANGLE, graph_column="g", classes="active").tests
    assert (row.classes, row.role) == ({"no": 0, "yes": 1}, None)
    with pytest.raises(gminer.InputError, match="differs within the graph '1'"):
        gminer.features(path, TRIANGLE, graph_column="g", classes="w")


def test_a_data_set_has_classes_of_its_own(shared):
    folder = shared / "data/MUTAG"
    in_order = pd.Series(gminer.read_graph(folder).classes)  # whose index is not the ids, from 1
    for classes in "class", folder / "MUTAG_graph_labels.txt", in_order:
        [row] = gminer.features(folder, "a -- b", classes=classes).tests
        assert row.classes == {"-1": 63, "1": 125}
