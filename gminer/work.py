"""Counted work. Budgets are counted, never timed, so that a run stops at the same place twice."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from gminer.clock import clock

UNLIMITED = 1 << 62
STEPS_PER_SECOND = 200_000_000  # roughly, on one core: the scale that all work is counted on


class Stopped(Exception):
    """The run was told to stop, so this piece of work has no result."""


class OutOfWork(Exception):
    """The piece of work has used all the steps that it was allowed."""


class Stop:
    """A flag that any thread can raise, and that running kernels poll."""

    def __init__(self) -> None:
        self.flag = np.zeros(1, np.int64)

    def set(self) -> None:
        self.flag[0] = 1

    def is_set(self) -> bool:
        return bool(self.flag[0])


class Meter:
    """Counts the steps of one piece of work, and ends it at its limit or on a stop."""

    def __init__(self, stop: Stop | None = None, limit: int = UNLIMITED) -> None:
        self.stop = stop or Stop()
        self.limit = limit
        self.steps = 0
        self.solving_seconds = 0.0

    @property
    def left(self) -> int:
        return self.limit - self.steps

    def charge(self, steps: int) -> None:
        self.spend(steps)
        self.check()

    def spend(self, steps: int) -> None:
        """Count work whose result is to be kept. The next `check` ends what has gone too far."""
        self.steps += steps

    def check(self) -> None:
        if self.stop.is_set():
            raise Stopped
        if self.steps > self.limit:
            raise OutOfWork

    @contextmanager
    def at_most(self, steps: int) -> Iterator[None]:
        """Run optional work, which ends quietly after `steps`."""
        outer = self.limit
        self.limit = min(outer, self.steps + steps)
        try:
            yield
        except OutOfWork:
            if self.steps > outer:
                raise
        finally:
            self.limit = outer

    @contextmanager
    def solving(self) -> Iterator[None]:
        """Time a solver, for the table that sets solving beside matching."""
        began = clock.now()
        try:
            yield
        finally:
            self.solving_seconds += clock.now() - began
