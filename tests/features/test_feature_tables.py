"""The table of features, against brute force, in every form that it takes."""

import csv
import hashlib
import json
import math
import pickle
from collections import Counter
from itertools import combinations
from pathlib import Path

import brute
import numpy as np
import pyarrow as pa
import pyarrow.parquet
import pytest
from inputs import as_graph, clique, plain
from scipy import sparse

import gminer
from gminer.cli import exit_status
from gminer.tables import sparse as count_tables

ROOT = Path(__file__).resolve().parents[2]
TRIANGLE, PATH = "a -- b -- c -- a", "a -- b -- c"


def expected_by_vertex(graph, pattern, role, induced):
    """A vertex has a role of the orbit just if some embedding of the image gives it this one."""
    plain_pattern = list(pattern.labels), set(pattern.edges), pattern.directed
    found = set()
    for image, used in brute.embeddings(graph, plain_pattern):
        among = [edge for edge in graph[1] if {*edge[:2]} <= {*image}]
        if not induced or len(among) == len(used):
            found.add((image[role], frozenset(image), frozenset(used)))
    return Counter(str(vertex) for vertex, *_ in found)


@pytest.mark.parametrize("seed", range(4))
def test_every_cell_is_what_brute_force_counts(seed):
    graph = brute.random_graph(seed, 8, 15, 1 + seed % 2, 1 + (seed == 2), directed=seed > 1)
    induced = seed in (1, 2)
    mined = gminer.mine(as_graph(graph), minsup=1, max_vertices=3, induced=induced)
    found = gminer.features(None, mined)
    table = found.to_arrow().to_pydict()
    assert table["id"] == list("01234567") and {f.id for f in found.features} == {*mined.patterns()}
    for feature in found.features:
        role = feature.pattern.names.index(feature.role)
        expected = expected_by_vertex(graph, feature.pattern, role, induced)
        assert table[f"{feature.id}.{feature.role}"] == [expected[v] for v in table["id"]]
    for row in mined:  # so no orbit is missing, or stands twice
        total = sum(sum(table[name]) for name in table if name.startswith(row.id))
        assert total == row.images * row.n_vertices


def test_an_image_counts_once_however_several_labels_fit_it():
    labels = {"p": ["x", "y"], "q": ["x", "y"], "r": ["y"]}
    found = gminer.features([("p", "q"), ("q", "r")], "a:x -- b:y", labels=labels)
    assert found.to_sparse().toarray().tolist() == [[1, 1], [2, 1], [0, 1]]


def test_graphs_have_their_own_ids_and_a_row_each(tmp_path):
    rows = [("k4", *pair) for pair in combinations("wxyz", 2)] + [("bare", "w", "x")]
    (path := tmp_path / "many.csv").write_text(
        "molecule,source,target\n" + "".join(",".join(row) + "\n" for row in rows)
    )
    found = gminer.features(path, [TRIANGLE, PATH, "x -- y -- z"], graph_column="molecule")
    triangle, path_id = (gminer.support(clique(3), one).id for one in (TRIANGLE, PATH))
    assert list(found) == [
        {"id": "bare", triangle: 0, path_id: 0},
        {"id": "k4", triangle: 4, path_id: 12},
    ]


@pytest.mark.parametrize("is_spilled", [False, True])
def test_every_form_holds_the_same_table(tmp_path, monkeypatch, is_spilled):
    if is_spilled:
        monkeypatch.setattr(count_tables, "COUNTS_OF_A_STRIP", 1)
        monkeypatch.setattr(count_tables, "CELLS_OF_A_BLOCK", 12)
    names = ["007", 'say "hi", then', "=1+1", "é", *(f"v{n}" for n in range(12))]
    edges = [*combinations(names, 2), ("v0", "tail")]
    found = gminer.features(edges, [TRIANGLE, PATH, "a -- b -- c -- d"], source=1, target=2)
    ids, cells = found.ids, found.to_sparse().toarray()
    assert cells[ids.index("007"), :3].tolist() == [105, 211, 105]
    assert cells[ids.index("tail")].tolist() == [0, 15, 0, 210, 0]
    assert found.to_pandas().iloc[:, 1:].to_numpy().tolist() == cells.tolist()
    assert pa.table(found).equals(found.to_arrow())
    assert list(pickle.loads(pickle.dumps(found))) == found.to_arrow().to_pylist()
    assert pa.parquet.read_table(found.write(tmp_path / "t.parquet")).equals(found.to_arrow())
    assert (sparse.load_npz(found.write(tmp_path / "t.npz")).toarray() == cells).all()
    with np.load(tmp_path / "t.npz") as arrays:
        assert (arrays["id"].tolist(), arrays["columns"].tolist()) == (ids, found.columns)
    for name, mark in ("t.csv", ","), ("t.tsv", "\t"):
        lines = found.write(tmp_path / name).read_text("utf-8").splitlines()
        head, *rows = csv.reader(lines, delimiter=mark)
        assert head == ["id", *found.columns]
        assert [row[0] for row in rows] == [id.replace("=", "'=") for id in ids]
        assert [list(map(int, row[1:])) for row in rows] == cells.tolist()


