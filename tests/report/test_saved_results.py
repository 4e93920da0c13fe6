import csv
import json
import subprocess
import sys
from contextlib import closing

import networkx as nx
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from sample_runs import NASTY, edit_run, mined, random_graph, write_graph

import gminer
from gminer import InputError
from gminer.api.results import read_result
from gminer.patterns.files import read_patterns
from gminer.patterns.naming import ids_of


def test_a_folder_gives_back_the_rows_of_its_run(sample):
    result = read_result(sample.out)
    assert list(result) == sample.rows
    assert len(result) == len(result.to_pandas()) == len(sample.rows) > 60
    assert (result.complete, result.stopped, result.threshold) == (True, None, 1)
    row = sample.rows[-1]
    assert result[row.id] == result[row.id[:8]] == result[-1] == row


def test_show_lists_sorts_and_limits(sample, command):
    _, out, _ = command("show", sample.out)
    assert [line.split()[2] for line in out.splitlines()[1 : len(sample.rows) + 1]] == [
        row.id for row in sample.rows
    ]
    _, out, err = command("show", sample.out, "--sort", "images", "--limit", 5, "--json")
    best = sorted(sample.rows, key=lambda row: (-row.images, -row.support))[:5]
    assert list(map(json.loads, out.splitlines())) == [row.to_dict() for row in best]
    assert f"5 of {len(sample.rows)} patterns" in err


