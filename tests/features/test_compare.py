"""Two runs, each pattern measured in both graphs."""

import json
import shutil

import brute
import igraph
import pyarrow.parquet
import pytest
from inputs import as_graph, clique, cycle

import gminer
from gminer.cli import exit_status

SEARCH = {"minsup": 2, "max_vertices": 3}


@pytest.mark.parametrize("precision", ["auto", "decide"])
def test_the_union_has_the_true_supports_in_both_graphs(precision):
    graphs = brute.random_graph(1, 12, 20, 2), brute.random_graph(2, 16, 22, 3)
    runs = [gminer.mine(as_graph(graph), precision=precision, **SEARCH) for graph in graphs]
    subgraphs = [brute.subgraphs_by_form(graph, 3) for graph in graphs]
    rows = gminer.compare(*runs, precision="exact")
    assert sorted(row.id for row in rows) == sorted({*runs[0].patterns(), *runs[1].patterns()})
    assert {row.found_in for row in rows} == {"a", "b", "both"}
    for row in rows:
        a, b = (brute.nu_star(one.get(brute.form(*row.pattern[:3]), [])) for one in subgraphs)
        assert (row.support_a, row.upper_a, row.support_b, row.upper_b) == pytest.approx(
            (a, a, b, b), abs=1e-5
        )
        assert row.ratio == (pytest.approx((a / 12) / (b / 16), abs=1e-4) if b else None)
    likeness = [min(row.ratio, 1 / row.ratio) if row.ratio else 0 for row in rows]
    assert likeness == pytest.approx(sorted(likeness))


@pytest.fixture
def folders(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.txt").write_text("1 2\n2 3\n1 3\n4 5\n5 6\n4 6\n")
    (tmp_path / "b.txt").write_text(
        "1 2\n2 3\n1 3\n" + "".join(f"{v} {v + 1}\n" for v in range(3, 12))
    )
    for name in "ab":
        gminer.mine(f"{name}.txt", out=name, **SEARCH)
    return tmp_path


def test_the_command_prints_and_writes_the_same_rows(folders, capsys):
    assert exit_status(["compare", "a", "b", "--json", "--out", "rows.parquet"]) == 0
    rows = list(map(json.loads, capsys.readouterr().out.splitlines()))
    assert rows == pyarrow.parquet.read_table("rows.parquet").to_pylist()
    assert [rows[0][key] for key in ("support_a", "support_b", "ratio")] == [2, 1, 4]
    assert exit_status(["compare", "a", "b"]) == 0
    assert rows[0]["pattern"] in capsys.readouterr().out
    for out in "a.txt", "b/run.json":
        assert exit_status(["compare", "a", "b", "--out", out]) == 2
        assert "would be overwritten" in capsys.readouterr().err


def test_a_graph_that_has_moved_or_changed_is_asked_for(folders):
    expected = gminer.compare("a", "b").to_arrow()
    (folders / "a.txt").unlink()  # its run has every pattern, so nothing is measured in it
    shutil.move("b.txt", "moved.txt")
    with pytest.raises(gminer.InputError, match="--graph-b FILE"):
        gminer.compare("a", "b")
    (folders / "b.txt").write_text("1 2\n")
    with pytest.raises(gminer.InputError, match=r"not the graph.*--graph-b FILE"):
        gminer.compare("a", "b")
    for moved in "moved.txt", gminer.read_graph("moved.txt"):
        assert gminer.compare("a", "b", graph_b=moved).to_arrow() == expected


@pytest.mark.parametrize("term", [{"measure": "mni"}, {"overlap": "edge"}, {"induced": True}])
def test_runs_that_measure_differently_are_measured_alike_or_not_at_all(term):
    a, b = gminer.mine(clique(6), **SEARCH), gminer.mine(cycle(9), **SEARCH, **term)
    with pytest.raises(gminer.InputError, match=f"differ in {next(iter(term))}"):
        gminer.compare(a, b)
    for row in gminer.compare(a, b, **term):
        expected = [gminer.support(g, row.pattern, **term).support for g in (clique(6), cycle(9))]
        assert [row.support_a, row.support_b] == pytest.approx(expected, rel=0.01)


@pytest.mark.parametrize(
    "other", [{"overlap": "edge"}, {"overlap": "two-edge"}, {"measure": "mni"}]
)
def test_a_measure_without_overlaps_ignores_those_of_the_runs(other):
    a, b = (
        gminer.mine(clique(6), **SEARCH, overlap="edge"),
        gminer.mine(cycle(9), **SEARCH, **other),
    )
    rows = gminer.compare(a, b, measure="mni")
    assert {(row.support_a, row.support_b) for row in rows} == {(6, 9), (6, 0)}
    with pytest.raises(gminer.InputError, match="Leave --overlap out"):
        gminer.compare(a, b, measure="mni", overlap="edge")


def test_a_comparison_has_one_measure():
    runs = gminer.mine(clique(6), **SEARCH), gminer.mine(cycle(9), **SEARCH)
    with pytest.raises(gminer.InputError, match="one measure"):
        gminer.compare(*runs, measure="all")


def test_graphs_of_different_kinds_are_refused():
    for options, cause in [({"directed": True}, "is directed"), ({"n_labels": 2}, "vertex labels")]:
        other = gminer.mine(as_graph(brute.random_graph(0, 9, 14, **options)), **SEARCH)
        with pytest.raises(gminer.InputError, match=f"graph of Run b .*{cause}"):
            gminer.compare(gminer.mine(cycle(9), **SEARCH), other)


def test_an_incomplete_run_is_measured_in_full_and_said_to_be_so(folders):
    with pytest.warns(gminer.IncompleteWarning):
        gminer.mine("b.txt", out="cut", time_limit="0.000001s", **SEARCH)
    with pytest.warns(gminer.IncompleteWarning, match="cut: The run is not complete"):
        rows = gminer.compare("a", "cut")
    assert [row.ratio for row in rows] == pytest.approx([r.ratio for r in gminer.compare("a", "b")])


def test_counts_of_graphs_are_shares_of_the_graphs():
    triangle, path = igraph.Graph.Full(3), igraph.Graph.Ring(9, circular=False)
    sets = [triangle] * 2, [triangle, path, path, path]
    first = gminer.compare(*(gminer.mine(one, measure="graphs", **SEARCH) for one in sets))[0]
    assert (first.support_a, first.support_b, first.ratio) == (2, 1, 4)


def test_motif_tables_are_compared_by_induced_supports():
    rows = gminer.compare(gminer.motifs(clique(6)), gminer.motifs(cycle(9)))
    supports = {row.pattern.n_edges: (row.support_a, row.support_b) for row in rows}
    assert supports == {2: (0, pytest.approx(3)), 3: (pytest.approx(2), 0)}
