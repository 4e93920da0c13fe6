import csv
import json
import math
from contextlib import nullcontext
from itertools import combinations
from pathlib import Path

import brute
import igraph
import networkx as nx
import numpy as np
import pytest
from inputs import as_graph, plain
from scipy import stats

import gminer
from gminer.mining.nulls.models import MODELS
from gminer.patterns.names import DIRECTED, TRIADS, UNDIRECTED, shape_name
from gminer.report.profile import profile


def census(graph, size):
    """The vertex sets of each class, by trying every set."""
    labels = [graph.vertex_labels[x] if graph.vertex_labels else None for x in graph.vertex_codes]
    kinds = [graph.edge_labels[x] if graph.edge_labels else None for x in graph.edge_codes]
    edges = list(zip(graph.sources.tolist(), graph.targets.tolist(), kinds, strict=True))
    found = {}
    for chosen in combinations(range(graph.n_vertices), size):
        local = {(chosen.index(a), chosen.index(b), x) for a, b, x in edges if {a, b} <= {*chosen}}
        if igraph.Graph(size, [edge[:2] for edge in local]).is_connected():
            form = brute.form([labels[v] for v in chosen], local, graph.directed)
            found.setdefault(form, []).append((frozenset(chosen), None))
    return found


def by_form(result, directed):
    return {brute.form_of_row(row.to_dict(), directed): row for row in result}


@pytest.mark.parametrize("size", [2, 3, 4, 5])
@pytest.mark.parametrize("kind", [(1, 1, False), (1, 1, True), (2, 2, False), (2, 2, True)])
def test_the_census_is_that_of_brute_force(size, kind):
    graph = as_graph(brute.random_graph(size, 9, 20, *kind))
    result = gminer.motifs(graph, size=size)
    found = {form: row.images for form, row in by_form(result, graph.directed).items()}
    assert found == {form: len(sets) for form, sets in census(graph, size).items()}
    assert [row.images for row in result] == sorted(found.values(), reverse=True)
    assert result.complete and {(row.support, row.significance) for row in result} == {(None, None)}


@pytest.mark.parametrize("null", MODELS)
def test_the_tests_follow_their_definitions(null):
    graph, n = as_graph(brute.random_graph(1, 9, 15, 2, 2)), 6
    rows = by_form(gminer.motifs(graph, significance=n, null=null, measure="nu", seed=2), False)
    draw = MODELS[null](graph, 2)
    censuses = [census(one, 3) for one in (graph, *map(draw, range(n)))]
    assert rows.keys() == set().union(*censuses) > censuses[0].keys()
    for prefix, field, value in ("count_", "images", len), ("", "support", brute.nu_star):
        records = [row.to_dict() for row in rows.values()]
        for form, record in zip(rows, records, strict=True):
            seen, *values = np.array([value(one.get(form, [])) for one in censuses])
            mean, spread = np.mean(values), np.std(values, ddof=1)
            z = pytest.approx((seen - mean) / spread, abs=1e-5) if spread > 1e-7 else None
            assert (record[field], record[prefix + "null_mean"]) == pytest.approx((seen, mean))
            assert record[prefix + "z_score"] == z
            assert record[prefix + "p_value"] == (1 + np.sum(values > seen - 1e-7)) / (n + 1)
            assert record[prefix + "p_below"] == (1 + np.sum(values < seen + 1e-7)) / (n + 1)
        q_values = stats.false_discovery_control([one[prefix + "p_value"] for one in records])
        assert [one[prefix + "q_value"] for one in records] == pytest.approx(q_values)


def test_one_hub_fools_the_count_but_not_the_support():
    book = [(0, 1), *((hub, page) for page in range(2, 14) for hub in (0, 1))]
    ring = [(14 + v, 14 + (v + 1) % 101) for v in range(101)]
    result = gminer.motifs(plain(book + ring), significance=39, measure="nu")
    [triangle] = [row for row in result if row.name == "triangle"]
    assert (triangle.images, triangle.support, triangle.count_p_value) == (12, 1, 1 / 40)
    assert triangle.p_value > 0.2


def test_rows_do_not_depend_on_threads_or_resuming(tmp_path):
    graph = as_graph(brute.random_graph(0, 20, 50, 2, 1, True))
    options = {"size": 4, "significance": 5, "out": tmp_path / "found"}
    first = list(gminer.motifs(graph, jobs=1, **options))
    assert first == list(gminer.motifs(graph, jobs=3, **options))
    assert first == list(gminer.motifs(graph, jobs=3, size=4, significance=5))
    assert first == list(gminer.read_result(tmp_path / "found"))
    for other in (
        lambda: gminer.motifs(graph, **options | {"size": 3}),
        lambda: gminer.mine(graph, minsup=2, max_vertices=2, out=options["out"]),
    ):
        with pytest.raises(gminer.InputError, match="holds results"):
            other()


