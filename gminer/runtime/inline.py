"""An executor for a whole search that is itself one task."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from gminer.runtime.executor import Context, Executor, Item, Limit, Result
from gminer.work import Meter


class InlineExecutor(Executor):
    """Runs tasks one by one on the calling thread, until the context is told to stop."""

    def __init__(self, context: Context) -> None:
        self.context, self.jobs, self.memory = context, 1, None

    def close(self) -> None:
        """It has no threads, and the stop flag is its caller's."""

    def map_with_pauses(
        self,
        function: Callable[[Context, Any], Result],
        items: Iterable[Item],
        task_of: Callable[[Item], Any],
        limit: Limit,
    ) -> Iterator[tuple[Item, Result]]:
        for item in items:
            yield item, function(self.context, task_of(item))

    def spread(
        self, function: Callable[[Item], Result], items: Iterable[Item], ahead: int = 0
    ) -> Iterator[Result]:
        for item in items:
            self.check()
            yield function(item)

    def check(self) -> None:
        Meter(self.context.stop).charge(0)
