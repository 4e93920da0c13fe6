"""The ways to give several labels, and to write them out again."""

import json
import shlex
import sys
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from label_inputs import labels_of

import gminer
from gminer.cli import exit_status
from gminer.store.description import checksum

EDGES = [("a", "b"), ("b", "c"), ("c", "d")]
LISTS = {"a": ["x", "y"], "b": ["y"], "c": ["x"], "d": []}
SETS = {"a": {"x", "y"}, "b": {"y"}, "c": {"x"}, "d": {""}}


@pytest.fixture(autouse=True)
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("g.txt").write_text("a b\nb c\nc d\n")

    def run(line):
        monkeypatch.setattr(sys, "argv", ["gminer", *shlex.split(line)])
        return exit_status(sys.argv[1:]), "".join(capsys.readouterr())

    return run


def read(text, **options):
    Path("n.txt").write_text(text)
    return gminer.read_graph("g.txt", labels="n.txt", **options)


@pytest.mark.parametrize(
    ("text", "separator"),
    [
        ("a x\nb y\nc x\na y\n", None),
        ("id,label\na,y\nc,x\na,x\na,y\nb,\nb,y\nd,\n", "none"),
        ("id,label\na,x;y\nb,y\nc,x\n", ";"),
        ("id,label\na, y ; x;x;\nb,y\nc,;x\nd,;\n", ";"),
        ("id,label\na,x\na,y|x\nb,y\nc,x\n", "|"),
        ('id,label\na,"x, y"\nb,y\nc,x\n', ","),
        ("id,:LABEL\na,x;y\nb,y\nc,x\n", None),
        ("id,label\na,x y\nb,y\nc,x\n", "space"),
        ("id,label\na,:x:y\nb,:y\nc,:x\n", ":"),
        ("id,label\na,x and y\nb,y\nc,x\n", " and "),
        (pd.Series(LISTS, name="label").to_csv(index_label="id"), ","),
        ("id\tlabel\na\t[x,y]\nb\t[y]\nc\t[x]\nd\t[]\n", ","),
    ],
)
def test_every_spelling_gives_one_graph(text, separator):
    graph = read(text, label_separator=separator)
    assert labels_of(graph) == SETS
    assert checksum(graph) == checksum(gminer.read_graph(EDGES, labels=LISTS))


def test_neo4j_s_whole_export():
    Path("all.csv").write_text("_id,_labels,_start,_end,_type\n1,:x:y,,,\n2,:z,,,\n,,1,2,KNOWS\n")
    graph = gminer.read_graph("all.csv", vertex_label="_labels")
    assert labels_of(graph) == {"1": {"x", "y"}, "2": {"z"}}


def test_typed_lists():
    table = pa.table({"id": list(LISTS), "label": [its or None for its in LISTS.values()]})
    pq.write_table(table, "n.parquet")
    mixed = {"a": {"y", "x"}, "b": "y", "c": np.array(["x"])}
    for labels in "n.parquet", table, table.to_pandas(), pd.Series(LISTS), mixed:
        assert labels_of(gminer.read_graph("g.txt", labels=labels)) == SETS
    theirs = nx.Graph(EDGES)
    nx.set_node_attributes(theirs, LISTS, "kind")
    Path("g.json").write_text(json.dumps(nx.node_link_data(theirs, edges="links")))
    nx.write_gml(theirs, "g.gml")
    for source in theirs, "g.json", "g.gml":
        assert labels_of(gminer.read_graph(source, vertex_label="kind")) == SETS
    odd = ["it's", 'a "b", c', "back\\slash\n", "é", 7]
    assert labels_of(gminer.read_graph(EDGES, labels={"a": odd}))["a"] == set(map(str, odd))