def test_triads_have_the_codes_that_networkx_gives_them():
    graph = as_graph(brute.random_graph(0, 14, 95, 1, 1, True))
    rows = gminer.motifs(graph)
    assert {row.name for row in rows} == set(TRIADS)
    assert all(row.name.split()[0] == nx.triad_type(row.pattern.to_networkx()) for row in rows)


def test_each_plain_shape_of_up_to_5_vertices_has_a_name_of_its_own():
    def named(edges, directed=False):
        size = 1 + max(map(max, edges))
        return shape_name(gminer.Pattern(("x",) * size, tuple((*e, "p") for e in edges), directed))

    shapes = [list(g.edges) for g in nx.graph_atlas_g()[2:53] if nx.is_connected(g)]
    assert sorted(map(named, shapes)) == sorted(UNDIRECTED)
    known = {"bull": nx.bull_graph(), "house": nx.house_graph(), "wheel": nx.wheel_graph(5)}
    assert [named(list(graph.edges)) for graph in known.values()] == list(known)
    for name, text in DIRECTED.items():
        assert named([["abcde".index(end) for end in arc] for arc in text.split()], True) == name


def test_the_motifs_of_c_elegans(shared):
    path = shared / "data" / "celegans" / "celegans.txt"
    theirs = igraph.Graph.Read_Edgelist(str(path)).simplify()
    for size, classes in (3, 13), (4, 197):
        rows = gminer.motifs(path, directed=True, size=size)
        expected = {at: n for at, n in enumerate(theirs.motifs_randesu(size)) if n > 0}
        assert {row.pattern.to_igraph().isoclass(): row.images for row in rows} == expected
        assert len(rows) == classes
    rows = gminer.motifs(path, directed=True, significance=99)
    motifs = {row.name.split()[0] for row in rows if row.count_q_value < 0.05}
    rare = {row.name.split()[0] for row in rows if row.count_p_below < 0.05}
    assert motifs >= {"030T", "120D", "120U", "210"}
    assert rare >= {"021D", "021U", "021C", "111D", "111U", "201", "030C"}


def test_the_motifs_of_e_coli(shared):
    path = shared / "data" / "ecoli-alon" / "coliInterFullVec.txt"
    graph = gminer.read_graph(path, directed=True, source=2, target=1)
    rows = [row for size in (3, 4) for row in gminer.motifs(graph, size=size, significance=200)]
    motifs = {row.name: row.images for row in rows if (row.count_z_score or 0) > 8}
    assert motifs.items() >= {("030T feed-forward loop", 40), ("bi-fan", 203)}
    assert motifs["2-output feed-forward loop"] == 44
    assert any(row.images == 0 and row.count_null_mean > 0 for row in rows)


@pytest.fixture
def loops(run):
    """Feed-forward loops in a ring, which no rewiring keeps."""
    arcs = [(2 * v + a, (2 * v + b) % 60) for v in range(30) for a, b in ((0, 1), (1, 2), (0, 2))]
    Path("loops.txt").write_text("".join(f"{a} {b}\n" for a, b in arcs))
    return "motifs loops.txt --directed --size 3"


def test_the_table_has_the_most_telling_first(run, loops):
    status, out, err = run(f"{loops} --significance 19")
    model, head, first, *_ = filter(None, out.splitlines())
    assert (status, "--null kinds" in model, "--significance" in err) == (0, True, False)
    assert head.replace("|", "").split() == [
        "images",
        "null",
        "mean",
        "z",
        "p",
        "p",
        "below",
        "q",
        "id",
        "name",
        "pattern",
    ]
    assert "±" in first and " 0.05 " in first
    assert out.index("030T feed-forward loop") < out.index("030C feedback loop")
    assert "add --significance" in run(loops)[2]


