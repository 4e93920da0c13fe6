"""The executor for a Dask cluster: the same tasks, run by its workers.

The graph travels in a worker plugin, which the scheduler gives once to each worker, also to one
that joins or restarts later. Dask runs a lost worker's tasks again, and tasks are pure.
"""

import asyncio
import logging
import math
import pickle
import threading
import uuid
import warnings
from collections.abc import Iterator
from concurrent.futures import CancelledError, Future
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any

import cloudpickle
import pyarrow as pa
from distributed import Client, KilledWorker, Scheduler, Worker, get_worker
from distributed.diagnostics.plugin import SchedulerPlugin, WorkerPlugin

from gminer.config.search import RunOptions
from gminer.errors import GminerError, InputError, log
from gminer.graph.model import Graph
from gminer.matching.index import Index
from gminer.runtime.executor import SECONDS_TO_STOP, Context, Executor, Work, run_batch
from gminer.runtime.fingerprint import engine_fingerprint
from gminer.work import Stop

SECONDS_TO_CONNECT = 10
SECONDS_BETWEEN_COUNTS = 1  # of the cluster's threads
MOST_SENDINGS = 10  # of the graph
CODEC = "zstd"


@contextmanager
def _without_connection_tracebacks() -> Iterator[None]:
    """Dask logs a broken connection with tracebacks. The executor says it in one line."""

    def is_news(record: logging.LogRecord) -> bool:
        error = record.exc_info and record.exc_info[1]
        return not isinstance(error, OSError | asyncio.CancelledError)

    handlers = [*logging.getLogger("distributed").handlers]
    for handler in handlers:
        handler.addFilter(is_news)
    try:
        yield
    finally:
        for handler in handlers:
            handler.removeFilter(is_news)


class ClusterExecutor(Executor):
    """`jobs` follows the number of threads that the cluster has."""

    seconds_of_a_batch = 0.2  # Dask's own work for a batch takes some milliseconds

    def __init__(self, index: Index, options: RunOptions, deadline: float = math.inf) -> None:
        super().__init__(index, options, deadline)
        self.address = options.scheduler
        self._name = f"gminer-{uuid.uuid4().hex}"
        self._graph = GraphPlugin(self._name, index.graph, options)
        self._remote: Any = None
        self._failure: Exception | None = None
        self._ready = threading.Event()
        self._closed = threading.Event()
        # Whatever waits for the network does so off the main thread, so the time limit holds.
        self._watcher = threading.Thread(target=self._watch, daemon=True)

    def start(self) -> None:
        self._watcher.start()
        while not self._ready.wait(0.05):
            self.check()

    def close(self) -> None:
        self._closed.set()
        if self._watcher.ident:
            self._watcher.join(SECONDS_TO_STOP)

    def check(self) -> None:
        if self._failure is not None:
            raise self._failure
        super().check()

    def _submit(self, function: Work, tasks: list[Any]) -> Future:
        self.check()
        batch = packed((function, tasks))
        try:
            with warnings.catch_warnings():
                warnings.filterwarnings("ignore", "Sending large graph")
                return self._remote.submit(run_remotely, self._name, *batch)
        except Exception as error:  # Dask has no one class for a closed client
            raise self._lost() from error

    def _collect(self, future: Future) -> tuple[list[Any], float]:
        try:
            return future.result()
        except CancelledError:
            raise self._lost() from None
        except KilledWorker:
            raise GminerError(
                "Several workers died on one task, perhaps for want of memory. "
                "Give them more, or fewer threads, or lower --tau."
            ) from None

    def _lost(self) -> GminerError:
        return GminerError(
            f"Lost the scheduler at {self.address}. "
            "Start it again: with --out, the same command carries on from here."
        )

    @_without_connection_tracebacks()
    def _watch(self) -> None:
        """Own the connection: make it, follow the cluster's size, and end it."""
        try:
            client = Client(self.address, timeout=SECONDS_TO_CONNECT, set_as_default=False)
        except Exception:
            self._failure = InputError(
                f"No Dask scheduler answers at {self.address}. "
                "Start one with `dask scheduler`, or leave out --scheduler."
            )
            return
        try:
            self._install(client)
            self._follow(client)
        except GminerError as error:
            self._failure = error
        except Exception:
            self._failure = self._lost()
        finally:
            with suppress(OSError):
                client.close()

    def _install(self, client: Client) -> None:
        try:
            client.register_plugin(Sweeper(self._name, client.id))
            self._send_graph(client)
        except (ImportError, AttributeError, TypeError, pickle.UnpicklingError) as error:
            raise _mismatch(f"The cluster can't load this run ({error!r})") from None
        self._remote = client.get_executor(pure=False)

    def _send_graph(self, client: Client) -> None:
        """Dask gives up if any one worker dies meanwhile, so those that are left get it again."""
        for _ in range(MOST_SENDINGS):
            with suppress(OSError):
                client.register_plugin(self._graph)
                return
            client.nthreads()  # raises if it is the scheduler that is gone
        raise GminerError("Workers keep dying as they get the graph. Give them more memory.")

    def _follow(self, client: Client) -> None:
        was_empty = False
        while True:
            threads = sum(client.nthreads().values())
            if not threads and not was_empty:
                log.warning("The cluster has no worker. Waiting for one.")
            self.jobs, was_empty = max(threads, 1), not threads
            self._ready.set()
            if self._closed.wait(SECONDS_BETWEEN_COUNTS):
                return


