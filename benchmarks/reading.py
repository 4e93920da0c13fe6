"""Time `read_graph` on 5 million random edges: python -m benchmarks.reading [EDGES]."""

import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from gminer.graph.load import read_graph

N_VERTICES = 1_000_000
# For each kind of file: its ending, its first line, and a row of two ids and a small number.
FILES = {
    "Edge list, ids up to a million": ("txt", "", "{0} {1}\n"),
    "The same with a rating and a time": ("txt", "", "{0} {1} {2} 1{0:09}\n"),
    "`.lg` with vertex and edge labels": ("lg", "t # 0\n", "e {0} {1} {2}\n"),
    "CSV, text ids": ("csv", "source,target\n", "n{0},n{1}\n"),
    "NetworkX edge list with a `weight`": ("txt", "", "{0} {1} {{'weight': {2}}}\n"),
    "TSV, 13-digit ids": ("tsv", "", "1{0:06}000007\t1{1:06}000007\n"),
    "CSV, quoted ids and Windows line endings": ("csv", "source,target\r\n", '"n{0}","n{1}"\r\n'),
}


def main(n_edges: int = 5_000_000) -> None:
    ends = np.random.default_rng(0).integers(N_VERTICES, size=(n_edges, 2))
    low, high = np.sort(ends[ends[:, 0] != ends[:, 1]]).T
    expected = len(np.unique(low * N_VERTICES + high))
    columns = [*ends.T.tolist(), (ends.sum(axis=1) % 5).tolist()]
    print("| File | Seconds | CPU seconds |\n| --- | --- | --- |")
    for name, (ending, opening, row) in FILES.items():
        if ending == "lg":
            opening += "".join(f"v {i} {i % 4}\n" for i in range(N_VERTICES))
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, f"graph.{ending}")
            path.write_bytes((opening + "".join(map(row.format, *columns))).encode())
            wall, cpu = time.perf_counter(), time.process_time()
            graph = read_graph(path)
            wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
        if graph.n_edges != expected:
            sys.exit(f"{name}: {graph.n_edges:,} edges were read, not {expected:,}.")
        print(f"| {name} | {wall:.1f} | {cpu:.1f} |", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
