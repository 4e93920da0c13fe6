"""`gminer mine` and `gminer support`, as a user meets them."""

import csv
import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pyarrow.parquet as pq
import pytest

import gminer
from gminer.cli import main
from gminer.graph.generate import barabasi
from gminer.graph.write import write_graph
from gminer.mining import limits

GMINER = [sys.executable, "-m", "gminer"]


def rows_of(out):
    return [json.loads(line) for line in out.splitlines()]


def test_support_finds_the_graph_beside_the_pattern(run):
    status, out, err = run("support pattern.json")
    assert status == 0
    assert "a -- b -- c -- a" in out
    assert "1.333 = 4/3 (exact)" in out
    assert "4 (24 embeddings)" in out
    assert "graph.edgelist is used" in err
    Path("graph.lg").write_text("v 0 x\n")
    assert run("support pattern.json")[::2] == (
        2,
        "Error: No graph is named, and there are 2 files called graph.*. "
        "Type: gminer support pattern.json --graph graph.edgelist\n",
    )


def test_a_pattern_file_names_its_graph_and_flags_win(run):
    Path("sub").mkdir()
    Path("sub/arcs.txt").write_text("1 2\n2 1\n2 3\n")
    Path("sub/p.json").write_text('{"graph": "arcs.txt", "directed": true, "edges": [[0, 1]]}')
    images = [
        rows_of(run(f"support sub/p.json --json {flags}")[1])[0]["images"]
        for flags in ("", "--undirected", "--graph graph.edgelist")
    ]
    assert images == [3, 2, 6]


def test_counts_past_tau(run):
    assert "more than τ = 2" in run("support pattern.json --tau 2")[1]
    [row] = rows_of(run("support pattern.json --tau 2 --count --json")[1])
    assert (row["images"], row["embeddings"], row["exact"]) == (4, 24, True)


def test_all_weighted_occurrences_are_written_and_a_cut_is_announced(run):
    Path("path.txt").write_text("007 7\n7 NA\nNA =1+1\n")
    _, _, err = run("support 'a -- b' --graph path.txt --occurrences o.parquet --max-occurrences 1")
    lines = pq.read_table("o.parquet").to_pylist()
    assert {frozenset((line["a"], line["b"])): line["weight"] for line in lines} == {
        frozenset(("007", "7")): pytest.approx(1),
        frozenset(("NA", "=1+1")): pytest.approx(1),
    }
    assert "cut" in err
    assert "cut" not in run("support 'a -- b' --graph path.txt --occurrences o.csv")[2]
    with Path("o.csv").open() as file:
        lines = list(csv.DictReader(file))
    assert [float(line["weight"]) for line in lines] == pytest.approx([1, 1, 0])
    assert "'=1+1" in {line[name] for line in lines for name in "ab"}


def test_occurrences_never_replace_the_graph(run):
    Path("edges.csv").write_text("1,2\n")
    assert run("support 'a -- b' --graph edges.csv --occurrences ./edges.csv")[0] == 2
    assert Path("edges.csv").read_text() == "1,2\n"


def test_mine_writes_the_rows_that_it_prints(run):
    status, out, err = run("mine graph.edgelist --minsup 1.2 --max-vertices 4 --json --out found")
    assert status == 0
    assert "Threshold: a support of 1.2" in err
    rows = rows_of(out)
    assert [row["support"] for row in rows] == [4, 2, 4 / 3, 4 / 3]
    saved = pq.read_table("found/patterns.parquet").to_pylist(maps_as_pydicts="strict")
    assert [{key: line[key] for key in row} for line, row in zip(saved, rows, strict=True)] == rows
    record = json.loads(Path("found/run.json").read_text())
    assert (record["complete"], record["stopped"], record["threshold"]) == (True, None, 1.2)
    levels = [
        (level["level"], level["candidates"], level["frequent"]) for level in record["levels"]
    ]
    assert levels == [(1, 1, 1), (2, 1, 1), (3, 2, 2), (4, 2, 0)]
    assert [wave["edges"] for wave in record["levels"][2]["by_edges"]] == [2, 3]