class GraphPlugin(WorkerPlugin):
    """One run's graph and options, on a worker."""

    def __init__(self, name: str, graph: Graph, options: RunOptions) -> None:
        self.name, self.options, self.engine = name, options, engine_fingerprint()
        # Tasks need only the structure, so the user's ids and names stay at home.
        self.graph = replace(graph, ids=pa.nulls(graph.n_vertices), names=None)

    def setup(self, worker: Worker) -> None:
        self._stop, self._building = Stop(), threading.Lock()
        self._context: Context | None = None

    def teardown(self, worker: Worker) -> None:
        self._stop.set()

    def context(self) -> Context:
        """The first task builds the index: `setup` would hold up the worker's heartbeat."""
        if self.engine != engine_fingerprint():
            raise _mismatch(f"The worker {get_worker().address} has another gminer or library")
        with self._building:
            if self._context is None:
                self._context = Context(Index(self.graph), self.options, self._stop)
        return self._context


class Sweeper(SchedulerPlugin):
    """Stops a run's tasks and frees its graph when its client is gone, even by `kill -9`."""

    def __init__(self, name: str, client: str) -> None:
        self.name, self.client = name, client

    def remove_client(self, scheduler: Scheduler, client: str) -> None:
        if client == self.client:
            scheduler.remove_plugin(self.name)
            if self.name in scheduler.worker_plugins:
                sweep = scheduler.unregister_worker_plugin(None, self.name)
                _sweeps.add(task := asyncio.create_task(sweep))
                task.add_done_callback(_sweeps.discard)


_sweeps: set[asyncio.Task] = set()  # the event loop alone would not keep them alive


def packed(batch: Any) -> tuple[bytes, int]:
    """Return compressed bytes and their full size. Inherited domains are most of a task.

    As bytes, Dask neither searches the tasks for futures nor opens them on the scheduler.
    """
    data = cloudpickle.dumps(batch)
    return pa.compress(data, CODEC, asbytes=True), len(data)


def run_remotely(name: str, batch: bytes, size: int) -> tuple[list[Any], float]:
    plugin = get_worker().plugins[name]
    assert isinstance(plugin, GraphPlugin)
    context = plugin.context()
    function, tasks = pickle.loads(pa.decompress(batch, size, CODEC))
    return run_batch(function, context, tasks, ClusterExecutor.seconds_of_a_batch)


def _mismatch(cause: str) -> InputError:
    return InputError(
        f"{cause}. Install the same versions on the scheduler and on every worker as here."
    )
