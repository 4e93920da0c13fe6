"""FMN weights beside the whole LP in CBC, and MinVar, on large random tables.

    python -m benchmarks.weights [--rows 1000000] [--minvar-rows 100000] [--cbc-limit 60]

Times are CPU seconds, after compiling. Both solvers get the same LP of the distinct rows, and CBC's
process ends at the limit. The second ratio also charges gminer alone for making that LP from ids.
"""

import argparse
import multiprocessing
import resource
import signal
import time
import tracemalloc

import mip
import numpy as np

from gminer import stats
from gminer.config.stats import ExampleOptions
from gminer.stats import intervals
from gminer.stats.schemes import weigh
from gminer.stats.source import read_examples

SHARING = {"heavy-tailed": 1.0, "even": 0.0}  # the exponent of an object's popularity
OBJECTS = ("person", "movie", "cinema")
OBJECTS_PER_ROW = 0.3  # in each column
GAP = 1e-3


def random_table(rows, exponent):
    return stats.heavy_tailed_rows(
        rows, dict.fromkeys(OBJECTS, int(rows * OBJECTS_PER_ROW)), exponent
    )


def timed_weights(table, **options):
    began = time.process_time()
    result = stats.weights(table, OBJECTS, **options)
    return result, time.process_time() - began


def solve_in_cbc(columns, limit, answers):
    began = time.process_time()
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_CPU, (int(began) + 1 + limit, resource.RLIM_INFINITY))
    # A plain model: the miner's own starts warm, which makes CBC slower on a whole LP.
    model = mip.Model(sense=mip.MAXIMIZE, solver_name="CBC")
    model.verbose = 0
    users = [[] for _ in range(columns.n_resources)]
    for objects in columns.entries.reshape(-1, len(OBJECTS)).tolist():
        variable = model.add_var(obj=1.0)
        for each in objects:
            users[each].append(variable)
    for variables in users:
        model.add_constr(mip.LinExpr(expr=dict.fromkeys(variables, 1.0), const=-1.0, sense="<"))
    model.optimize(relax=True)
    answers.put((model.objective_value, time.process_time() - began))


def timed_cbc(columns, limit):
    """Return the optimum and the time, or None and the limit."""
    context = multiprocessing.get_context("spawn")
    answers = context.SimpleQueue()
    process = context.Process(target=solve_in_cbc, args=(columns, limit, answers))
    process.start()
    process.join()
    if process.exitcode == -signal.SIGXCPU:
        return None, limit
    if process.exitcode:
        raise SystemExit(f"CBC's process ended with status {process.exitcode}.")
    return answers.get()


def measure_fmn(name, table, limit):
    options = ExampleOptions(objects=list(OBJECTS))
    began = time.process_time()
    graph = read_examples(table, options).hypergraph(options)
    prepared = time.process_time()
    edge_weights, size, upper = weigh(graph, "fmn", GAP)
    weights = graph.share(edge_weights)
    solving, in_all = time.process_time() - prepared, time.process_time() - began
    assert max(np.bincount(ids, weights).max() for ids in table.values()) <= 1 + 1e-9
    assert abs(weights.sum() - size) <= 1e-9 * size and upper - size <= GAP * upper

    optimum, theirs = timed_cbc(graph.edges, limit)
    assert optimum is None or size * (1 - 1e-6) <= optimum <= upper * (1 + 1e-6)
    over = "over " if optimum is None else ""
    print(
        f"FMN, {len(weights):,} rows, {name}: ν* {size:,.1f} within {1 - size / upper:.3%}. "
        f"CBC {over}{theirs:.0f} s; gminer {solving:.1f} s, {over}{theirs / solving:.0f}×; "
        f"from the table {in_all:.1f} s, {over}{theirs / in_all:.0f}×",
        flush=True,
    )


def measure_renaming(name, table):
    """Time the default weights, and bound how far other ids could move a mean."""
    result, seconds = timed_weights(table)
    random = np.random.default_rng(0)
    renamed, _ = timed_weights(
        {column: random.permutation(ids.max() + 1)[ids] for column, ids in table.items()}
    )
    one, other = (each.weights / each.effective_sample_size for each in (result, renamed))
    half_width, _ = intervals.guaranteed_margin(result.interval_sample_size, 1, None, 0.95)
    moved = abs(one - other).sum() / 2 / half_width
    assert moved < 0.1
    print(
        f"FMN by default, {result.rows:,} rows, {name}: {seconds:.1f} s; "
        f"renaming moves a mean by at most {moved:.0e} of the half-width",
        flush=True,
    )


def measure_minvar(name, table):
    result, seconds = timed_weights(table, scheme="minvar")
    size, shares = result.effective_sample_size, result.weights / result.weights.sum()
    worst = max((np.bincount(ids, shares) ** 2).sum() for ids in table.values())
    assert abs(worst * size - 1) <= 1e-9
    tracemalloc.start()  # in a run of its own, since tracing takes time
    timed_weights(table, scheme="minvar")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    print(
        f"MinVar, {result.rows:,} rows, {name}: size {size:,.1f} within "
        f"{1 - size / result.upper:.0e} in {seconds:.1f} s; at most {peak / 1e6:.0f} MB of arrays",
        flush=True,
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--minvar-rows", type=int, default=100_000)
    parser.add_argument("--cbc-limit", type=int, default=60, help="CPU seconds for each table")
    options = parser.parse_args()
    for scheme in ("fmn", "minvar"):
        timed_weights(random_table(100, 0), scheme=scheme)
    for name, exponent in SHARING.items():
        measure_minvar(name, random_table(options.minvar_rows, exponent))
    for name, exponent in SHARING.items():
        table = random_table(options.rows, exponent)
        measure_renaming(name, table)
        measure_fmn(name, table, options.cbc_limit)


if __name__ == "__main__":
    main()
