"""Runs pure tasks on threads, and hands their results back in the order of the tasks."""

import math
import os
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from itertools import islice
from typing import Any, NamedTuple, Protocol, TypeVar

from gminer.config.search import SearchOptions
from gminer.errors import OutOfTime
from gminer.matching.index import Index
from gminer.work import Stop

Item = TypeVar("Item")
Result = TypeVar("Result")

SECONDS_TO_STOP = 0.5
SECONDS_OF_A_TURN = 0.1  # between looks at the clock and at what has finished
LARGEST_BATCH = 256
LONGEST_BATCH = 5  # times the length that was aimed at
MOST_WAITING = 20_000  # items whose results wait behind a slow one


@dataclass(frozen=True)
class Context:
    """All that a task may depend on, beside its own arguments."""

    index: Index
    options: SearchOptions
    stop: Stop


Work = Callable[[Context, Any], Any]


class Memory(Protocol):
    """Where finished tasks are kept, so that none is done twice."""

    def key(self, function: Work, task: Any) -> bytes: ...
    def recall(self, function: Work, key: bytes) -> Iterator[Any]: ...
    def record(self, finished: Iterable[tuple[bytes, Any]]) -> None: ...


def itself(task: Any) -> Any:
    return task


class Limit(NamedTuple):
    """A limit that tasks carry. A result that did not feel it is that of the task without it."""

    lifted: Callable[[Any], Any] = itself
    was_felt: Callable[[Any, Any], bool] = lambda task, result: False


NO_LIMIT = Limit()


@dataclass(slots=True)
class _Slot:
    """An item's place in the order of results."""

    item: Any
    task: Any
    key: bytes = b""  # its name in the memory, with its limit lifted
    done: bool = False
    result: Any = None


