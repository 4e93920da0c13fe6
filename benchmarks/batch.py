"""What batch runs cost: memory, the journal, a cluster, and where more workers stop helping.

    python -m benchmarks.batch [memory] [cluster] [scaling] [--config FILE.yaml]

With no part named, all three run. `cluster` and `scaling` mine the config's run, or else a Barabási
graph. Runs that are compared must give the same rows.
"""

import argparse
import heapq
import json
import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
import pyarrow.parquet as pq

from benchmarks.local_cluster import LocalCluster
from gminer.config.files import configure
from gminer.config.graph import GraphOptions
from gminer.config.model import narrow
from gminer.config.search import MineOptions
from gminer.graph.generate import barabasi
from gminer.graph.load import load_graph
from gminer.graph.write import write_graph
from gminer.matching.index import Index
from gminer.mining.run import Run
from gminer.pipeline import stages
from gminer.runtime.cluster import packed
from gminer.runtime.executor import Executor

WORKERS = 2
DEFAULT_RUN = "graph: graph.lg\nminsup: 0.1%\nshape: cyclic\nmax_edges: 5\n"


def mine(*arguments):
    """Return the wall seconds, peak MiB and own CPU seconds of one command."""
    command = [sys.executable, "-m", "gminer", "mine", *map(str, arguments)]
    began = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, command
    mebibytes = usage.ru_maxrss / (1 << 20 if sys.platform == "darwin" else 1 << 10)
    return time.perf_counter() - began, mebibytes, usage.ru_utime + usage.ru_stime


def memory(scratch, _):
    """The same graph with ever more labels, so that only the last level's width changes."""
    print("labels  candidates  frequent  peak MiB  seconds  journal MiB  replay MiB  replay s")
    for labels in 4, 30, 60:
        graph, out = scratch / f"{labels}.lg", scratch / f"memory-{labels}"
        write_graph(barabasi(10_000, 5, labels), graph)
        run = graph, "--minsup", 10, "--max-vertices", 3, "--shape", "tree", "--out", out
        (seconds, peak, _), (replay_seconds, replay_peak, _) = mine(*run), mine(*run)
        level = json.loads((out / "run.json").read_text())["levels"][-1]
        size = (out / "gminer.journal").stat().st_size / (1 << 20)
        print(
            f"{labels:6}  {level['candidates']:10,}  {level['frequent']:8,}  {peak:8.0f}  "
            f"{seconds:7.1f}  {size:11.1f}  {replay_peak:10.0f}  {replay_seconds:8.1f}"
        )


def cluster(scratch, config):
    """Two workers of one thread against two threads. The workers start cold."""
    local, _, local_cpu = mine("--config", config, "--jobs", WORKERS, "--out", scratch / "local")
    with LocalCluster(scratch) as dask:
        for _ in range(WORKERS):
            dask.add_worker()
        with dask.client() as client:
            client.wait_for_workers(WORKERS, timeout=60)
        before = _cpu_seconds(dask.processes)
        remote, _, own = mine(
            "--config", config, "--scheduler", dask.address, "--out", scratch / "remote"
        )
        remote_cpu = own + _cpu_seconds(dask.processes) - before
    rows = [pq.read_table(scratch / name / "patterns.parquet") for name in ("local", "remote")]
    assert rows[0].equals(rows[1])
    print(f"threads {local:.1f} s, cluster {remote:.1f} s: {remote / local - 1:+.1%}")
    print(
        f"in CPU time {local_cpu:.1f} s and {remote_cpu:.1f} s: {remote_cpu / local_cpu - 1:+.1%}"
    )
    print(f"the same {len(rows[0]):,} rows; the client used {own:.1f} s of CPU")


def _cpu_seconds(processes):
    return sum(sum(psutil.Process(process.pid).cpu_times()[:2]) for process in processes)


class Recorder(Executor):
    """Notes each task's CPU time, wave by wave, and the size of what would be sent."""

    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.waves, self.sent = [], 0

    def map_with_pauses(self, function, items, task_of, limit):
        def timed(context, task):
            began = time.thread_time()
            return function(context, task), time.thread_time() - began, len(packed(task)[0])

        self.waves.append(wave := [])
        for item, (result, seconds, size) in filter(
            None, super().map_with_pauses(timed, items, task_of, limit)
        ):
            wave.append(seconds)
            self.sent += size
            yield item, result


def scaling(_, config):
    """Replay the measured tasks on n threads. A wave waits for its slowest task."""
    options = configure(MineOptions, config, {})
    graph = load_graph(options.graph, narrow(options, GraphOptions))
    for limit in {"max_edges": 3, "max_vertices": 3}, {}:  # the first run loads the kernels
        options = configure(MineOptions, config, limit)
        recorder, began = Recorder(Index.of(graph), options), time.thread_time()
        for _ in stages(Run(graph, options), recorder):
            pass
    serial = time.thread_time() - began
    tasks = sorted(seconds for wave in recorder.waves for seconds in wave)
    print(
        f"{len(tasks):,} tasks in {sum(map(bool, recorder.waves))} waves: {sum(tasks):.1f} s in "
        f"all, median {1000 * tasks[len(tasks) // 2]:.1f} ms, longest {tasks[-1]:.2f} s, "
        f"{recorder.sent / len(tasks) / 1000:.1f} kB each to send"
    )
    print(f"the client's own work is {serial:.1f} s")
    for threads in 2, 10, 25, 50, 100, 1000:
        # The client makes candidates while the workers measure, so the slower of the two counts.
        seconds = max(sum(_makespan(wave, threads) for wave in recorder.waves), serial)
        print(
            f"{threads:5} threads: at least {seconds:6.1f} s, {sum(tasks) / seconds:5.1f} times one"
        )


def _makespan(tasks, threads):
    free = [0.0] * threads
    for seconds in tasks:
        heapq.heapreplace(free, free[0] + seconds)
    return max(free)


def main():
    parts = {part.__name__: part for part in (memory, cluster, scaling)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="|".join(parts))
    parser.add_argument("--config", type=Path, help="the run for `cluster` and `scaling`")
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(parts):
        parser.error(f"there is no part {min(unknown)}")
    with TemporaryDirectory() as folder:
        scratch = Path(folder)
        write_graph(barabasi(10_000), scratch / "graph.lg")
        (scratch / "run.yaml").write_text(DEFAULT_RUN)
        mine(scratch / "graph.lg", "--minsup", "1%", "--max-vertices", 3)  # fills the kernel cache
        for name in arguments.parts or parts:
            parts[name](scratch, arguments.config or scratch / "run.yaml")


if __name__ == "__main__":
    main()
