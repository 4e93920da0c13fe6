"""What a user waits for before any mining: start-up, compiling and loading."""

import json
import tempfile

from benchmarks.commands import GMINER, check, line, race, run_once, table
from benchmarks.workloads import barabasi

FIRST_RUN = "--minsup 2% --max-vertices 4 --tau 100 --json"


def tiny_command():
    return f"{GMINER} mine {barabasi(2)} --minsup 10 --max-vertices 3 --json"


def warm_the_cache():
    for measure in "nu", "mni":
        run_once(f"{GMINER} mine {barabasi(2)} {FIRST_RUN} --measure {measure}")


def start_up(arguments):
    table("command", "time")
    commands = [
        f"{GMINER} --help",
        tiny_command(),
        f"{GMINER} info {barabasi(6, 'edgelist')} --json",
    ]
    asking, tiny, loading = race(commands, arguments.repeats)
    check(json.loads(loading.output)["edges"] == 4_999_985, "edges were lost")
    with tempfile.TemporaryDirectory() as empty:
        first = run_once(f"{GMINER} mine {barabasi(2)} {FIRST_RUN}", NUMBA_CACHE_DIR=empty)
    line("`gminer --help`", asking)
    line(f"mine a graph of 100 vertices ({len(tiny.rows)} patterns)", tiny)
    line("the first run, which compiles", first)
    line("load 5 million edges and their labels file", loading)
