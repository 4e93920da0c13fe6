"""A result folder of patterns in time opens whole. Nothing in `format-2` may ever be written again.

It is the output of this command, with neutral paths. `rows.jsonl` is what `show --json` printed:

    gminer mine events.csv --directed --time time --within 60 --carry amount --minsup 2 \\
        --max-edges 3 --significance 19 --out found
"""

import json
import shutil
from pathlib import Path

import pytest

import gminer

RELEASED = Path(__file__).parent / "format-2"
ROWS = [json.loads(line) for line in (RELEASED / "rows.jsonl").read_text().splitlines()]


@pytest.fixture
def result(tmp_path):
    return gminer.read_result(shutil.copytree(RELEASED / "found", tmp_path / "found"))


def test_every_field_of_every_row_is_read(result):
    assert (result.run["format"], result.complete) == (2, True)
    assert [{name: row.to_dict()[name] for name in ROWS[0]} for row in result] == ROWS
    assert all(row.timed for row in result)


def test_two_orders_of_one_cycle_stay_apart(result):
    cycles = {str(row.pattern): row.images for row in result if row.n_edges == 3}
    assert cycles == {"a -> b -> c -> a": 3, "a -> b, c -> a, b -> c": 2}


def test_its_report_is_made_again_with_its_examples(result, tmp_path):
    page = result.report(out=tmp_path / "again.html").read_text()
    assert all(row["id"] in page for row in ROWS)
    assert not result.notes


def test_the_same_search_gives_the_same_ids_and_supports():
    options = {"directed": True, "time": "time", "within": 60, "minsup": 2, "max_edges": 3}
    rows = gminer.mine(RELEASED / "events.csv", **options)
    found = {row.id: (str(row.pattern), row.images, pytest.approx(row.support)) for row in rows}
    assert found == {row["id"]: (row["pattern"], row["images"], row["support"]) for row in ROWS}
