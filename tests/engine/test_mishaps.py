"""Slips of the user, and runs that are cut short: nothing is lost, and nothing is misread."""

import json
import subprocess
import sys
from itertools import combinations
from pathlib import Path

import igraph
import networkx
import pytest
from inputs import as_graph, clique

import gminer

GMINER = f"{sys.executable} -m gminer"
ARCS = as_graph(([None] * 3, {(0, 1, None), (1, 2, None)}, True))


@pytest.mark.parametrize("word", ["triangle", "a-b-c", "pattern"])
def test_a_bare_word_is_no_pattern(run, word):
    status, _, err = run(f"support {word}")
    assert status == 2
    assert "neither a file nor a pattern" in err


def test_one_vertex_is_a_pattern():
    assert gminer.support(clique(4), "a").support == gminer.support(clique(4), "hub:*").support == 4


def test_a_networkx_pattern_never_drops_directions(tmp_path):
    path = tmp_path / "graph.graphml"
    networkx.write_graphml(networkx.DiGraph([(0, 1), (1, 2)]), path)
    node_link = networkx.node_link_data(networkx.path_graph(3), edges="links")
    for graph in path, ARCS:
        for pattern in node_link, networkx.path_graph(3):
            with pytest.raises(gminer.InputError, match="the pattern is not"):
                gminer.support(graph, pattern)
    for arrows in networkx.DiGraph([(0, 1)]), {"edges": [[0, 1]], "directed": True}:
        assert gminer.support(ARCS, arrows).images == 2
        with pytest.raises(gminer.InputError, match="has arrows"):
            gminer.support(clique(3), arrows)


@pytest.mark.parametrize(
    ("pattern", "cause"),
    [
        ({"pattern": "a:x -- b:x", "edges": [["a", "b"]]}, "differs"),
        ({"pattern": "a -- b -- c", "edges": [["a", "b"], ["a", "c"]]}, "differs"),
        ({"pattern": "a:x -- b", "vertices": {"a": "y"}}, "two labels"),
        ({"graph": {"vertices": {"a": "x"}}, "edges": [["a", "b"]]}, "not inside it"),
        ({"vertex_label": {"a": "x"}, "edges": [["a", "b"]]}, "--vertex-label"),
    ],
)
def test_no_label_of_a_pattern_is_ignored(pattern, cause):
    with pytest.raises(gminer.InputError, match=cause):
        gminer.support(clique(3), pattern)


def test_the_key_pattern_may_be_a_title_or_lack_only_labels():
    graph = as_graph((["x", "x", "y"], {(0, 1, None), (1, 2, None)}, False))
    assert gminer.support(graph, {"pattern": "an edge", "edges": [["a", "b"]]}).images == 2
    assert gminer.support(graph, {"pattern": "a -- b", "vertices": {"a": "y"}}).images == 1


def test_rows_of_another_measure_say_so(run):
    Path("rows.jsonl").write_text(run("mine graph.edgelist --minsup 2 --measure mni --json")[1])
    assert "add --measure mni" in run("support rows.jsonl")[2]
    assert "add --measure" not in run("support rows.jsonl --measure nu")[2]


def test_another_graphs_labels_are_not_overwritten(run):
    Path("new.labels").write_text("precious")
    status, _, err = run("generate barabasi --vertices 20 --out new.edgelist")
    assert (status, Path("new.labels").read_text()) == (2, "precious")
    assert "new.labels would be overwritten" in err


def test_two_formats_of_one_graph_share_its_labels(run):
    run("generate barabasi --vertices 20 --out new.edgelist")
    before = Path("new.labels").read_bytes()
    assert run("convert new.edgelist --out new.csv")[0] == 0
    assert Path("new.labels").read_bytes() == before
    one, other = (json.loads(run(f"info new.{end} --json")[1]) for end in ("csv", "edgelist"))
    assert one["vertex_labels"] == other["vertex_labels"] != {}