def test_a_config_drives_the_same_run(run):
    Path("configs").mkdir()
    Path("configs/run.yaml").write_text("graph: ../graph.edgelist\nminsup: 1\njson: true\n")
    by_flags = run("mine graph.edgelist --minsup 2 --json")[1]
    assert run("mine --config configs/run.yaml --minsup 2")[1] == by_flags
    assert len(rows_of(by_flags)) == 2


def test_a_config_of_graph_options_serves_support_too(run):
    Path("configs").mkdir()
    Path("arcs.txt").write_text("a b\nc b\n")
    Path("configs/arcs.yaml").write_text("graph: ../arcs.txt\ndirected: true\n")
    [row] = rows_of(run("support 'a -> b, c -> b' --config configs/arcs.yaml --json")[1])
    assert row["images"] == 1
    assert gminer.support(None, "a -> b -> c", config="configs/arcs.yaml").images == 0
    assert gminer.support([(1, 2), (2, 3)], "a -> b -> c", config="configs/arcs.yaml").images == 1


def test_a_low_threshold_stops_at_four_vertices_and_says_how_to_go_on(run):
    Path("ring.txt").write_text("".join(f"{v} {(v + 1) % 9}\n" for v in range(9)))
    status, out, err = run("mine ring.txt --minsup 0.2% --json")
    assert (status, len(rows_of(out))) == (0, 4)
    assert "everything that occurs is frequent. Try --minsup 2" in err
    further = err.splitlines()[-1].removeprefix("To go further: gminer ")
    assert len(rows_of(run(further)[1])) == 5


@pytest.mark.parametrize("budget", [3_000_000, 30_000_000])
def test_the_budget_stops_at_the_same_place_for_any_jobs(monkeypatch, budget):
    monkeypatch.setattr(limits, "BUILT_IN_BUDGET", budget)
    graph = barabasi(200, 3, labels=2)
    with pytest.warns(gminer.IncompleteWarning, match="budget"):
        one, many = (gminer.mine(graph, minsup=2, jobs=jobs) for jobs in (1, 4))
    assert list(one) == list(many)
    size = one.summary.complete_to
    whole = gminer.mine(graph, minsup=2, max_vertices=size + 1)
    assert whole.complete
    assert len([row for row in whole if row.n_vertices <= size]) <= len(one) < len(whole)
    assert list(one) == whole[: len(one)]


def test_with_nothing_frequent_the_nearest_candidate_is_shown(run):
    status, _, err = run("mine graph.edgelist --minsup 1.5 --min-vertices 3")
    assert status == 0
    assert "The nearest was a -- b -- c, with a support of 1.333 against 1.5" in err


