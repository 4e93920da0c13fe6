"""Times whole commands: start-up included, with the peak memory of the process."""

import json
import os
import shlex
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

GMINER = shlex.quote(str(Path(sys.executable).with_name("gminer")))


class Timing(NamedTuple):
    seconds: float
    megabytes: float
    output: str

    @property
    def rows(self):
        return [json.loads(line) for line in self.output.splitlines()]

    def __str__(self):
        return f"{self.seconds:.2f} s, {self.megabytes:,.0f} MB"


# A process starts with its parent's peak memory, so each command gets a small parent.
LAUNCHER = """
import os, sys, time
began = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ), 0)
seconds, status = time.perf_counter() - began, os.waitstatus_to_exitcode(status)
print("", seconds, usage.ru_maxrss, status, file=sys.stderr)
"""


def run_once(command, folder=None, statuses=(0,), **environment):
    with tempfile.TemporaryFile("w+") as output:
        errors = subprocess.run(
            [sys.executable, "-S", "-c", LAUNCHER, *shlex.split(command)],
            stdout=output,
            stderr=subprocess.PIPE,
            errors="replace",
            cwd=folder,
            env=os.environ | environment,
            check=True,
        ).stderr
        seconds, peak, status = map(float, errors.split()[-3:])
        check(status in statuses, f"{command} failed:\n{errors[-2000:]}")
        output.seek(0)
        kilobytes = peak / (1024 if sys.platform == "darwin" else 1)
        return Timing(seconds, kilobytes / 1000, output.read())


def race(commands, repeats, folder=None):
    """Run the commands in turn, so that noise hits all alike, and return each one's median."""
    rounds = [[run_once(command, folder) for command in commands] for _ in range(repeats)]
    return [statistics.median_low(timings) for timings in zip(*rounds, strict=True)]


def peers_of(arguments, *names):
    """Those of the named peers that are given, with their commands."""
    given = dict(peer.split("=", 1) for peer in arguments.peer)
    return {name: given[name] for name in names if name in given}


def beside(ours, peers, theirs):
    return "; ".join(
        f"{peer} {timing}: {timing.seconds / ours.seconds:.2f}×"
        for peer, timing in zip(peers, theirs, strict=True)
    )


def check(condition, complaint):
    if not condition:
        sys.exit(f"Wrong answer: {complaint}")


def table(*head):
    print(f"\n| {' | '.join(head)} |\n|{' --- |' * len(head)}")


def line(*cells):
    print(f"| {' | '.join(map(str, cells))} |", flush=True)
