"""How near the best candidate came, for a run in which nothing is frequent."""

import numpy as np

from gminer.graph.model import Graph
from gminer.measures.bounds import Goal
from gminer.mining import tasks
from gminer.patterns.batches import Candidate
from gminer.patterns.kernels.additions import Patterns
from gminer.results import Row
from gminer.runtime.executor import Executor
from gminer.work import STEPS_PER_SECOND

SHORTLIST = 8


class Nearest:
    """A verdict needs only loose bounds, so the most promising candidates are measured again."""

    def __init__(self) -> None:
        self.shortlist: list[tuple[Candidate, float]] = []
        self.is_needed = True

    def offer(self, candidate: Candidate, upper: float, is_reported: bool = False) -> None:
        self.is_needed &= not is_reported
        entries = [*self.shortlist, (candidate, upper)] if self.is_needed else []
        self.shortlist = sorted(entries, key=lambda entry: -entry[1])[:SHORTLIST]

    def offer_best(
        self, batch: Patterns, places: np.ndarray, uppers: np.ndarray, graph: Graph
    ) -> None:
        for at in np.argsort(-uppers, stable=True)[:SHORTLIST] if self.is_needed else ():
            self.offer(Candidate(batch, int(places[at]), graph), uppers[at])

    def best(self, executor: Executor) -> Row | None:
        measured = executor.map(
            tasks.match_and_measure,
            [candidate.pattern for candidate, _ in self.shortlist],
            lambda pattern: tasks.Task(pattern, [], Goal(0, "auto"), STEPS_PER_SECOND),
        )
        measure = executor.context.options.measure
        rows = [Row.of_mined(pattern, measure, verdict) for pattern, (verdict, _) in measured]
        return max(
            (row for row in rows if row.support),
            key=lambda row: row.support or 0,
            default=None,
        )
