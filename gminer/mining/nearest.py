"""How near the best candidate came, for a run in which nothing is frequent."""

import numpy as np

from gminer.measures.bounds import Goal
from gminer.mining import tasks
from gminer.mining.found import Found, Judged
from gminer.mining.rows import rows_in_order
from gminer.results import Row
from gminer.runtime.executor import Executor
from gminer.work import STEPS_PER_SECOND

SHORTLIST = 8


class Nearest:
    """A verdict needs only loose bounds, so the most promising candidates are measured again."""

    def __init__(self) -> None:
        self.shortlist: list[Found] = []
        self.is_needed = True

    def offer(self, judged: Judged) -> None:
        self.is_needed &= not judged.verdicts["report"].any()
        best = judged.only(np.argsort(-judged.verdicts["upper"], stable=True)[:SHORTLIST])
        entries = [*self.shortlist, *best.each()] if self.is_needed else []
        self.shortlist = sorted(entries, key=lambda found: -found.verdict.bounds.upper)[:SHORTLIST]

    def best(self, executor: Executor) -> Row | None:
        measured = executor.map(
            tasks.match_and_measure,
            [found.candidate for found in self.shortlist],
            lambda candidate: tasks.Task(candidate.pattern, [], Goal(0, "auto"), STEPS_PER_SECOND),
        )
        found = [Found(candidate, verdict) for candidate, (verdict, _) in measured]
        return max(
            (row for row in rows_in_order(found, executor.context.options.measure) if row.support),
            key=lambda row: row.support or 0,
            default=None,
        )
