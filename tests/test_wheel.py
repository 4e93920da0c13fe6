"""What users install is whole: the command, its kernels, its page, its catalogue and its types."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from hatchling.builders.wheel import WheelBuilder


def test_an_installed_wheel_mines_a_graph(tmp_path):
    [wheel] = WheelBuilder(str(Path(__file__).parents[1])).build(
        directory=str(tmp_path), versions=["standard"]
    )
    site = tmp_path / "site"

    def run(*command):
        environment = os.environ | {"PYTHONPATH": str(site)}
        done = subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    offline = "--no-deps", "--no-index", "--no-compile", "--disable-pip-version-check"
    run(sys.executable, "-m", "pip", "install", *offline, "--target", site, wheel)
    assert run(sys.executable, "-c", "import gminer; print(gminer.__file__)").startswith(str(site))
    assert (site / "gminer/py.typed").exists()

    (tmp_path / "triangle.txt").write_text("a b\nb c\nc a\n")
    rows = run(site / "bin/gminer", "mine", "triangle.txt", "--minsup=1.5", "--json", "--out=found")
    assert [json.loads(row)["support"] for row in rows.splitlines()] == pytest.approx([3, 1.5])
    assert "a -- b" in (tmp_path / "found/report.html").read_text()
    assert "citeseer" in run(site / "bin/gminer", "datasets", "list")
