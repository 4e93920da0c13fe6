"""Odd paths, file systems and installations change no result, and nothing is cut in silence."""

import errno
import fcntl
import json
import os
import sys
from pathlib import Path

import pyarrow.parquet as pq
import pytest
from inputs import clique

import gminer
from gminer.mining import query


@pytest.fixture
def home(run, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    (tmp_path / "home").mkdir()
    for name in "graph.edgelist", "pattern.json":
        Path(name).rename(tmp_path / "home" / name)
    Path("home/types.csv").write_text("id,type\nn0,x\nn1,x\nn2,y\nn3,y\n")
    Path("home/run.yaml").write_text("minsup: 2\ngraph: ~/graph.edgelist")
    return tmp_path / "home"


def test_a_tilde_is_the_home_folder_in_every_path(run, home):
    for line in [
        "mine --config=~/run.yaml --labels=~/types.csv --out=~/found",
        "report ~/found --graph=~/graph.edgelist --labels=~/types.csv",
        "export ~/found --out=~/rows.csv",
        "runs ~/found --check",
        "support ~/pattern.json --graph=~/graph.edgelist --occurrences=~/images.csv",
        "draw ~/pattern.json --out=~/drawing.svg",
        "convert ~/graph.edgelist --labels=~/types.csv --names=~/types.csv --out=~/new.parquet",
        "generate barabasi --vertices 20 --out=~/random.lg",
        "datasets get barabasi-2 --to=~/set",
        "weights home/types.csv --objects id --out=~/weighted.csv",
    ]:
        status, _, err = run(line)
        assert status == 0, (line, err)
    gminer.support("~/graph.edgelist", "a -- b").write_occurrences("~/edges.csv")
    assert [path.name for path in Path().iterdir()] == ["home"]
    assert {path.name for path in home.iterdir()} >= {
        *("found", "rows.csv", "images.csv", "drawing.svg", "new.parquet", "random.lg", "set"),
        *("weighted.csv", "edges.csv"),
    }


@pytest.mark.parametrize("out", ["run-10:30", "s3:results", "~nobody-here"])
def test_a_folder_may_have_any_name(run, out):
    for size in 2, 3:
        assert run(f"mine graph.edgelist --minsup 1 --max-vertices {size} --out {out}")[0] == 0
    assert run(f"mine graph.edgelist --minsup 1 --time-limit 0.000001s --out {out}")[0] == 3
    assert run(f"report {out}")[0] == run(f"export {out} --out {out}.parquet")[0] == 0
    assert len(gminer.read_result(out)) == len(pq.read_table(Path(f"{out}.parquet").resolve())) == 4


def test_a_file_system_without_locks_is_used_all_the_same(run, monkeypatch):
    def refuse(*_):
        raise OSError(errno.ENOLCK, "No locks available")

    monkeypatch.setattr(fcntl, "flock", refuse)
    assert run("mine graph.edgelist --minsup 2 --out found")[0] == 0
    assert len(gminer.read_result("found")) == 2


@pytest.mark.parametrize("name", ["._run.json", ".nfs00000000012a", ".ipynb_checkpoints"])
def test_what_other_programs_leave_does_not_block_a_folder(run, name):
    run("mine graph.edgelist --minsup 2 --out found")
    Path("found", name).touch()
    assert run("mine graph.edgelist --minsup 2 --out found")[0] == 0
    assert Path("found", name).exists()


def test_a_solver_that_cannot_be_loaded_gets_one_line(run, gminer_command):
    arguments = "mine", "graph.edgelist", "--minsup", 2, "--precision", "capped", "--out", "found"
    done = gminer_command(*arguments, env=os.environ | {"PMIP_CBC_LIBRARY": "/missing"})
    assert done.returncode == 1
    assert done.stderr.splitlines()[-1].startswith("Error: The solver CBC can't be loaded")
    assert "Traceback" not in done.stderr and "error occurred" not in done.stderr
    assert not json.loads(Path("found/run.json").read_text())["complete"]


def test_a_missing_library_is_named_with_its_cure(monkeypatch):
    result = gminer.mine(clique(4), minsup=2)
    for library, call in ("pandas", result.to_pandas), ("networkx", result[0].pattern.to_networkx):
        monkeypatch.setitem(sys.modules, library, None)
        with pytest.raises(gminer.GminerError, match=f"pip install {library}"):
            call()


def test_occurrences_are_whole_unless_a_limit_is_given(tmp_path):
    stars = 128 * 127 * 126 // 2
    found = gminer.support(clique(128), "a -- b -- c", precision="decide")
    assert len(found.occurrences()) == stars > 1_000_000
    assert found.occurrences(5000).schema.metadata == {b"cut": b"true"}


def test_only_the_command_cuts_a_file_by_default_and_it_says_so(run, monkeypatch):
    monkeypatch.setattr(sys.modules["gminer.cli.support"], "OCCURRENCES_OF_A_COMMAND", 7)
    assert "list is cut" in run("support a--b--c --occurrences cut.parquet")[2]
    found = gminer.support("graph.edgelist", "a -- b -- c", occurrences="whole.parquet")
    assert [len(pq.read_table(f"{name}.parquet")) for name in ("cut", "whole")] == [7, 12]
    assert found.write_occurrences("again.csv").rows == 12


def test_occurrences_that_do_not_fit_name_the_way_to_a_file(monkeypatch):
    monkeypatch.setattr(query, "BYTES_OF_A_TABLE", 40_000)
    found = gminer.support(clique(20), "a -- b -- c")
    with pytest.raises(gminer.InputError, match="write_occurrences"):
        found.occurrences()
    assert len(found.occurrences(1000)) == 1000


def test_a_run_that_is_iterated_warns_of_a_built_in_limit():
    with pytest.warns(gminer.IncompleteWarning, match="low threshold"):
        list(gminer.iter_mine(clique(6), minsup=1))
