"""Runs pure tasks on threads, and hands their results back in the order of the tasks."""

import math
import os
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from itertools import islice
from typing import Any, TypeVar

from gminer.config.search import SearchOptions
from gminer.errors import OutOfTime
from gminer.matching.index import Index
from gminer.work import Stop

Item = TypeVar("Item")
Result = TypeVar("Result")

SECONDS_OF_A_BATCH = 0.02
SECONDS_TO_STOP = 0.5
LARGEST_BATCH = 256
MOST_WAITING = 20_000  # items whose results wait behind a slow one


@dataclass(frozen=True)
class Context:
    """All that a task may depend on, beside its own arguments."""

    index: Index
    options: SearchOptions
    stop: Stop


class Executor:
    """Kernels release the GIL, so threads share the graph and still use every core."""

    def __init__(self, index: Index, options: SearchOptions, deadline: float = math.inf) -> None:
        self.deadline = deadline
        self.context = Context(index, options, Stop())
        self.jobs = options.jobs or _cores()
        # Even one job gets a thread: Ctrl-C would have to wait for a kernel on the main one.
        self._pool = ThreadPoolExecutor(self.jobs, "gminer")
        self._running: set[Future] = set()

    def close(self) -> None:
        """Tell running tasks to stop, and drop those that have not begun."""
        self.context.stop.set()
        self._pool.shutdown(wait=False, cancel_futures=True)
        # Kernels stop at once. CBC and the compiler can't be stopped, and are not waited for.
        wait([future for future in self._running if not future.cancelled()], SECONDS_TO_STOP)

    def map(
        self,
        function: Callable[[Context, Any], Result],
        items: Iterable[Item],
        task_of: Callable[[Item], Any],
    ) -> Iterator[tuple[Item, Result]]:
        """Yield each item with `function(context, task_of(item))`. Items are drawn as needed."""
        items = iter(items)
        queue: deque[tuple[list[Item], Future]] = deque()
        running = self._running = set()
        size, waiting = 1, 0
        while True:
            while len(running) < 2 * self.jobs and waiting < MOST_WAITING:
                if not (batch := list(islice(items, size))):
                    break
                future = self._submit(function, [task_of(item) for item in batch])
                queue.append((batch, future))
                running.add(future)
                waiting += len(batch)
            if not queue:
                return
            if time.monotonic() > self.deadline:
                raise OutOfTime("Stopped at the time limit.")
            finished = wait(running, 0.1, FIRST_COMPLETED).done
            running -= finished
            for future in finished:
                results, seconds = future.result()
                fitting = int(len(results) * SECONDS_OF_A_BATCH / max(seconds, 1e-6))
                size = max(1, min(fitting, 2 * size, LARGEST_BATCH))
            while queue and queue[0][1] not in running:
                batch, future = queue.popleft()
                waiting -= len(batch)
                yield from zip(batch, future.result()[0], strict=True)

    def _submit(self, function: Callable[[Context, Any], Any], tasks: list[Any]) -> Future:
        return self._pool.submit(run_batch, function, self.context, tasks)


def run_batch(
    function: Callable[[Context, Any], Result], context: Context, tasks: list[Any]
) -> tuple[list[Result], float]:
    began = time.perf_counter()
    return [function(context, task) for task in tasks], time.perf_counter() - began


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
