"""A small run with some hundreds of rows, and ways to look at its folder."""

import json
import signal
import subprocess
import sys
from functools import cache

import pyarrow.parquet as pq

import gminer
from gminer.graph.generate import barabasi

GRAPH = barabasi(120, 2, 6, seed=1)
OPTIONS = {"minsup": 2, "max_vertices": 4}
FLAGS = ["--minsup", "2", "--max-vertices", "4"]


@cache
def unbroken(**changes):
    return gminer.mine(GRAPH, **OPTIONS | changes).to_arrow()


def mine_into(folder, graph=GRAPH, **changes):
    """Return the finished run."""
    mining = gminer.iter_mine(graph, out=folder, **OPTIONS | changes)
    for _ in mining.rows:
        pass
    return mining


def saved_rows(folder):
    return pq.read_table(folder / "patterns.parquet").to_pylist()


def saved_run(folder):
    return json.loads((folder / "run.json").read_text())


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def started(*arguments):
    """Start the command. Its --json rows fill the pipe, so it can't end before they are read."""
    return subprocess.Popen(
        [sys.executable, "-m", "gminer", "mine", *map(str, arguments), "--json"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # as in a terminal
    )
