"""A problem's connected components, each bounded by the LP. Every overlap measure is their sum."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from gminer import costs
from gminer.lp import incidence
from gminer.lp.columns import Columns
from gminer.lp.packing import Solution, solve_packing
from gminer.runtime import isolated
from gminer.work import UNLIMITED, Meter

if TYPE_CHECKING:
    from gminer.measures.hard.programs import Answer

ROUGH_GAP, FINE_GAP = 1e-3, 1e-7
NOISE = 1e-7  # of a sum that is rounded to a whole bound
MAX_COMPONENT = 1_000  # columns: CBC's work before its first node can't be limited by a count
MAX_NODE_WORK = 100_000  # CBC's nodes, times the columns of the component


class Components:
    """No column may be empty."""

    def __init__(self, columns: Columns, meter: Meter) -> None:
        self.columns, self.meter = columns, meter
        meter.charge(costs.components(len(columns.entries)))
        self.of_column, self.of_resource = incidence.components(columns)
        self.count = int(self.of_resource.max(initial=-1)) + 1
        self.sizes = np.bincount(self.of_column, minlength=self.count)
        self._order = np.argsort(self.of_column, kind="stable")
        self._ends = np.cumsum(self.sizes)
        self.relaxed: Solution = solve_packing(columns, ROUGH_GAP, meter)

    def refine(self) -> None:
        """Solve the LP closely, which may move a bound past a whole number."""
        self.relaxed = solve_packing(self.columns, FINE_GAP, self.meter, self.relaxed)

    def by_column(self, values: np.ndarray) -> np.ndarray:
        return np.bincount(self.of_column, values, self.count).astype(float)

    def by_resource(self, values: np.ndarray) -> np.ndarray:
        return np.bincount(self.of_resource, values, self.count).astype(float)

    def members(self, component: int) -> np.ndarray:
        end = self._ends[component]
        return self._order[end - self.sizes[component] : end]

    def smallest_first(
        self, is_open: np.ndarray, largest: int, in_all: int = UNLIMITED
    ) -> Iterator[tuple[int, np.ndarray]]:
        """Yield the open components, each with its columns, within limits on their number."""
        chosen = np.flatnonzero(is_open & (self.sizes <= largest))
        chosen = chosen[np.argsort(self.sizes[chosen], kind="stable")]
        for component in chosen[np.cumsum(self.sizes[chosen]) <= in_all].tolist():
            yield component, self.members(component)


def search(columns: Columns, covering: bool, meter: Meter) -> "Answer":
    """Have CBC search for the best packing or cover, up to its limit of nodes."""
    from gminer.measures.hard.programs import cover_whole, pack_whole

    size = len(columns.entries)
    meter.charge(costs.branching_root(size, columns.n_columns))
    max_nodes = MAX_NODE_WORK // columns.n_columns
    answer = isolated.call(cover_whole if covering else pack_whole, columns, max_nodes, meter=meter)
    meter.spend(costs.branching(size, answer.nodes))
    return answer