def test_labels_stay_text_in_the_terminal(run):
    Path("graph.labels").write_text("n0,[bold]\nn1,\x1b[31m\nn2,:smile:\nn3,[/x]\n")
    _, out, err = run("mine graph.edgelist --minsup 1 --max-vertices 1")
    for text in out, err:
        assert "\x1b" not in text
        assert all(label in text for label in ("[bold]", "[31m", ":smile:", "[/x]"))


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("mine missing.txt --minsup 2", "missing.txt"),
        ("mine short.txt --minsup 2", "short.txt"),
        ("mine empty.txt --minsup 2", "empty.txt"),
        ("mine graph.edgelist", "No threshold"),
        ("mine --minsup 2", "No graph"),
        ("mine graph.edgelist --minsup 0", "above 0"),
        ("mine graph.edgelist --minsup nan", "--minsup can't be"),
        ("mine graph.edgelist --minsup 0,2%", "--minsup can't be"),
        ("mine graph.edgelist --minsup 2 --min-vertices 4 --max-vertices 3", "contradicts"),
        ("mine graph.edgelist --minsup 2 --min-vertices 4 --max-edges 2", "contradicts"),
        ("mine graph.edgelist --minsup 2 --tau 0", "at least 1"),
        ("mine graph.edgelist --minsup 2 --shape star", "any or tree or path or cyclic"),
        ("mine graph.edgelist --minsup 2 --time-limit soon", "such as 90s"),
        ("mine graph.edgelist --minsup 2 --max-vertice 3", "--max-vertices"),
    ],
)
def test_bad_input_gets_one_line_and_leaves_earlier_results(run, line, cause):
    Path("short.txt").write_text("1 2\n3\n4 5\n")
    Path("empty.txt").write_text("")
    run("mine graph.edgelist --minsup 2 --out found")
    before = {path: path.read_bytes() for path in Path("found").rglob("*") if path.is_file()}
    status, out, err = run(f"{line} --out found --overwrite")
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err
    assert {
        path: path.read_bytes() for path in Path("found").rglob("*") if path.is_file()
    } == before


def test_a_folder_that_holds_anything_else_is_never_overwritten(run):
    status, _, err = run("mine graph.edgelist --minsup 2 --out . --overwrite")
    assert status == 2
    assert "graph.edgelist" in err
    assert sorted(path.name for path in Path().iterdir()) == ["graph.edgelist", "pattern.json"]


def test_every_command_has_an_example(run):
    for name in main.commands:
        assert f"  gminer {name} " in run(f"{name} --help")[1].partition("Example")[2]


def test_help_imports_nothing_heavy():
    code = "import gminer.cli, sys; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    assert "click" in loaded.split()
    assert not {"numpy", "numba", "pyarrow", "rich", "igraph"} & set(loaded.split())


@pytest.fixture
def endless(tmp_path, request):
    """A run that would take for ever, once it has printed its first row."""
    write_graph(barabasi(2000), tmp_path / "g.lg")
    line = "mine g.lg --minsup 2 --max-vertices all --json " + getattr(
        request, "param", "--out found"
    )
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*GMINER, *line.split()], cwd=tmp_path, text=True, **pipes) as process:
        yield process, process.stdout.readline()
        process.kill()


def test_ctrl_c_keeps_what_is_finished(tmp_path, endless):
    process, first = endless
    process.send_signal(signal.SIGINT)
    printed = [row["id"] for row in rows_of(first + process.stdout.read())]
    assert process.wait() == 130
    assert "Interrupted" in process.stderr.read()
    saved = pq.read_table(tmp_path / "found/patterns.parquet")["id"].to_pylist()
    assert saved[: len(printed)] == printed
    record = json.loads((tmp_path / "found/run.json").read_text())
    assert (record["complete"], record["stopped"]) == (False, "interrupted")


@pytest.mark.parametrize("endless", [""], indirect=True)
def test_a_closed_pipe_quietly_ends_a_run_that_saves_nothing(endless):
    process, _ = endless
    process.stdout.close()
    assert "Traceback" not in process.stderr.read()
    assert process.wait() == 1


def test_support_gives_its_bounds_at_the_time_limit(run):
    write_graph(barabasi(300, 20, labels=1), Path("g.lg"))
    line = f"support '{' -- '.join('abcdefghijklmn')}' --graph g.lg --json"
    [row] = rows_of(run(line)[1])
    status, out, _ = run(f"{line} --count --time-limit 1s")
    [so_far] = rows_of(out)
    assert (status, so_far["images"]) == (3, None)
    assert so_far["support"] <= row["upper"]
    assert row["support"] <= so_far["upper"]


def test_a_terminal_that_knows_only_ascii(run):
    environment = {**os.environ, "PYTHONIOENCODING": "ascii"}
    command = [*GMINER, "support", "pattern.json"]
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert (done.returncode, "4/3" in done.stdout) == (0, True)