@pytest.mark.parametrize("flags", ["", "--significance 9", "--significance 9 --measure nu"])
def test_a_folder_of_motifs_opens_like_any_other(run, loops, flags):
    rows = [json.loads(line) for line in run(f"{loops} {flags} --json --out found")[1].splitlines()]
    [loop] = [row for row in rows if row["name"] == "030T feed-forward loop"]
    assert (loop["images"], loop["support"]) == (30, 15 if "nu" in flags else None)
    assert [json.loads(line) for line in run("show found --json")[1].splitlines()] == rows
    assert "030T" in run("show found --sort images")[1]
    Path("loop.json").write_text(run(f"show found {loop['id']}")[1])
    assert json.loads(run("support loop.json --induced --json")[1])["images"] == 30
    for ending in "csv", "jsonl", "lg", "graphml", "parquet":
        assert run(f"export found --out rows.{ending}")[0] == 0
    with Path("rows.csv").open() as file:
        assert [(one["name"], int(one["images"])) for one in csv.DictReader(file)] == [
            (row["name"], row["images"]) for row in rows
        ]
    assert "None" not in Path("rows.lg").read_text()
    assert run("runs --check found")[0] == 0
    Path("found/report.html").unlink()
    assert run("report found")[0] == 0
    page = Path("found/report.html").read_text()
    assert ("Significance profile" in page) == bool(flags)
    assert "no example occurrences" not in page
    assert loop["id"] in gminer.read_result("found")._repr_html_()


def test_the_profile_is_the_z_scores_scaled_in_the_order_of_the_triads(run, loops):
    rows = gminer.motifs("loops.txt", directed=True, significance=30)
    chart = profile(list(rows), rows.to_arrow())
    assert [bar["name"] for bar in chart["bars"]] == [
        x for x in TRIADS if x in {r.name for r in rows}
    ]
    length = math.hypot(*(row.count_z_score for row in rows))
    for bar in chart["bars"]:
        share = bar["percent"] / 100 * chart["reach"] * (1 if bar["way"] == "above" else -1)
        assert share == pytest.approx(rows[bar["id"]].count_z_score / length, abs=0.001)


def test_a_class_that_no_rewiring_has_is_not_hidden(run):
    cliques = [(4 * v + a, 4 * v + b) for v in range(20) for a, b in combinations(range(4), 2)]
    Path("cliques.txt").write_text("".join(f"{a} {b}\n" for a, b in cliques))
    out = run("motifs cliques.txt --size 4 --significance 9 --out found")[1]
    assert " ∞ " in next(line for line in out.splitlines() if "4-clique" in line)
    first = gminer.read_result("found").ranked("count_z_score")[0]
    assert (first.name, first.count_z_score, first.count_p_value) == ("4-clique", None, 0.1)
    assert "4-clique: z = ∞" in Path("found/report.html").read_text()


def test_a_stopped_run_keeps_its_census(run, loops):
    whole = run(f"{loops} --json")[1]
    status, out, err = run(f"{loops} --json --significance 10000000 --time-limit 0.5s --out found")
    assert (status, out) == (3, whole)
    assert "time limit. The counts are whole" in err
    assert "The counts are whole" in run("show found")[2]


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--size 1", "at least 2"),
        ("--measure all", "Name one measure"),
        ("--overlap edge", "Add --measure"),
        ("--precision capped", "proved supports"),
        ("--significance 5 --null edge-labels", "no two that differ"),
    ],
)
def test_what_makes_no_sense_is_refused(run, flags, cause):
    status, out, err = run(f"motifs graph.edgelist {flags}")
    assert (status, out, cause in err) == (2, "", True)


@pytest.mark.parametrize("share", [0.1, 0.9, 1])
def test_too_many_classes_are_refused(monkeypatch, share):
    graph = as_graph(brute.random_graph(0, 20, 60, 3, 2))
    classes = len(gminer.motifs(graph))
    gminer.motifs(graph, size=2)  # so that the classes of 3 vertices are forgotten
    monkeypatch.setattr("gminer.counting.census.MOST_CLASSES", int(share * classes))
    with pytest.raises(gminer.InputError, match="smaller --size") if share < 1 else nullcontext():
        assert len(gminer.motifs(graph)) == classes


def test_a_refused_census_is_not_held_against_the_next_graph(monkeypatch):
    large, small = (as_graph(brute.random_graph(0, n, m, 3)) for n, m in [(20, 60), (9, 6)])
    assert large.vertex_labels == small.vertex_labels
    gminer.motifs(large, size=2)
    monkeypatch.setattr("gminer.counting.census.MOST_CLASSES", 15)
    monkeypatch.setattr("gminer.counting.census.Census._refuse_early", lambda *_: None)
    with pytest.raises(gminer.InputError, match="smaller --size"):
        gminer.motifs(large)
    assert len(gminer.motifs(small)) > 0


def test_a_graph_with_no_set_of_that_size_has_no_rows(run):
    status, out, err = run("motifs graph.edgelist --size 5 --significance 3 --out found")
    assert (status, out, "0 classes of 5 vertices" in err) == (0, "", True)
    assert len(gminer.read_result("found")) == 0
