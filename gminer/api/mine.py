"""Mining and measuring from Python. The command line calls the same functions."""

import re
import warnings
from collections.abc import Mapping
from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from functools import cached_property, partial
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, TypeVar, Unpack

from msgspec.structs import asdict

from gminer.api.arguments import split_objects
from gminer.api.results import Result
from gminer.config.files import configure
from gminer.config.graph import GraphOptions
from gminer.config.keywords import keywords
from gminer.config.model import narrow
from gminer.config.search import MineOptions, RunOptions, null_or_default
from gminer.errors import IncompleteWarning, InputError, OutOfTime
from gminer.files import PathLike
from gminer.graph.load import load_graph
from gminer.matching.index import Index
from gminer.mining.run import Account, Run
from gminer.pipeline import stages
from gminer.report.progress import mining_status, shown_if
from gminer.results import BUILT_IN, Reason, Row
from gminer.runtime.executor import Executor
from gminer.store.description import Description
from gminer.store.folder import Folder, check_folder
from gminer.store.run import RunFacts

if TYPE_CHECKING:
    from gminer.config.typed import MineKeywords

Options = TypeVar("Options", bound=RunOptions)


class Mining(Generic[Options]):
    """A run that yields its rows as they are found. `summary` says how far it has come."""

    def __init__(
        self, graph: Any, config: PathLike | None, values: Mapping[str, Any], model: type[Options]
    ) -> None:
        """All that can fail does so here, and before --overwrite has removed anything."""
        given, objects = split_objects({**values, "graph": graph}, "graph", "labels")
        self.options = options = configure(model, config, given)
        deadline = options.deadline()
        if (source := objects.get("graph", options.graph)) is None:
            line = "mine GRAPH --minsup 1%" if model is MineOptions else "motifs GRAPH --size 3"
            raise InputError(f"No graph is given. Name one: gminer {line}")
        executor_class = _executor_class(options.scheduler)
        if options.out is not None:
            check_folder(Path(options.out))
        self.graph = load_graph(source, narrow(options, GraphOptions), objects.get("labels"))
        self.options = options = options.fitted(self.graph.timed)
        run = (
            Run(self.graph, options)
            if isinstance(options, MineOptions)
            else Account(self.graph, options)
        )
        self.summary, self.folder = run.summary, None
        with ExitStack() as stack:
            self.executor = executor_class(Index.of(self.graph), options, deadline)
            stack.callback(self.executor.close)
            with suppress(OutOfTime):  # the run meets the limit again, and says so
                self.executor.start()
            if options.out is not None:
                self.folder = Folder(Path(options.out), self._description, options.overwrite)
                stack.callback(self.folder.close)
                self.executor.memory = self.folder.journal
            self.batches = stages(run, self.executor, self.folder)
            self.rows = (row for rows in self.batches for row in rows)
            self._held = stack.pop_all()

    def __iter__(self) -> "Mining[Options]":
        return self

    def __next__(self) -> Row:
        was_going = self.summary.stopped in (Reason.UNFINISHED, Reason.INTERRUPTED)
        if (row := next(self.rows, None)) is not None:
            return row
        if was_going and self.summary.stopped != Reason.INTERRUPTED:
            self.warn_if_incomplete()
        raise StopIteration

    @property
    def reused(self) -> int:
        """How many tasks were not done again, as an earlier run had left their results in `out`."""
        return self.executor.reused

    @property
    def options_in_force(self) -> dict[str, Any]:
        """The options by name, with the null model that the graph gets if none is named."""
        null = null_or_default(self.options.null, self.graph.timed)
        return asdict(self.options) | {"null": null}

    def close(self) -> None:
        """Stop the run, and keep what is finished."""
        with self._held:
            self.rows.close()
            self.batches.close()

    def finish(self, progress: bool) -> Result:
        """Finish a run of which no row has been taken."""
        status = partial(mining_status, self.summary)
        with closing(self), shown_if(progress, status):
            rows = list(self.rows)
        self.warn_if_incomplete(stacklevel=4)
        facts = RunFacts.of(self._description.record(self.summary))
        folder = self.folder.path if self.folder and self.folder.published else None
        return Result(rows, facts, folder, self.graph, replace(self.summary, wave=None))

    def warn_if_incomplete(self, stacklevel: int = 3) -> None:
        if stopped := self.summary.stopped:
            limit = "max_edges" if self.graph.timed else "max_vertices"
            cure = f" {limit} lifts built-in limits." if stopped in BUILT_IN else ""
            text = f"The run is not complete ({stopped}).{cure}"
            warnings.warn(text, IncompleteWarning, stacklevel=stacklevel)

    @cached_property
    def _description(self) -> Description:
        return Description(self.graph, self.options, self.summary.threshold)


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


@keywords(MineOptions)
def iter_mine(
    graph: Any = None, *, config: PathLike | None = None, **options: "Unpack[MineKeywords]"
) -> Mining[MineOptions]:
    """Like `mine`, but yield the rows as they are found."""
    return Mining(graph, config, options, MineOptions)


@keywords(MineOptions)
def mine(
    graph: Any = None,
    *,
    config: PathLike | None = None,
    progress: bool = False,
    **options: "Unpack[MineKeywords]",
) -> Result:
    """Return the frequent patterns of a graph.

    `graph` is anything that `read_graph` takes or returns. The options are those of a config,
    such as `minsup="0.2%"` and `max_vertices=4`, and they overrule the `config` file's.
    If a built-in limit ends the run, the result is not `complete`, and a warning says so.
    """
    return iter_mine(graph, config=config, **options).finish(progress)
