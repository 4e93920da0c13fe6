"""Times whole commands: start-up included, with the peak memory of the process."""

import json
import os
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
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


def run_once(command, folder=None, statuses=(0,), **environment):
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        began = time.perf_counter()
        process = subprocess.Popen(
            shlex.split(command),
            stdout=output,
            stderr=errors,
            cwd=folder,
            env=os.environ | environment,
        )
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - began
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        errors.seek(0)
        check(process.returncode in statuses, f"{command} failed:\n{errors.read()[-2000:]}")
        kilobytes = usage.ru_maxrss / (1024 if sys.platform == "darwin" else 1)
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
