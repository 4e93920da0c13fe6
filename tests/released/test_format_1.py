"""A result folder of release 0.1.0 opens whole. Nothing in `format-1` may ever be written again.

It is the output of these commands, and `rows.jsonl` is what that release's `show --json` printed:

    gminer generate barabasi --vertices 60 --edges-per-vertex 2 --labels 2 --out graph.edgelist
    gminer mine graph.edgelist --minsup 2 --max-vertices 4 --significance 19 --out found
"""

import csv
import json
import shutil
from pathlib import Path

import pytest

import gminer
from gminer.cli import exit_status

RELEASED = Path(__file__).parent / "format-1"
ROWS = [json.loads(line) for line in (RELEASED / "rows.jsonl").read_text().splitlines()]


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(RELEASED / "found", tmp_path / "found")


def released_fields(records):
    return [{name: record[name] for name in ROWS[0]} for record in records]


def test_every_field_of_every_row_is_read(folder):
    result = gminer.read_result(folder)
    assert len(ROWS) == 42
    assert released_fields(row.to_dict() for row in result) == ROWS
    assert (result.complete, result.threshold) == (True, 2)
    assert [level["frequent"] for level in result.levels] == [2, 3, 8, 29]
    assert result.run == json.loads((folder / "run.json").read_text())
    assert result.ranked("p_value")[0].to_dict()["p_value"] == min(row["p_value"] for row in ROWS)


def test_the_commands_take_it(folder, tmp_path, capsys):
    assert exit_status(["show", str(folder), "--json"]) == 0
    assert released_fields(map(json.loads, capsys.readouterr().out.splitlines())) == ROWS
    assert exit_status(["show", str(folder), "--sort", "z_score"]) == 0
    table = capsys.readouterr().out
    assert all(row["id"] in table for row in ROWS)
    assert exit_status(["runs", "--check", str(folder)]) == 0
    assert exit_status(["export", str(folder), "--out", str(tmp_path / "rows.csv")]) == 0
    with (tmp_path / "rows.csv").open() as file:
        exported = [(line["id"], float(line["q_value"])) for line in csv.DictReader(file)]
    assert exported == [(row["id"], row["q_value"]) for row in ROWS]


@pytest.mark.parametrize("graph", [None, RELEASED / "graph.edgelist"])
def test_its_report_is_made_again_with_its_examples(folder, graph):
    (folder / "report.html").unlink()
    result = gminer.read_result(folder)
    page = result.report(graph).read_text()
    assert all(row["id"] in page for row in ROWS)
    assert not result.notes


def test_the_same_search_gives_the_same_ids_and_supports():
    rows = gminer.mine(RELEASED / "graph.edgelist", minsup=2, max_vertices=4)
    found = {row.id: (str(row.pattern), row.images, pytest.approx(row.support)) for row in rows}
    assert found == {row["id"]: (row["pattern"], row["images"], row["support"]) for row in ROWS}
