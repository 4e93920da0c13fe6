import shutil
from types import SimpleNamespace

import browser as chromium
import pytest
from sample_runs import NASTY, mined, random_graph

import gminer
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


@pytest.fixture(scope="session")
def molecules(tmp_path_factory):
    """Three graphs, of which two are a ring with a long tail. Some labels start as others do."""
    folder, lines = tmp_path_factory.mktemp("molecules"), []
    for at, size in enumerate((22, 22, 3)):
        labels = ["12", "1", "C", "Cl", *["2"] * size][:size]
        edges = [(v - 1, v) for v in range(1, size)] + [(0, 5)] * (size > 5)
        lines += f"t # {at}", *(f"v {v} {label}" for v, label in enumerate(labels))
        lines += (f"e {a} {b} 0" for a, b in edges)
    (folder / "some.lg").write_text("\n".join(lines))
    options = {"measure": "graphs", "minsup": "50%", "max_vertices": "all", "jobs": 1}
    rows = list(gminer.mine(folder / "some.lg", out=folder / "out", **options))
    return SimpleNamespace(out=folder / "out", rows=rows)


@pytest.fixture(scope="session")
def one_browser(tmp_path_factory):
    if not (chromium.CHROMIUM and chromium.DRIVER):
        pytest.skip("chromium and chromedriver are not on PATH")
    with chromium.started(tmp_path_factory.mktemp("profile")) as started:
        yield started


@pytest.fixture
def browser(one_browser):
    yield one_browser
    assert one_browser.errors() == []


@pytest.fixture
def copied(sample, tmp_path):
    return shutil.copytree(sample.out, tmp_path / "out")


@pytest.fixture
def command(capsys):
    """Run a command in this process, and return its status, stdout and stderr."""

    def run(*arguments):
        return exit_status(list(map(str, arguments))), *capsys.readouterr()

    return run
