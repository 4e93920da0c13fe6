"""Shares one count among threads. Sums of integers don't depend on who adds what."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Result = TypeVar("Result")


def on_threads(work: Callable[[int], Result], threads: int) -> list[Result]:
    """Return `work(thread)` for each thread. The caller's own thread does the first."""
    if threads == 1:
        return [work(0)]
    with ThreadPoolExecutor(threads - 1, "gminer") as pool:
        others = [pool.submit(work, thread) for thread in range(1, threads)]
        return [work(0), *(future.result() for future in others)]
