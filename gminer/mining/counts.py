"""The stage of `--count`: it gives exact counts to the rows whose images were too many to list."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Generic, TypeVar

from gminer.counting.counter import Counter
from gminer.patterns.pattern import Pattern
from gminer.results import Row, Uncounted
from gminer.runtime.executor import Context, Executor, threads_of

AnyRow = TypeVar("AnyRow", bound=Row)

ROWS_OF_A_BATCH = 4096
PATTERNS_OF_A_REMOTE_TASK = 64


class Counting(Generic[AnyRow]):
    """Rows wait to be counted together, as they share work. They keep their order."""

    def __init__(self, progress: Uncounted, by_level: bool = False) -> None:
        """With `by_level`, rows wait no longer than until a larger pattern comes."""
        self.progress, self.by_level = progress, by_level
        self.waiting: list[AnyRow] = []  # what a stopped run has found, but not passed on

    def rows(self, rows: Iterable[AnyRow], executor: Executor) -> Iterator[AnyRow]:
        for row in rows:
            self.waiting.append(row)
            first = self.waiting[0]
            if self.by_level and row.n_vertices > first.n_vertices:
                yield from self._counted(len(self.waiting) - 1, executor)
            elif first.images is not None or len(self.waiting) == ROWS_OF_A_BATCH:
                yield from self._counted(len(self.waiting), executor)
        yield from self._counted(len(self.waiting), executor)

    def _counted(self, how_many: int, executor: Executor) -> Iterator[AnyRow]:
        rows = self.waiting[:how_many]
        patterns = list(dict.fromkeys(row.pattern for row in rows if row.images is None))
        self.progress.patterns = len(patterns)
        counts: dict[Pattern, tuple[str, str]] = {}
        size = PATTERNS_OF_A_REMOTE_TASK if _is_remote(executor.context) else ROWS_OF_A_BATCH
        tasks = [patterns[begin : begin + size] for begin in range(0, len(patterns), size)]
        for task, found in executor.map(count, tasks):
            counts.update(zip(task, found, strict=True))
        self.progress.patterns = 0
        for row in rows:
            del self.waiting[0]
            if row.images is None:
                images, embeddings = map(int, counts[row.pattern])
                row = replace(row, images=images, embeddings=embeddings, over_tau=None)
            yield row


def count(context: Context, patterns: list[Pattern]) -> list[tuple[str, str]]:
    """Return images and embeddings as digits, since a journal holds no integer past 64 bits."""
    threads = 1 if _is_remote(context) else threads_of(context.options)
    counter = Counter(context.index, context.stop, threads)
    totals = counter.totals(patterns, context.options.induced)
    return [(str(images), str(embeddings)) for images, embeddings in totals]


def _is_remote(context: Context) -> bool:
    """A cluster keeps its threads busy with many tasks. Here, one task has them all."""
    return getattr(context.options, "scheduler", None) is not None
