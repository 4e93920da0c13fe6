"""ν* against the published method, `--precision capped --jobs 1`.

That takes hours, so it is estimated from seeded samples of the candidates: one of the patterns
that are reported, and one of the others. A pattern that is cut off counts as the time it had.
"""

import multiprocessing
import random
import shlex
import statistics
import time
from concurrent.futures import ProcessPoolExecutor

from benchmarks.commands import check, line, race, table
from benchmarks.workloads import large_workloads, nu_workloads, wide_workloads

SECONDS_OF_A_SAMPLE = 20


def against_the_baseline(arguments):
    table("workload", "baseline", "of it, reported patterns", "decide", "auto", "exact / within 1%")
    gains = []
    for workload in nu_workloads(arguments.data):
        commands = [workload.command(f"--precision {name}") for name in ("decide", "auto")]
        decide, auto = race(commands, arguments.repeats)
        rows = {row["id"]: row for row in auto.rows}
        check({row["id"] for row in decide.rows} == set(rows), "decide and auto differ")
        check(workload.patterns in (None, len(rows)), f"{workload.name} has {len(rows)} patterns")
        # A process of its own, whose memory is not charged to the commands that follow.
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            reported, others = pool.submit(baseline, workload, rows, arguments.sample).result()
        whole = reported + others
        gains.append(
            [total / timing.seconds for timing in (decide, auto) for total in (whole, reported)]
        )
        line(
            f"{workload.name}, {len(rows):,} patterns",
            f"{whole:,.0f} s",
            f"{reported:,.0f} s",
            "{}: {:.0f}× ({:.0f}×)".format(decide, *gains[-1][:2]),
            "{}: {:.0f}× ({:.0f}×)".format(auto, *gains[-1][2:]),
            quality(auto.rows),
        )
    means = [statistics.geometric_mean(column) for column in zip(*gains, strict=True)]
    line(
        "geometric mean",
        "",
        "",
        "{:.0f}× ({:.0f}×)".format(*means),
        "{2:.0f}× ({3:.0f}×)".format(*means),
        "",
    )


def quality(rows):
    listed = [row["exact"] for row in rows if row["images"] is not None]
    others = [row["upper"] <= 1.01 * row["support"] for row in rows if row["images"] is None]
    return f"{sum(listed):,} of {len(listed):,} / {sum(others):,} of {len(others):,}"


def baseline(workload, rows, sample):
    """Return the estimated seconds for the reported patterns, and for the other candidates."""
    import gminer
    from gminer.patterns.naming import ids_of

    graph, candidates = candidates_of(workload)
    gminer.support(graph, candidates[-1], precision="capped", tau=10)  # loads kernels and CBC
    totals, id_of = [], dict(zip(candidates, ids_of(candidates), strict=True))
    for is_reported in True, False:
        stratum = [pattern for pattern in candidates if (id_of[pattern] in rows) == is_reported]
        chosen = random.Random(0).sample(stratum, min(sample, len(stratum)))
        seconds = [capped_seconds(graph, one, rows.get(id_of[one])) for one in chosen]
        totals.append(statistics.fmean(seconds) * len(stratum))
    return totals


def candidates_of(workload):
    from gminer.cli.mine import mine
    from gminer.config.graph import GraphOptions
    from gminer.config.model import build, narrow
    from gminer.config.search import MineOptions
    from gminer.graph.load import load_graph
    from gminer.matching.index import Index
    from gminer.mining.levelwise import LevelWise
    from gminer.mining.run import Run
    from gminer.patterns.batches import Candidate
    from gminer.patterns.canonical import canonical
    from gminer.runtime.executor import Executor

    candidates = []

    class Recording(LevelWise):
        def matched(self, level):
            for batch, listings in super().matched(level):
                patterns = (Candidate(batch, at, graph).pattern for at in range(len(batch.labels)))
                candidates.extend(canonical(pattern)[0] for pattern in patterns)
                yield batch, listings

    flags = mine.make_context("mine", shlex.split(f"{workload.graph} {workload.search}")).params
    del flags["config"]
    options = build(MineOptions, {**flags, "precision": "decide"})
    graph = load_graph(options.graph, narrow(options, GraphOptions))
    run = Run(graph, options)
    search = Recording(Executor(Index.of(graph), options), run.limits, run.goal, run.summary)
    for level in search.levels():
        list(level)
    return graph, candidates


def capped_seconds(graph, pattern, row):
    """CBC can't be stopped in its first solve, so each pattern gets a forked process."""
    import gminer

    def measure():
        began = time.perf_counter()
        capped = gminer.support(graph, pattern, precision="capped", jobs=1)
        seconds.value = time.perf_counter() - began
        check(
            not row or capped.support <= row["upper"] * (1 + 1e-9), f"{pattern} is above its bound"
        )
        check(
            not row or capped.upper >= row["support"] * (1 - 1e-9), f"{pattern} is below its bound"
        )

    context = multiprocessing.get_context("fork")
    seconds = context.Value("d", SECONDS_OF_A_SAMPLE)
    process = context.Process(target=measure)
    process.start()
    process.join(SECONDS_OF_A_SAMPLE)
    check(not process.exitcode, "the baseline failed")
    process.kill()
    return seconds.value


def large(arguments):
    table("workload, with decide", "patterns", "two jobs", "one job", "gain")
    for workload in large_workloads(arguments.data):
        two, one = race([workload.command(f"--precision decide --jobs {n}") for n in (2, 1)], 1)
        check(one.output == two.output, "the rows depend on --jobs")
        line(workload.name, f"{len(two.rows):,}", two, one, f"{one.seconds / two.seconds:.2f}×")


def wide(arguments):
    table("graph", "options", "patterns", "decide", "auto", "exact / within 1%")
    for workload in wide_workloads(arguments.data) if arguments.data else ():
        decide, auto = race([workload.command(f"--precision {p}") for p in ("decide", "auto")], 1)
        check(len(decide.rows) == len(auto.rows), "decide and auto differ")
        line(
            workload.name,
            f"`{workload.search}`",
            f"{len(auto.rows):,}",
            decide,
            auto,
            quality(auto.rows),
        )
