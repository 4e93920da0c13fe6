"""Runs a long solver call in a process of its own, which can be ended at once.

In this process, CBC's search heeds a request to stop only after seconds, CBC and SCS both take
over Ctrl-C for the whole process while they work, and two at once may never give it back.
`multiprocessing` would run the caller's script again, and can't be used in a pool's worker.
"""

import atexit
import os
import pickle
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import IO, Any, TypeVar

from gminer.errors import GminerError
from gminer.work import Meter

T = TypeVar("T")

SECONDS_BETWEEN_LOOKS = 0.05
START = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"
# Sums that are split over threads round differently, and the caller's threads fill the cores.
ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


def call(function: Callable[..., T], *arguments: Any, meter: Meter) -> T:
    """Return `function(*arguments)`, unless the run is stopped first."""
    try:
        solver = _idle.pop()
    except IndexError:
        solver = _Solver()
    try:
        with meter.solving():
            result = solver.call((function, arguments), meter)
    except BaseException:
        solver.end()
        raise
    _idle.append(solver)
    return result


class _Solver:
    """A process that answers one call after another, and ends when its input does."""

    def __init__(self) -> None:
        self.log = tempfile.TemporaryFile()  # noqa: SIM115 (it lives as long as the process)
        self.process: Any = subprocess.Popen(
            [sys.executable, "-c", START, *map(str, sys.path)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self.log,
            env={**os.environ, **ONE_THREAD},
            start_new_session=True,  # out of reach of the terminal's Ctrl-C
        )
        self.replies: SimpleQueue[Any] = SimpleQueue()
        reading = self.process.stdout, self.replies, lambda: self.replies.put(None)
        threading.Thread(target=_read, args=reading, daemon=True).start()

    def call(self, request: Any, meter: Meter) -> Any:
        with suppress(OSError):  # if the process has ended, the reply says so
            _write(request, self.process.stdin)
        while True:
            meter.charge(0)
            with suppress(Empty):
                if reply := self.replies.get(timeout=SECONDS_BETWEEN_LOOKS):
                    return reply[0]
                self.log.seek(0)
                last_words = self.log.read().decode(errors="replace").strip().rpartition("\n")[2]
                raise GminerError(f"A solver failed: {last_words or 'it may be out of memory'}.")

    def end(self) -> None:
        self.process.kill()
        self.process.wait()
        self.log.close()
        with suppress(OSError):
            self.process.stdin.close()


def serve() -> None:
    """The whole life of a solver's process."""
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # solvers print, whatever they are told
    requests: SimpleQueue[Any] = SimpleQueue()
    reading = os.fdopen(os.dup(0), "rb"), requests, lambda: os._exit(0)
    threading.Thread(target=_read, args=reading, daemon=True).start()
    while True:
        function, arguments = requests.get()
        _write((function(*arguments),), replies)


def _read(stream: IO[bytes], into: SimpleQueue, at_end: Callable[[], None]) -> None:
    try:
        with stream, suppress(EOFError, OSError, pickle.UnpicklingError):
            while True:
                into.put(pickle.load(stream))
    finally:
        at_end()


def _write(message: Any, stream: IO[bytes]) -> None:
    stream.write(pickle.dumps(message))
    stream.flush()


@atexit.register
def _end_idle() -> None:
    while _idle:
        _idle.pop().end()


_idle: list[_Solver] = []
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_idle.clear)