@pytest.mark.parametrize(
    "command",
    [
        "convert graph.edgelist --out found/patterns.parquet",
        "support pattern.json --occurrences found/patterns.parquet",
        "support pattern.json --occurrences found/run.json",
        "support pattern.txt --occurrences pattern.txt",
        "support pattern.json --occurrences -",
        "support pattern.json --occurrences pattern.txt/below.csv",
    ],
)
def test_results_and_patterns_are_not_overwritten(run, command):
    Path("pattern.txt").write_text("a -- b")
    run("mine graph.edgelist --minsup 2 --out found")
    before = {path: path.read_bytes() for path in Path().rglob("*.*")}
    assert run(command)[:2] == (2, "")
    assert before == {path: path.read_bytes() for path in Path().rglob("*.*")}


def test_a_file_managers_droppings_do_not_block_a_folder(run):
    run("mine graph.edgelist --minsup 2 --out found")
    Path("found/.DS_Store").touch()
    assert run("mine graph.edgelist --minsup 2 --out found")[0] == 0


def test_the_time_limit_holds_while_occurrences_are_written(run):
    Path("big.edgelist").write_text("".join(f"{a} {b}\n" for a, b in combinations(range(200), 2)))
    status, _, err = run(
        "support 'a -- b -- c -- d -- e' --graph big.edgelist --precision decide "
        "--occurrences all.parquet --max-occurrences 1000000000000 --time-limit 1"
    )
    assert status == 3
    assert "all.parquet is not written" in err
    assert not list(Path().glob("*all.parquet"))


def test_a_capped_run_claims_no_level_that_it_left_open():
    with pytest.warns(gminer.IncompleteWarning):
        result = gminer.mine(clique(8), minsup=4, precision="capped", tau=4, min_vertices=3)
    assert (result.stopped, result.summary.nearest) == ("tau", None)
    assert result.summary.complete_to < 2


def test_an_opposite_flag_as_a_key_is_explained():
    with pytest.raises(gminer.InputError, match="Set directed to false"):
        gminer.mine(clique(3), minsup=1, undirected=True)


@pytest.mark.parametrize("ending", ["| true", ">&- <&-"])
def test_results_are_saved_with_nobody_reading(run, ending):
    command = f"{GMINER} mine graph.edgelist --minsup 1 --max-vertices 4 --json --out found"
    done = subprocess.run(f"{command} {ending}", shell=True, capture_output=True, text=True)
    assert "Traceback" not in done.stderr
    assert json.loads(Path("found/run.json").read_text())["complete"]


def test_a_pattern_on_standard_input_may_have_a_byte_order_mark(run, gminer_command):
    done = gminer_command("support", "-", "--json", input='\ufeff[["a", "b"]]', encoding="utf-8")
    assert json.loads(done.stdout)["images"] == 6


@pytest.mark.parametrize("choice", ["--minsup 1", "--top 50"])
def test_ctrl_c_inside_bliss_keeps_what_is_finished(run, monkeypatch, choice):
    def interrupted(size, *rest):
        if size == 4:
            raise SystemError("returned a result with an exception set") from KeyboardInterrupt()
        return igraph.GraphBase(size, *rest)

    monkeypatch.setattr("gminer.patterns.naming.GraphBase", interrupted)
    Path("g.txt").write_text("".join(f"{a} {b}\n" for a, b in combinations(range(6), 2)))
    status, _, _ = run(f"mine g.txt {choice} --min-vertices 2 --max-vertices 4 --out found")
    record = json.loads(Path("found/run.json").read_text())
    assert (status, record["stopped"], record["patterns"]) == (130, "interrupted", 3)


def test_ctrl_c_ends_a_command_while_a_library_has_taken_over_the_signal():
    script = """
import os, signal, time, gminer.cli

@gminer.cli.main.command()
def solve():
    signal.signal(signal.SIGINT, lambda *_: None)
    os.kill(os.getpid(), signal.SIGINT)
    for _ in range(200):  # a signal that comes just before a sleep waits for its end
        time.sleep(0.1)

signal.signal(signal.SIGINT, signal.default_int_handler)
gminer.cli.run()
"""
    assert subprocess.run([sys.executable, "-c", script, "solve"], check=False).returncode == 130