@pytest.mark.parametrize(
    ("cells", "mark"),
    [
        (["x;y", "x", "y"], "';'"),
        (["x|y", "x", "y", "p|q|r"], "'|'"),
        (["x;y", "y;z", "w;x;z"], "';'"),
        (["x, y", "x", "y"], ","),
        (["x y", "x", "y"], "space"),
        ([":x:y", ":x", ":y"], ":"),
        (["['x', 'y']", "['z']"], ","),
        (["('x', 'y')", "('x',)", "('y',)"], ","),
        (["[1, 2]", "[1]", "[2]"], ","),
    ],
)
def test_plain_lists_are_asked_about(cells, mark):
    text = "id\tlabel\n" + "".join(f"{v}\t{cell}\n" for v, cell in zip("abcd", cells, strict=False))
    with pytest.raises(gminer.InputError, match="or else --label-separator none") as error:
        read(text)
    assert f"--label-separator {mark} if" in str(error.value)
    assert labels_of(read(text, label_separator="none"))["a"] == {cells[0]}
    assert len(labels_of(read(text, label_separator=mark.strip("'")))["a"]) == 2


@pytest.mark.parametrize(
    "cells",
    [
        ["Smith, J", "Li, K", "Smith"],
        ["New York", "York"],
        ["[0,1]", "(1,2]"],
        ["n/a", "a"],
        ["0|1", "1|0"],
        ["a;b", "a;b;c", "a;d"],
        [";", "|"],
    ],
)
def test_a_mark_within_a_name_is_no_list(cells):
    graph = gminer.read_graph(EDGES, labels=dict(zip("abc", cells, strict=False)))
    assert not graph.has_several_labels and labels_of(graph)["a"] == {cells[0]}


def test_a_separator_that_splits_nothing():
    with pytest.raises(gminer.InputError, match="the graph has none"):
        gminer.read_graph(EDGES, label_separator=";")
    graph = read("a x\nb y\n", label_separator=";")
    assert any("gave no vertex two labels" in note for note in graph.notes)
    assert checksum(graph) == checksum(read("a x\nb y\n"))


def test_the_checksum_tells_sets_apart():
    one, other = ({"a": ["x", second], "b": "y", "c": "z"} for second in "yz")
    assert len({checksum(gminer.read_graph(EDGES, labels=its)) for its in (one, other)}) == 2


@pytest.mark.parametrize("name", ["out.edgelist", "out.csv", "out.tsv", "out.parquet"])
def test_convert_keeps_them(run, name):
    Path("n.csv").write_text("id,label\na,x\na,y\nb,x;y\n")
    status, said = run(f"convert g.txt --labels n.csv --label-separator none --out {name}")
    assert status == 0 and "--label-separator none" in said
    expected = {"a": {"x", "y"}, "b": {"x;y"}, "c": {""}, "d": {""}}
    assert labels_of(gminer.read_graph(name, label_separator="none")) == expected


def test_convert_refuses_a_format_with_one_label(run):
    Path("g.labels").write_text("a x\na y\n")
    status, said = run("convert g.txt --out out.lg")
    assert status == 2 and "one label for each vertex" in said and not Path("out.lg").exists()


def test_the_summary_the_folder_and_the_report(run):
    Path("g.labels").write_text("a x\na y\nb y\nc x\nc y\nc z\n")
    status, said = run("mine g.txt --minsup 1 --max-vertices 2 --out found")
    assert status == 0 and "Labels per vertex: 1.50 on average, and at most 3." in said
    facts = json.loads(run("info g.txt --json")[1].splitlines()[0])
    assert facts["vertex_labels"] == {"y": 3, "x": 2, "z": 1, "": 1}
    assert facts["labels_per_vertex"] == {"mean": 1.5, "most": 3, "several": 2}
    assert list(gminer.read_result("found")) == list(gminer.mine("g.txt", minsup=1, max_vertices=2))
    assert "labels per vertex" in Path("found/report.html").read_text()


def test_labels_that_go_together_are_pointed_out():
    ring = [(v, (v + 1) % 60) for v in range(60)]
    labels = {v: ["x", "y"][: 1 + (v > 0)] + ["z"] * (v % 2) for v in range(60)}
    [note] = [note for note in gminer.read_graph(ring, labels=labels).notes if "together" in note]
    assert "'x' and 'y' nearly always go together, which" in note


@pytest.mark.parametrize(("n_sets", "is_said"), [(2, False), (60, True)])
def test_sets_that_leave_the_default_null_nothing_to_swap_are_pointed_out(n_sets, is_said):
    ring = [(v, (v + 1) % 60) for v in range(60)]
    graph = gminer.read_graph(ring, labels={v: ["x", v % n_sets] for v in range(60)})
    assert any(note.startswith("100% of the edges join") for note in graph.notes) == is_said
