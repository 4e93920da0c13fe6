"""Folders of release 0.1.0 under other options open whole. They may never be written again.

Each is that release's output, without its page and journal and with neutral paths. NAME.jsonl.gz is
what its `show --json` printed.

    gminer mine g.edgelist --directed --minsup 5 --max-vertices 3 --out directed
    gminer mine many.lg --measure graphs --minsup 3 --max-vertices 4 --out many
    gminer mine g.edgelist --top 7 --min-vertices 3 --max-vertices 4 --out top
    gminer mine big.edgelist --minsup 5 --max-vertices 7 --time-limit 4s --out stopped
"""

import gzip
import json
import shutil
from pathlib import Path

import pytest

from gminer.cli import exit_status

RELEASED = Path(__file__).parent / "format-1-options"


@pytest.mark.parametrize(
    ("name", "n_rows"), [("directed", 31), ("many", 20), ("top", 7), ("stopped", 291)]
)
def test_it_opens_whole(name, n_rows, tmp_path, capsys):
    folder = shutil.copytree(RELEASED / name, tmp_path / name)
    with gzip.open(RELEASED / f"{name}.jsonl.gz") as file:
        rows = list(map(json.loads, file))
    assert len(rows) == n_rows

    assert exit_status(["show", str(folder), "--json"]) == 0
    shown, said = capsys.readouterr()
    assert [
        {key: row[key] for key in rows[0]} for row in map(json.loads, shown.splitlines())
    ] == rows
    assert ("not complete" in said) == (name == "stopped")

    assert exit_status(["report", str(folder)]) == 0
    page = (folder / "report.html").read_text()
    assert all(row["id"] in page for row in rows)