class Executor:
    """Kernels release the GIL, so threads share the graph and still use every core."""

    seconds_of_a_batch = 0.02

    def __init__(self, index: Index, options: SearchOptions, deadline: float = math.inf) -> None:
        self.deadline = deadline
        self.memory: Memory | None = None
        self.reused = 0  # results that the memory had
        self.context = Context(index, options, Stop())
        self.jobs = self._threads = threads_of(options)
        # Even one job gets a thread: Ctrl-C would have to wait for a kernel on the main one.
        self._pool = ThreadPoolExecutor(self.jobs, "gminer")
        self._running: set[Future] = set()

    def start(self) -> None:
        """Fail now if there is nothing to run tasks on. Threads need no preparation."""

    def close(self) -> None:
        """Tell running tasks to stop, and drop those that have not begun."""
        self.context.stop.set()
        self._pool.shutdown(wait=False, cancel_futures=True)
        # Kernels stop at once. CBC and the compiler can't be stopped, and are not waited for.
        running, self._running = self._running, set()
        wait([future for future in running if not future.cancelled()], SECONDS_TO_STOP)

    def map(
        self,
        function: Callable[[Context, Any], Result],
        items: Iterable[Item],
        task_of: Callable[[Item], Any] = itself,
        limit: Limit = NO_LIMIT,
    ) -> Iterator[tuple[Item, Result]]:
        """Yield each item with `function(context, task_of(item))`. Items are drawn as needed."""
        return filter(None, self.map_with_pauses(function, items, task_of, limit))

    def map_with_pauses(
        self,
        function: Callable[[Context, Any], Result],
        items: Iterable[Item],
        task_of: Callable[[Item], Any],
        limit: Limit,
    ) -> Iterator[tuple[Item, Result] | None]:
        """The same, with None before each wait, which lasts a turn at most.

        A result goes to the memory when it is finished, not when its turn comes.
        """
        slots = (self._slot(function, item, task_of(item), limit) for item in items)
        queue: deque[_Slot] = deque()
        unsent: deque[_Slot] = deque()
        running: dict[Future, list[_Slot]] = {}
        size, more = 1, True
        while more or queue:
            turn_ends = time.monotonic() + SECONDS_OF_A_TURN
            while len(running) < 2 * self.jobs:
                may_draw = more and len(queue) < MOST_WAITING and time.monotonic() < turn_ends
                if may_draw and len(unsent) < size:
                    if slot := next(slots, None):
                        queue.append(slot)
                        if not slot.done:
                            unsent.append(slot)
                    more = slot is not None
                elif unsent:
                    batch = [unsent.popleft() for _ in range(min(size, len(unsent)))]
                    running[self._submit(function, [slot.task for slot in batch])] = batch
                else:
                    break
            if queue:
                self.check()
            patience = max(turn_ends - time.monotonic(), 0)
            for future in wait(running, patience, FIRST_COMPLETED).done if running else ():
                batch = running.pop(future)
                results, seconds = self._collect(future)
                self._finish(function, batch[: len(results)], results, limit)
                unsent.extendleft(reversed(batch[len(results) :]))
                fitting = int(len(results) * self.seconds_of_a_batch / max(seconds, 1e-6))
                size = max(1, min(fitting, 2 * size, LARGEST_BATCH))
            while queue and queue[0].done:
                slot = queue.popleft()
                yield slot.item, slot.result
            yield None

    def call(self, function: Callable[[], Result]) -> Result:
        """Work off the main thread, so that Ctrl-C or the deadline can end the wait."""
        [(_, result)] = self.map(lambda *_: function(), [None])
        return result

    def spread(
        self, function: Callable[[Item], Result], items: Iterable[Item], ahead: int = 2
    ) -> Iterator[Result]:
        """Map on this machine's threads, for work that is done faster than it is sent or saved.

        Each thread may be so many calls `ahead` of the results that have been taken.
        """
        running: deque[Future] = deque()
        items = iter(items)
        while True:
            for item in islice(items, ahead * self._threads - len(running)):
                running.append(self._pool.submit(function, item))
            if not running:
                return
            self.check()
            if wait([running[0]], SECONDS_OF_A_TURN).done:
                yield running.popleft().result()

    def _slot(self, function: Work, item: Any, task: Any, limit: Limit) -> _Slot:
        if self.memory is None:
            return _Slot(item, task)
        key = self.memory.key(function, limit.lifted(task))
        known = [r for r in self.memory.recall(function, key) if not limit.was_felt(task, r)]
        if not known and limit is not NO_LIMIT:
            known += self.memory.recall(function, self.memory.key(function, task))
        if not known:
            return _Slot(item, task, key)
        self.reused += 1
        return _Slot(item, None, done=True, result=known[0])

    def _finish(self, function: Work, slots: list[_Slot], results: list[Any], limit: Limit) -> None:
        finished = []
        for slot, result in zip(slots, results, strict=True):
            if self.memory is not None:
                is_limited = limit.was_felt(slot.task, result)
                key = self.memory.key(function, slot.task) if is_limited else slot.key
                finished.append((key, result))
            slot.task, slot.done, slot.result = None, True, result
        if self.memory is not None:
            self.memory.record(finished)

    def check(self) -> None:
        """Raise whatever ends the run from outside."""
        if time.monotonic() > self.deadline:
            raise OutOfTime("Stopped at the time limit.")

    def _submit(self, function: Work, tasks: list[Any]) -> Future:
        future = self._pool.submit(
            run_batch, function, self.context, tasks, self.seconds_of_a_batch
        )
        self._running.add(future)
        return future

    def _collect(self, future: Future) -> tuple[list[Any], float]:
        self._running.discard(future)
        return future.result()


def run_batch(
    function: Work, context: Context, tasks: list[Any], seconds: float
) -> tuple[list[Any], float]:
    """Return the results of the first tasks, and the time they took.

    A batch that overruns `seconds` by far ends early, so that its results are saved and other
    threads can share the rest.
    """
    began, results = time.perf_counter(), []
    for task in tasks:
        results.append(function(context, task))
        if time.perf_counter() - began > LONGEST_BATCH * seconds:
            break
    return results, time.perf_counter() - began


def threads_of(options: SearchOptions) -> int:
    if options.jobs:
        return options.jobs
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