def test_counts_past_64_bits_stay_exact(tmp_path):
    star = ", ".join(f"hub -- leaf{n}" for n in range(12))
    found = gminer.features(plain((0, leaf) for leaf in range(1, 401)), ["a -- b", star])
    hub, leaf = math.comb(400, 12), math.comb(399, 11)
    assert hub >> 63 and list(next(iter(found)).values()) == ["0", 400, hub, 0]
    lines = found.write(tmp_path / "t.csv").read_text().replace('"', "").splitlines()
    assert lines[1:3] == [f"0,400,{hub},0", f"1,1,0,{leaf}"]
    assert found.to_sparse(float)[0, 1] == float(hub)
    with pytest.raises(gminer.InputError, match="2⁶³"):
        found.write(tmp_path / "t.npz")


def test_a_run_gives_its_options_to_its_own_graph_only(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for name in "g.txt", "other.txt":
        (tmp_path / name).write_text("1 2\n2 3\n1 3\n3 4\n")
    (tmp_path / "kinds.csv").write_text("id,kind\n1,x\n2,x\n3,x\n4,x\n")
    run = gminer.mine("g.txt", labels="kinds.csv", minsup=1, max_vertices=3, induced=True, out="r")
    for named in [], ["--graph", "g.txt"]:
        assert exit_status(["features", "r", *named, "--json"]) == 0
        rows = list(map(json.loads, capsys.readouterr().out.splitlines()))
        assert rows == list(gminer.features(None, run))
    assert gminer.features(None, "r", induced=False).to_sparse().sum() > sum(
        row.images * row.n_vertices for row in run
    )
    for arguments, cause in [
        (["--graph", "other.txt"], "the graph has no vertex labels"),
        (["--directed"], "The graph is directed"),
        (["--out", "kinds.csv"], "is an input"),
        (["--out", "r/patterns.parquet"], "would be overwritten"),
        (["--out", "t.xlsx"], "can't write .xlsx"),
    ]:
        assert exit_status(["features", "r", *arguments]) == 2
        assert cause in capsys.readouterr().err
    gminer.mine("g.txt", where="1>1", minsup=1, max_vertices=2, out="some")
    assert "read without --where" in gminer.features("other.txt", "some").notes[0]
    (tmp_path / "g.txt").write_text("1 2\n2 3\n1 3\n3 4\n1 4\n")
    assert exit_status(["features", "r"]) == 0
    assert "not as it was mined" in capsys.readouterr().err
    (tmp_path / "g.txt").unlink()
    with pytest.raises(gminer.InputError, match="is gone"):
        gminer.features(None, "r")


def test_the_command_ranks_vertices_and_reads_a_config(tmp_path, capsys):
    (tmp_path / "g.txt").write_text("ann bob\nbob cy\ncy ann\nbob di\ndi ann\ndi ed\n")
    (config := tmp_path / "f.yaml").write_text("graph: g.txt\nheader: no\ndirected: yes\n")
    assert exit_status(["features", "a -> b -> c -> a", "--config", str(config)]) == 0
    assert "ann (2), bob (2), cy (1)" in capsys.readouterr().out


def test_patterns_in_time_count_events(tmp_path):
    (path := tmp_path / "e.csv").write_text("source,target,t\nx,y,1\nx,y,2\ny,z,3\ny,z,0\n")
    reading = {"directed": True, "time": "t", "within": 5}
    cells = gminer.features(path, "a -> b -> c", **reading).to_sparse().toarray()
    assert cells.tolist() == [[2, 0, 0], [0, 2, 0], [0, 0, 2]]
    with pytest.raises(gminer.InputError, match="induced"):
        gminer.features(path, "a -> b -> c", induced=True, **reading)
    static = gminer.mine(path, minsup=1, max_edges=2, directed=True)
    with pytest.raises(gminer.InputError, match="no order in time"):
        gminer.features(path, static, **reading)
    timed = gminer.mine(path, minsup=1, max_edges=2, **reading)
    in_all = sum(row.images * row.n_vertices for row in timed)
    assert gminer.features(None, timed).to_sparse().sum() == in_all
    with pytest.raises(gminer.InputError, match="time"):
        gminer.features(static.graph, timed)


def test_a_run_without_patterns_gives_the_ids_alone(tmp_path):
    found = gminer.features(None, gminer.mine(clique(3), minsup=9), out=tmp_path / "t.csv")
    assert found.to_sparse().shape == (3, 0)
    assert (tmp_path / "t.csv").read_text().split() == ['"id"', '"0"', '"1"', '"2"']


def test_the_graphlet_orbits_of_krogan_are_orcas(shared):
    """The figures are of what `orca node 4` writes, with the proteins in the order of their ids."""
    lines = (ROOT / "examples/graphlets.txt").read_text().splitlines()
    graphlets = [line for line in lines if line.startswith("a")][:9]
    found = gminer.features(shared / "data/krogan/Krogan-2006.txt", graphlets, induced=True)
    cells = found.to_sparse().toarray().astype("<i8")
    assert cells.shape == (2674, 15) and cells.sum(axis=0)[[0, 3, 14]].tolist() == [
        14150,
        20856,
        41496,
    ]
    assert (
        hashlib.sha256(cells.tobytes()).hexdigest().startswith("2fb7fd8510f7c2e136f859693877b53c")
    )
