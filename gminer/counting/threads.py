"""Shares one count among threads. Sums of integers don't depend on who adds what."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Result = TypeVar("Result")


def on_threads(work: Callable[[int], Result], jobs: int) -> list[Result]:
    """Return `work(job)` for each job. The caller's own thread does the first."""
    if jobs == 1:
        return [work(0)]
    with ThreadPoolExecutor(jobs - 1, "gminer") as pool:
        others = [pool.submit(work, job) for job in range(1, jobs)]
        return [work(0), *(future.result() for future in others)]
