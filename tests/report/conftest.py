import shutil
from types import SimpleNamespace

import pytest
from sample_runs import NASTY, mined, random_graph

from gminer.cli import exit_status


@pytest.fixture(scope="session")
def sample(tmp_path_factory):
    """A directed run with labels on vertices and edges. Tests don't change it."""
    folder = tmp_path_factory.mktemp("sample")
    labels, edges = random_graph()
    rows = mined(folder, labels, edges)
    return SimpleNamespace(out=folder / "out", rows=rows, labels=labels, edges=edges)


@pytest.fixture(scope="session")
def nasty(tmp_path_factory):
    """A run whose labels and ids would be markup, escape codes or formulas somewhere."""
    folder = tmp_path_factory.mktemp("nasty")
    edges = [(v, (v + 1) % len(NASTY), label) for v, label in enumerate(NASTY)]
    rows = mined(folder, NASTY, edges, [f"<b>{label}" for label in NASTY], directed=False)
    return SimpleNamespace(out=folder / "out", rows=rows)


@pytest.fixture
def copied(sample, tmp_path):
    return shutil.copytree(sample.out, tmp_path / "out")


@pytest.fixture
def command(capsys):
    """Run a command in this process, and return its status, stdout and stderr."""

    def run(*arguments):
        return exit_status(list(map(str, arguments))), *capsys.readouterr()

    return run
