"""Mining and measuring from Python. The command line calls the same functions."""

import os
import warnings
from collections.abc import Sequence
from contextlib import closing, nullcontext
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from gminer.config.files import configure
from gminer.config.graph import GraphOptions
from gminer.config.model import narrow
from gminer.config.search import MineOptions
from gminer.errors import IncompleteWarning, InputError
from gminer.graph.load import load_graph
from gminer.matching.index import Index
from gminer.mining.executor import Executor
from gminer.mining.pipeline import Run
from gminer.report import folder
from gminer.report.progress import Terminal, mining_status
from gminer.report.rows import Row, to_table
from gminer.report.summary import Summary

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
        if self.options.out is not None:
            folder.check_folder(Path(self.options.out))
        source = self.options.graph if graph is None else graph
        self.graph = load_graph(source, narrow(self.options, GraphOptions), labels)
        run = Run(self.graph, self.options)
        self.summary = run.summary
        self._rows = run.rows(Executor(Index.of(self.graph), self.options, deadline))
        if self.options.out is not None:
            self._rows = folder.saving(
                self._rows, Path(self.options.out), self.graph, self.options, run.summary
            )

    def __iter__(self) -> "Mining":
        return self

    def __next__(self) -> Row:
        return next(self._rows)

    def close(self) -> None:
        """Stop the run, and keep what is finished."""
        self._rows.close()


class Result(Sequence[Row]):
    """The rows of a run, in the order in which they were found."""

    def __init__(self, rows: list[Row], summary: Summary) -> None:
        self._rows, self.summary = rows, summary
        self.threshold, self.levels = summary.threshold, summary.levels
        self.complete, self.stopped = summary.complete, summary.stopped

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
        warnings.warn(
            f"The run is not complete ({result.stopped}). max_vertices lifts built-in limits.",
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
