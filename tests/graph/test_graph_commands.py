import gzip
import json
import subprocess
import sys

import pytest
from click.testing import CliRunner
from graph_views import edges_of, labels_of, save

from gminer.cli import main
from gminer.graph.load import read_graph


def run(*arguments, **options):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False, **options)


def test_info_reads_standard_input():
    data = gzip.compress(b"a b x\nb a x\nb c y\nc d y\ne e y\n")
    result = run("info", "-", "--edge-label", 3, "--json", input=data)
    assert json.loads(result.stdout) == {
        "vertices": 5,
        "edges": 3,
        "directed": False,
        "self_loops": 1,
        "duplicates": 1,
        "vertex_labels": {},
        "edge_labels": {"y": 2, "x": 1},
        "parts": 1,
        "notes": [
            "No header was assumed: line 1 is data.",
            "Edges are from column 1 to column 2.",
            "Rows in opposite directions were merged for 1 edge. "
            "If direction matters, give --directed.",
        ],
    }
    assert "Merged 1 repeated edge and dropped 1 self-loop." in result.stderr


def test_labels_cannot_steer_the_terminal():
    result = run("info", "-", "--edge-label", 3, input="a b \x1b[2J\n", color=True)
    assert "1 edge label: \\x1b[2J (1)." in result.stdout


def test_generate_writes_one_graph_in_either_format(tmp_path):
    for name in ("g.edgelist", "g.lg"):
        run("generate", "barabasi", "--vertices", 40, "--seed", 2, "--out", tmp_path / name)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["g.edgelist", "g.labels", "g.lg"]
    one, other = read_graph(tmp_path / "g.edgelist"), read_graph(tmp_path / "g.lg")
    assert (one.n_vertices, one.n_edges, len(one.vertex_labels)) == (40, 185, 4)
    assert (edges_of(one), labels_of(one)) == (edges_of(other), labels_of(other))


def test_convert_says_how_to_read_what_it_wrote(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save(tmp_path, "in.lg", "v 0 a\nv 1 b\nv 2 b\nd 1 0 x\n")
    result = run("convert", "in.lg", "--out", "g.edgelist")
    assert (tmp_path / "g.edgelist").read_text() == "1 0 x\n"
    assert (tmp_path / "g.labels").read_text() == "0 a\n1 b\n2 b\n"
    assert "gminer info g.edgelist --directed --edge-label 3 --keep-isolated" in result.stderr


def test_info_and_convert_take_a_config(tmp_path):
    save(tmp_path, "in.txt", "a b x\nb a y\n")
    config = save(tmp_path, "g.yaml", "graph: in.txt\ndirected: true\nedge_label: 3\n")
    facts = json.loads(run("info", "--config", config, "--json").stdout)
    assert (facts["directed"], facts["edge_labels"]) == (True, {"x": 1, "y": 1})
    other = save(tmp_path, "other.txt", "a b z\n")
    facts = json.loads(run("info", other, "--config", config, "--undirected", "--json").stdout)
    assert (facts["directed"], facts["edge_labels"]) == (False, {"z": 1})
    config.write_text(config.read_text() + "out: g.lg\n")
    run("convert", "--config", config)
    assert edges_of(read_graph(tmp_path / "g.lg")) == {("a", "b", "x"), ("b", "a", "y")}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["info"], "No graph is given."),
        (["convert", "--out", "g.lg"], "No graph is given."),
        (["convert", "gone.txt"], "Name the file to write"),
        (["info", "gone.txt"], "gone.txt: No such file or directory. Check the path."),
        (["convert", "gone.txt", "--out", "g.xlsx"], "g.xlsx: end the name in .lg,"),
    ],
)
def test_bad_input_is_one_line_and_status_2(gminer_command, arguments, message):
    result = gminer_command(*arguments)
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    assert result.stderr.startswith(f"Error: {message}")


def test_reading_text_imports_nothing_heavy(tmp_path):
    save(tmp_path, "g.csv", 'source,target,w\n"a,1",b,1\n')
    save(tmp_path, "g.labels", "b x\n")
    save(tmp_path, "h.lg", "t # 0\nv 0 a\nv 1 a\ne 0 1 x\n")
    script = (
        "import sys; from gminer.graph.load import read_graph; "
        "read_graph('g.csv', where='w>0'); read_graph('h.lg'); "
        "print({'pandas', 'igraph', 'networkx', 'numba', 'pyarrow.parquet'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path).strip() == b"set()"
