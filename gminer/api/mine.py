"""Mining and measuring from Python. The command line calls the same functions."""

import os
import re
import warnings
from collections.abc import Generator, Sequence
from contextlib import ExitStack, closing, nullcontext, suppress
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from gminer.config.files import configure
from gminer.config.graph import GraphOptions
from gminer.config.model import narrow
from gminer.config.search import MineOptions
from gminer.errors import IncompleteWarning, InputError, OutOfTime, log
from gminer.graph.load import load_graph
from gminer.matching.index import Index
from gminer.pipeline import Run
from gminer.report.progress import Terminal, mining_status
from gminer.results import BUILT_IN, Row, Summary, to_table
from gminer.runtime.executor import Executor
from gminer.store.description import Description
from gminer.store.folder import Folder, check_folder
from gminer.text import counted

if TYPE_CHECKING:
    import pandas


class Mining:
    """A run that yields its rows as they are found. `summary` says how far it has come."""

    def __init__(self, graph: Any, config: str | Path | None, options: dict[str, Any]) -> None:
        given, graph, labels = split_objects(graph, options)
        self.options = configure(MineOptions, config, given)
        deadline = self.options.deadline()
        if graph is None and self.options.graph is None:
            raise InputError("No graph is given. Name one: gminer mine graph.edgelist --minsup 1%")
        executor_class = _executor_class(self.options.scheduler)
        if self.options.out is not None:
            check_folder(Path(self.options.out))
        source = self.options.graph if graph is None else graph
        self.graph = load_graph(source, narrow(self.options, GraphOptions), labels)
        run = Run(self.graph, self.options)
        self.summary, self._known = run.summary, 0
        with ExitStack() as stack:
            self._executor = executor_class(Index.of(self.graph), self.options, deadline)
            stack.callback(self._executor.close)
            with suppress(OutOfTime):  # the run meets the limit again, and says so
                self._executor.start()  # before --overwrite has removed anything
            self._rows = run.rows(self._executor)
            if self.options.out is not None:
                self._rows = self._saved(self._rows, self._open(Path(self.options.out), stack))
            self._held = stack.pop_all()

    def __iter__(self) -> "Mining":
        return self

    def __next__(self) -> Row:
        return next(self._rows)

    @property
    def reused(self) -> int:
        """How many tasks were not done again, as an earlier run had left their results in `out`."""
        return self._executor.reused

    def close(self) -> None:
        """Stop the run, and keep what is finished."""
        with self._held:
            self._rows.close()

    def _open(self, path: Path, stack: ExitStack) -> Folder:
        from gminer.store.journal import Journal

        description = Description(self.graph, self.options, self.summary.threshold)
        folder = stack.enter_context(closing(Folder(path, description, self.options.overwrite)))
        if description.subject is not None:
            with folder.writing():
                self._executor.memory = journal = Journal(folder.journal, description.subject)
            self._known = len(journal)
        return folder

    def _saved(
        self, rows: Generator[Row, None, None], folder: Folder
    ) -> Generator[Row, None, None]:
        from gminer.report.html import write_report

        if self._known:
            log.warning(f"Resuming: {folder.path} holds {counted(self._known, 'finished task')}.")
        with closing(folder):
            try:
                yield from folder.saving(rows, self.summary)
            finally:
                if folder.kept_earlier:
                    log.warning(f"{folder.path} keeps its earlier results, which went further.")
                elif folder.published:
                    with folder.writing():
                        write_report(folder.path, self.graph)


def _executor_class(scheduler: str | None) -> type[Executor]:
    if scheduler is None:
        return Executor
    if not re.fullmatch(r"((tcp|tls)://)?[^/\s]+:\d{1,5}", scheduler):
        raise InputError(f"--scheduler can't be {scheduler[:60]!r}: give tcp://HOST:PORT.")
    if find_spec("distributed") is None:
        raise InputError(
            "--scheduler needs the extra gminer[distributed]. Type: pip install distributed"
        )
    from gminer.runtime.cluster import ClusterExecutor

    return ClusterExecutor


class Result(Sequence[Row]):
    """The rows of a run, in the order in which they were found."""

    def __init__(self, rows: list[Row], summary: Summary) -> None:
        self._rows, self.summary = rows, summary
        self.threshold, self.levels = summary.threshold, summary.levels
        self.complete, self.stopped = summary.complete, summary.stopped and summary.stopped.value

    def __len__(self) -> int:
        return len(self._rows)

    def __getitem__(self, at: Any) -> Any:
        return self._rows[at]

    def __repr__(self) -> str:
        state = "complete" if self.complete else f"not complete: {self.stopped}"
        return f"<gminer.Result of {len(self):,} patterns, {state}>"

    def to_arrow(self) -> pa.Table:
        return to_table(self._rows)

    def to_pandas(self) -> "pandas.DataFrame":
        return self.to_arrow().to_pandas(maps_as_pydicts="strict")


def iter_mine(graph: Any = None, *, config: str | Path | None = None, **options: Any) -> Mining:
    """Like `mine`, but yield the rows as they are found."""
    return Mining(graph, config, options)


def mine(
    graph: Any = None, *, config: str | Path | None = None, progress: bool = False, **options: Any
) -> Result:
    """Return the frequent patterns of a graph.

    `graph` is anything that `read_graph` takes or returns. The options are those of a config,
    such as `minsup="0.2%"` and `max_vertices=4`, and they overrule the `config` file's.
    If a built-in limit ends the run, the result is not `complete`, and a warning says so.
    """
    with closing(iter_mine(graph, config=config, **options)) as mining:
        shown = (
            Terminal().working(partial(mining_status, mining.summary))
            if progress
            else nullcontext()
        )
        with shown:
            result = Result(list(mining), mining.summary)
    if not result.complete:
        is_built_in = mining.summary.stopped in BUILT_IN
        cure = " max_vertices lifts built-in limits." if is_built_in else ""
        warnings.warn(
            f"The run is not complete ({result.stopped}).{cure}",
            IncompleteWarning,
            stacklevel=2,
        )
    return result


def split_objects(graph: Any, options: dict[str, Any]) -> tuple[dict[str, Any], Any, Any]:
    """Return the options, paths included, and then the graph and labels if they are objects."""
    given = {**options, "graph": graph}
    objects = [
        None if isinstance(given.get(name), str | os.PathLike | None) else given.pop(name)
        for name in ("graph", "labels")
    ]
    return given, objects[0], objects[1]
