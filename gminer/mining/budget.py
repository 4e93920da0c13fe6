"""The built-in budget, as counted work on two cores, however many threads there really are."""

from gminer.mining.tasks import Cost
from gminer.results import Halt, Reason, Summary
from gminer.work import UNLIMITED


class Budget:
    def __init__(self, steps: int, summary: Summary) -> None:
        self.steps, self.summary = steps, summary
        self._lead = 0  # of one core over the other

    @property
    def left(self) -> int:
        return self.steps - self.summary.steps

    @property
    def of_a_task(self) -> int:
        """A task has only one core, and may take a little more than that has left."""
        if self.steps == UNLIMITED:
            return UNLIMITED
        return min(self.steps // 3, max(self.left, 0) // 2 + self.steps // 8)

    def spend(self, cost: Cost, most_steps: int = UNLIMITED) -> None:
        """End the run if the budget is used up, or the work was cut as it passed `most_steps`."""
        self.count(cost)
        if cost.steps > most_steps or self.left < 0:
            raise Halt(Reason.BUDGET)

    def count(self, cost: Cost) -> None:
        """Give a piece of work to the core that is behind."""
        self.summary.spend(*cost)
        self._lead = abs(self._lead - cost.steps)

    def wait_for_both_cores(self) -> None:
        """What comes next needs all the results so far, so the core that is behind is idle."""
        self.summary.steps += self._lead
        self._lead = 0
