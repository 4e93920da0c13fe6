"""A clock for timing work. It stands still while kernels are compiled or loaded."""

import threading
import time


class Clock:
    """A pause holds for every thread: the compiler keeps the GIL, so the others wait for it too."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._pauses = 0
        self._paused_at = self._skipped = 0.0

    def now(self) -> float:
        with self._lock:
            return (self._paused_at if self._pauses else time.perf_counter()) - self._skipped

    def pause(self) -> None:
        with self._lock:
            if not self._pauses:
                self._paused_at = time.perf_counter()
            self._pauses += 1

    def resume(self) -> None:
        with self._lock:
            self._pauses -= 1
            if not self._pauses:
                self._skipped += time.perf_counter() - self._paused_at


clock = Clock()
