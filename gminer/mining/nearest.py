"""How near the best candidate came, for a run in which nothing is frequent."""

from gminer.measures.bounds import Bounds, Goal
from gminer.measures.registry import Verdict
from gminer.mining import tasks
from gminer.patterns.pattern import Pattern
from gminer.results import Row
from gminer.runtime.executor import Executor
from gminer.work import STEPS_PER_SECOND

SHORTLIST = 8


class Nearest:
    """A verdict needs only loose bounds, so the most promising candidates are measured again."""

    def __init__(self) -> None:
        self.shortlist: list[tuple[Pattern, Bounds]] = []
        self.is_needed = True

    def offer(self, pattern: Pattern, verdict: Verdict) -> None:
        self.is_needed &= not verdict.report
        if not self.is_needed:
            self.shortlist = []
            return
        self.shortlist.append((pattern, verdict.bounds))
        self.shortlist.sort(key=lambda entry: -entry[1].upper)
        del self.shortlist[SHORTLIST:]

    def best(self, executor: Executor) -> Row | None:
        measured = executor.map(
            tasks.match_and_measure,
            [pattern for pattern, _ in self.shortlist],
            lambda pattern: tasks.Task(pattern, [], Goal(0, "auto"), STEPS_PER_SECOND),
        )
        measure = executor.context.options.measure
        rows = [Row.of_form(pattern, measure, verdict) for pattern, (verdict, _) in measured]
        return max((row for row in rows if row.support), key=lambda row: row.support, default=None)
