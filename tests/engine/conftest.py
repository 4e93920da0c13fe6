import shlex
import sys
from itertools import combinations
from pathlib import Path

import pytest

from gminer.cli import exit_status


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Run a command in this process, in a folder that holds K4 as graph.edgelist."""
    monkeypatch.chdir(tmp_path)
    Path("graph.edgelist").write_text("".join(f"n{a} n{b}\n" for a, b in combinations(range(4), 2)))
    Path("pattern.json").write_text('[["a", "b"], ["b", "c"], ["c", "a"]]')

    def run(line):
        monkeypatch.setattr(sys, "argv", ["gminer", *shlex.split(line)])
        return exit_status(sys.argv[1:]), *capsys.readouterr()

    return run
