"""The miner: config → candidates → matcher → ν* → selection → report writer.

Each stage is an iterator over the one before it, so rows are passed on as soon as they are proved.
A `Run` is the config, read from flags, keywords or YAML, with its graph.
"""

from collections.abc import Generator, Iterator
from itertools import chain

from gminer.mining import selection
from gminer.mining.found import Found, Judged
from gminer.mining.levelwise import LevelWise
from gminer.mining.run import Account, Run
from gminer.mining.top import top
from gminer.results import Rows
from gminer.runtime.executor import Executor
from gminer.store.folder import Folder
from gminer.writer import written


def stages(
    run: Account, executor: Executor, out: Folder | None = None
) -> Generator[Rows, None, None]:
    rows = mined(run, executor) if isinstance(run, Run) else motif_table(run, executor)
    rows = run.accounted(rows, executor)
    return rows if out is None else written(rows, run.summary, run.graph, out)


def mined(run: Run, executor: Executor) -> Iterator[Rows]:
    batches = run.rows_of(selected(run, executor))
    if not (run.options.count or run.options.significance):
        return batches
    rows = run.counted(chain.from_iterable(batches), executor)
    return map(Rows, run.tested(rows, executor) if run.options.significance else rows)


def selected(run: Run, executor: Executor) -> Iterator[Judged | list[Found]]:
    options = run.options
    if options.top:  # the same search, begun again at ever lower thresholds
        yield from top(options.top, executor, run.limits, run.goal, run.summary)
        return
    search = LevelWise(executor, run.limits, run.goal, run.summary)
    candidates = search.candidates()  # level by level, each kept pattern plus a vertex
    matched = map(search.matched, candidates)  # their images, up to τ
    measured = map(search.measured, matched)  # ν*, or another measure
    frequent = map(search.frequent, measured)  # which are also the next candidates' parents
    if options.maximal or options.closed:
        yield from selection.unbeaten(frequent, search, by_value=not options.maximal)
    else:
        yield from selection.every(frequent, search)
    if not run.summary.undecided:
        run.summary.nearest = search.nearest.best(executor)


def motif_table(run: Account, executor: Executor) -> Iterator[Rows]:
    """`motifs` has a census in place of the search."""
    from gminer.mining.motifs import motif_rows

    return map(Rows, motif_rows(executor, run.summary))