def test_support_takes_a_shown_pattern_as_it_is(sample, command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for row in sample.rows[0], sample.rows[20], sample.rows[-1]:
        (tmp_path / "p.json").write_text(command("show", sample.out, row.id)[1])
        measured = json.loads(command("support", "p.json", "--json")[1])
        assert (measured["id"], measured["images"]) == (row.id, row.images)
        assert measured["support"] == pytest.approx(row.support)


def test_a_shown_pattern_names_no_graph_that_is_gone_and_says_how_it_was_measured(
    tmp_path, command
):
    row = mined(tmp_path, *random_graph(), measure="mni", max_vertices=2)[-1]
    (tmp_path / "edges.csv").unlink()
    _, out, err = command("show", tmp_path / "out", row.id)
    assert json.loads(out) == row.to_dict()
    assert "--graph" in err
    assert "--measure mni" in err


def test_the_terminal_gets_no_escape_codes(nasty, command):
    out = command("show", nasty.out)[1] + command("show", nasty.out, nasty.rows[2].id)[1]
    assert "\x1b" not in out
    assert "[bold]\\u001b[31mred" in out


def test_significance_is_read_sorted_and_exported(tmp_path, command):
    rows = mined(tmp_path, *random_graph(), max_edges=2, minsup=2, significance=5)
    result = read_result(tmp_path / "out")
    assert list(result) == rows
    p_values = sorted(row.significance.p_value for row in rows)
    assert p_values[0] < p_values[-1]
    assert [row.significance.p_value for row in result.ranked("p_value")] == p_values
    assert "null mean" in command("show", tmp_path / "out")[1]
    with result.export(tmp_path / "p.csv").open() as file:
        assert sorted(float(line["p_value"]) for line in csv.DictReader(file)) == p_values


@pytest.mark.parametrize("column", ["z_score", "count_z_score"])
@pytest.mark.parametrize("minsup", [1, 99])
def test_a_tested_run_is_sorted_by_z_scores_that_are_all_null(tmp_path, command, column, minsup):
    clique = [(a, b, "x") for a in range(4) for b in range(a)]  # which no rewiring changes
    rows = mined(tmp_path, ["v"] * 4, clique, directed=False, minsup=minsup, significance=5)
    assert all(getattr(row.significance, column) is None for row in rows)
    status, out, _ = command("show", tmp_path / "out", "--sort", column, "--json")
    supports = [json.loads(line)["support"] for line in out.splitlines()]
    assert (status, supports) == (0, sorted((row.support for row in rows), reverse=True))


def test_a_run_that_was_not_tested_has_no_z_scores(sample, command):
    assert command("show", sample.out, "--sort", "z_score")[0] == 2


@pytest.mark.parametrize("run", ["sample", "nasty"])
@pytest.mark.parametrize("ending", ["jsonl", "json", "lg"])
def test_exports_are_files_of_the_same_patterns(run, ending, request, tmp_path):
    run = request.getfixturevalue(run)
    path = read_result(run.out).export(tmp_path / f"p.{ending}")
    patterns = [draft.finish(run.rows[0].pattern.directed) for draft in read_patterns(path)]
    assert ids_of(patterns) == [row.id for row in run.rows]


@pytest.mark.parametrize("run", ["sample", "nasty"])
def test_graphml_has_a_component_for_each_pattern(run, request, tmp_path):
    run = request.getfixturevalue(run)
    graph = nx.read_graphml(
        read_result(run.out).export(tmp_path / "p.graphml"), force_multigraph=True
    )
    assert graph.is_directed() == run.rows[0].pattern.directed
    assert nx.number_connected_components(graph.to_undirected()) == len(run.rows)
    assert graph.number_of_edges() == sum(row.n_edges for row in run.rows)
    for row in run.rows:
        ids = [f"{row.id}.{name}" for name in row.pattern.names]
        for vertex, label in zip(ids, row.pattern.labels, strict=True):
            data = graph.nodes[vertex]
            assert data["label"] == label.replace("\x1b", "\\x1b")
            assert (data["pattern_id"], data["support"]) == (row.id, row.support)
        for a, b, label in row.pattern.edges:
            parallel = [edge["label"] for edge in graph[ids[a]][ids[b]].values()]
            assert label.replace("\x1b", "\\x1b") in parallel


def test_csv_holds_the_rows_and_no_formula(nasty, tmp_path):
    with read_result(nasty.out).export(tmp_path / "p.csv").open(newline="") as file:
        lines = list(csv.DictReader(file))
    assert not any(cell.startswith(tuple("=+-@")) for line in lines for cell in line.values())
    for line, row in zip(lines, nasty.rows, strict=True):
        assert (line["pattern"], float(line["support"])) == (str(row.pattern), row.support)
        assert json.loads(line["vertices"]) == row.to_dict()["vertices"]
        assert json.loads(line["edges"]) == row.to_dict()["edges"]
    assert {json.loads(line["vertices"])["a"] for line in lines} == set(NASTY)


def test_exports_carry_a_column_that_was_added(copied, tmp_path):
    table = pq.read_table(copied / "patterns.parquet")
    table = table.append_column("remark", pa.array(["=1+1"] * len(table)))
    pq.write_table(table, copied / "patterns.parquet")
    result = read_result(copied)
    with result.export(tmp_path / "p.tsv").open() as file:
        assert {line["remark"] for line in csv.DictReader(file, delimiter="\t")} == {"'=1+1"}
    assert json.loads(result.export(tmp_path / "p.json").read_text())[0]["remark"] == "=1+1"
    assert pq.read_table(result.export(tmp_path / "p.parquet")) == table


def test_lg_refuses_a_label_that_would_become_a_wildcard(tmp_path):
    mined(tmp_path, ["x", ""], [(0, 1, "e")])
    (tmp_path / "p.lg").write_text("earlier")
    with pytest.raises(InputError, match="can't hold the label ''"):
        read_result(tmp_path / "out").export(tmp_path / "p.lg")
    assert (tmp_path / "p.lg").read_text() == "earlier"


def test_an_export_destroys_neither_the_results_nor_their_graph(tmp_path, command):
    mined(tmp_path, ["x", "y"], [(0, 1, "e")])
    (tmp_path / "link.csv").symlink_to(tmp_path / "out" / "report.html")
    before = {path: path.read_bytes() for path in tmp_path.rglob("*.*")}
    for target in (
        "out/patterns.parquet",
        "out/../out/run.json",
        "link.csv",
        "edges.csv",
        "nodes.csv",
    ):
        status, _, err = command("export", tmp_path / "out", "--out", tmp_path / target)
        assert status == 2
        assert "would be overwritten" in err
    assert {path: path.read_bytes() for path in tmp_path.rglob("*.*")} == before


def test_a_run_without_patterns_is_shown_and_exported(tmp_path, command):
    assert mined(tmp_path, *random_graph(), minsup=100) == []
    assert command("show", tmp_path / "out", "--json") == (
        0,
        "",
        "0 patterns at a threshold of 100.\n",
    )
    result = read_result(tmp_path / "out")
    assert result.export(tmp_path / "p.csv").read_text().startswith('"id","pattern"')
    assert json.loads(result.export(tmp_path / "p.json").read_text()) == []
    assert len(nx.read_graphml(result.export(tmp_path / "p.graphml"))) == 0


def test_everything_says_that_a_run_is_incomplete(copied, command, tmp_path):
    edit_run(copied, complete=False, stopped="budget", complete_to=2)
    with pytest.warns(gminer.IncompleteWarning, match="up to 2 vertices"):
        read_result(copied)
    for name, *rest in ["show"], ["report"], ["export", "--out", tmp_path / "p.csv"]:
        status, _, err = command(name, copied, *rest)
        assert status == 0
        assert "not complete" in err


def test_a_stopped_run_says_that_its_tests_are_missing(copied, command):
    options = read_result(copied).run["options"] | {"significance": 100}
    edit_run(copied, complete=False, stopped="time limit", options=options)
    assert "significance were not finished" in command("show", copied)[2]


def rewrite(change):
    def damage(out):
        pq.write_table(change(pq.read_table(out / "patterns.parquet")), out / "patterns.parquet")

    return damage


DAMAGE = {
    "Upgrade gminer": lambda out: edit_run(out, format=99, levels="of a later kind"),
    "still going": lambda out: edit_run(out, stopped="unfinished"),
    "$.levels[0]": lambda out: edit_run(out, levels=[3]),
    "no result of gminer": lambda out: (out / "run.json").write_text("[]"),
    "run.json is damaged": lambda out: (out / "run.json").write_text('{"format": 1'),
    "it is missing": lambda out: (out / "patterns.parquet").unlink(),
    "patterns.parquet is damaged": lambda out: (out / "patterns.parquet").write_text("PAR1"),
    "no column support": rewrite(lambda table: table.drop_columns("support")),
    "column id holds double": rewrite(lambda table: table.set_column(0, "id", table["support"])),
    "it has 3 rows": rewrite(lambda table: table.slice(0, 3)),
    "does not exist": lambda out: out.rename(out.with_name("moved")),
}


@pytest.mark.parametrize("message", DAMAGE)
def test_a_folder_that_cannot_be_trusted_gets_one_line(message, copied, command, tmp_path):
    DAMAGE[message](copied)
    for name, *rest in ["show"], ["report"], ["export", "--out", tmp_path / "p.csv"]:
        status, out, err = command(name, copied, *rest)
        assert (status, out, err.count("\n")) == (2, "", 1)
        assert message in err


def test_a_run_that_is_going_is_refused_also_where_it_carries_on(tmp_path):
    options = write_graph(tmp_path, *random_graph()) | {"out": tmp_path / "out", "minsup": 2}
    for size in 2, 3:
        with closing(gminer.iter_mine(**options, max_vertices=size)) as mining:
            rows = [next(mining)]
            with pytest.raises(InputError, match="still going"):
                read_result(tmp_path / "out")
            rows += mining
        assert list(read_result(tmp_path / "out")) == rows
    (tmp_path / "out" / ".partial-patterns.parquet").touch()  # as a killed run leaves it
    assert list(read_result(tmp_path / "out")) == rows


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["show", "zz"], "no id starts with 'zz'"),
        (["show", "p"], "ids start with 'p'"),
        (["show", "--sort", "p_value"], "can't be sorted by 'p_value'"),
        (["export", "--out", "p.xlsx"], "end the name in .csv"),
        (["report", "--labels", "nodes.csv"], "goes with --graph"),
    ],
)
def test_bad_usage_names_the_cure(arguments, message, sample, command):
    status, _, err = command(arguments[0], sample.out, *arguments[1:])
    assert status == 2
    assert message in err


def test_reading_results_needs_no_numba(copied):
    script = (
        "import sys; from gminer.cli import exit_status as run;"
        "commands = 'show out', 'export out --out p.lg', 'draw a--b --out p.svg', 'report out';"
        "assert not any(run(command.split()) for command in commands);"
        "assert 'numba' not in sys.modules"
    )
    subprocess.run(
        [sys.executable, "-c", script], cwd=copied.parent, check=True, capture_output=True
    )
