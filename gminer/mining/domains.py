"""What parents hand down: for each role, the vertices that may still take it."""

from collections.abc import Iterable, Iterator

import numpy as np

from gminer.measures.bounds import Goal
from gminer.mining import tasks
from gminer.patterns.candidates import Candidate, Kept
from gminer.runtime.executor import Executor

BYTES_OF_A_LEVEL = 512 << 20  # past this, parents hand down nothing, which only costs time
STEPS_TO_NARROW = 1_000_000_000


class Domains:
    """The narrowed domains of the patterns that have children, for the last three levels."""

    def __init__(self, executor: Executor) -> None:
        self.executor = executor
        self.levels: dict[int, dict[Kept, np.ndarray]] = {}

    def task(self, candidate: Candidate | Kept, goal: Goal, most_steps: int) -> tasks.Task:
        inherited = []
        for parent in candidate.parents:
            theirs = self.levels.get(parent.kept.pattern.n_vertices, {}).get(parent.kept)
            if theirs is not None:
                inherited.append((theirs, parent.place))
        return tasks.Task(candidate.pattern, inherited, goal, most_steps)

    def narrow(self, parents: Iterable[Kept], level: int) -> Iterator[tasks.Cost]:
        """Narrow the domains of those parents of a wave that have none yet."""
        self.levels = {k: self.levels.get(k, {}) for k in range(level - 2, level + 1)}
        bytes_of_a_role = self.executor.context.index.n_vertices // 8 + 40
        room = {
            k: BYTES_OF_A_LEVEL // (max(k, 1) * bytes_of_a_role) - len(known)
            for k, known in self.levels.items()
        }
        wanted = []
        for kept in parents:
            size = kept.pattern.n_vertices
            if size > 1 and room[size] > 0 and kept not in self.levels[size]:
                room[size] -= 1
                wanted.append(kept)
        for kept, (domains, cost) in self.executor.map(
            tasks.narrow, wanted, lambda kept: self.task(kept, Goal(0, "decide"), STEPS_TO_NARROW)
        ):
            self.levels[kept.pattern.n_vertices][kept] = domains
            yield cost
