"""The experiments' rules, on small configs."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from batch_runs import saved_run

from gminer.cli import exit_status
from gminer.config.files import configure
from gminer.config.search import MineOptions
from gminer.datasets.catalogue import catalogue

ROOT = Path(__file__).resolve().parents[2]


def test_every_config_is_valid_and_names_a_dataset():
    configs = sorted((ROOT / "configs").glob("*.yaml"))
    assert {path.stem for path in configs} == set(catalogue()) - {"citeseer", "facebook-ego"}
    for path in configs:
        options = configure(MineOptions, path, {})
        assert Path(options.graph).resolve() == ROOT / "data" / path.stem / "graph.lg"


def test_make_redoes_only_what_is_stale_or_incomplete(tmp_path):
    for folder in "configs", "my copies", "venv":
        (tmp_path / folder).mkdir()
    (tmp_path / "venv/installed").touch()
    for name in "barabasi-2", "barabasi-3", "dblp-0305":
        (tmp_path / f"configs/{name}.yaml").write_text("minsup: 5%\nmax_vertices: 2\n")
    runs = tmp_path / "results/experiments"

    def make(*arguments):
        """Return the status, the runs that were mined, and the output."""
        settings = "VENV=venv", f"GMINER={sys.executable} -m gminer", "DATA=my copies"
        only = "ONLY=barabasi-2 barabasi-3 dblp-0305"
        done = subprocess.run(
            ["make", "-j2", "-f", ROOT / "experiments.mk", *settings, only, *arguments],
            cwd=tmp_path,
            env={name: value for name, value in os.environ.items() if "MAKE" not in name},
            capture_output=True,
            text=True,
        )
        mined = [path.stem for path in runs.glob("*.txt") if f"Mining {path.stem}." in done.stderr]
        return done.returncode, sorted(mined), done

    status, mined, done = make("barabasi", "dblp")
    assert (status, mined) == (0, ["barabasi-2", "barabasi-3"])
    assert "Skipping dblp-0305" in done.stderr and "dblp0305.txt" in done.stderr
    table = [line.split() for line in done.stdout.splitlines()]
    assert [cells[:7] + cells[-1:] for cells in table[1:]] == [
        ["dblp-0305", "not", "run", "run"],
        ["barabasi-2", "100", "485", "5", "14", "14", "14", "complete"],
        ["barabasi-3", "1,000", "4,985", "50", "14", "14", "14", "complete"],
    ]
    assert make("barabasi")[:2] == (0, [])

    (tmp_path / "configs/barabasi-2.yaml").write_text("minsup: 6%\nmax_vertices: 2\n")
    status, mined, done = make("barabasi", "TIME_LIMIT=0.000001s")
    assert (status, mined) == (2, ["barabasi-2"]) and "not complete: time limit" in done.stdout

    (runs / "barabasi-3/patterns.parquet").unlink()
    assert make("barabasi")[:2] == (0, ["barabasi-2", "barabasi-3"])
    run = saved_run(runs / "barabasi-2")
    assert (run["threshold"], run["complete"]) == (6, True)


@pytest.mark.parametrize("text", ["{}", '{"tool": "gminer"}'])
def test_the_table_refuses_what_is_no_run(tmp_path, capsys, text):
    (tmp_path / "run.json").write_text(text)
    assert exit_status(["runs", str(tmp_path)]) == 2
    assert "run.json" in capsys.readouterr().err
