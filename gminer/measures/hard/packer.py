"""As many disjoint columns as possible. That is NP-hard, so the packing comes with a bound."""

from collections.abc import Iterator

import numpy as np

from gminer import costs
from gminer.lp import incidence
from gminer.lp.columns import Columns
from gminer.lp.packing import solve_packing
from gminer.measures.hard.components import MAX_COMPONENT, NOISE, Components, search
from gminer.measures.hard.kernels.blossom import NONE, complete_matching
from gminer.measures.hard.kernels.greedy import take_disjoint, wander
from gminer.work import UNLIMITED

GUIDE_GAP = 1e-2
SWEEPS = 4, 16, 64
TRIES_OF_A_CALL = 1 << 20


class Packer:
    """For each component, the best packing `found` so far and an `upper` bound."""

    def __init__(self, parts: Components) -> None:
        self.parts, self.columns, self.meter = parts, parts.columns, parts.meter
        self.is_chosen = np.zeros(self.columns.n_columns, bool)
        self.found = np.zeros(parts.count)
        self.upper = parts.sizes.astype(float)
        self.random = np.random.default_rng(0)
        self.bound()

    @property
    def is_open(self) -> np.ndarray:
        return self.found < self.upper

    def improve(self) -> Iterator[None]:
        """Try ever dearer heuristics while there is a gap, and yield after each."""
        self.offer(
            take_disjoint(self.columns, np.argsort(-self.parts.relaxed.weights, kind="stable"))
        )
        yield
        for step in self.match_pairs, self.swap, self.dive, self.swap, self.refine:
            if self.is_open.any():
                yield from step()

    def bound(self) -> None:
        relaxed = self.parts.by_resource(self.parts.relaxed.prices)
        self.upper = np.minimum(self.upper, np.floor(relaxed + NOISE))

    def offer(self, chosen: np.ndarray) -> None:
        """Adopt disjoint columns in the components in which they are more."""
        sizes = np.bincount(self.parts.of_column[chosen], minlength=self.parts.count)
        is_better = (sizes > self.found)[self.parts.of_column]
        self.is_chosen[is_better] = False
        self.is_chosen[chosen[is_better[chosen]]] = True
        self.found = np.maximum(self.found, sizes)

    def refine(self) -> Iterator[None]:
        could_fall = self.parts.by_column(self.parts.relaxed.weights) < self.upper - NOISE
        if (could_fall & self.is_open).any():
            self.parts.refine()
            self.bound()
            yield

    def match_pairs(self) -> Iterator[None]:
        """Where every column has two resources, a packing is a matching, which is an easy case."""
        is_easy = self.parts.by_column(np.diff(self.columns.start) != 2) == 0
        members = np.flatnonzero((is_easy & self.is_open)[self.parts.of_column])
        if not len(members):
            return
        edges = self.columns.take(members)
        pairs, at = edges.entries.reshape(-1, 2), incidence.transposed(edges)
        neighbours = pairs.sum(axis=1, dtype=np.int64)[at.entries] - incidence.owners(at)
        mate = np.full(edges.n_resources, NONE)
        mate[pairs[self.is_chosen[members]]] = pairs[self.is_chosen[members], ::-1]
        self.meter.charge(costs.blossoms(complete_matching(at.start, neighbours, mate)))
        self.offer(take_disjoint(self.columns, members[mate[pairs[:, 0]] == pairs[:, 1]]))
        self.upper[is_easy] = self.found[is_easy]
        yield

    def swap(self) -> Iterator[None]:
        """Wander among the columns that the LP finds cheap enough to be in a better packing."""
        for sweeps in SWEEPS:
            hopeful = np.flatnonzero(self._hopeful())
            if not len(hopeful):
                return
            excess = self._excess()[hopeful]
            is_chosen = self.is_chosen.copy()
            for _ in range(sweeps * len(hopeful) // TRIES_OF_A_CALL + 1):
                tries = self.random.integers(
                    len(hopeful), size=min(sweeps * len(hopeful), TRIES_OF_A_CALL)
                )
                tries = tries[excess[tries] <= self.random.exponential(0.15, len(tries)) + 0.02]
                wander(self.columns, is_chosen, hopeful[tries])
                self.meter.charge(costs.swaps(len(tries), len(self.columns.entries)))
            self.offer(np.flatnonzero(is_chosen))
            yield

    def dive(self) -> Iterator[None]:
        """Fix the heaviest disjoint columns, and solve the LP again on those left free."""
        if not self.is_open.any():
            return
        taken = []
        free, rest = np.arange(self.columns.n_columns), self.columns
        weights = self.parts.relaxed.weights
        while True:
            greedy = take_disjoint(rest, np.argsort(-weights, kind="stable"))
            fixed = greedy[: max(len(greedy) // 8 + 1, np.count_nonzero(weights[greedy] > 0.9))]
            taken.append(free[fixed])
            free = free[left_free(rest, fixed)]
            if not len(free):
                break
            rest = self.columns.take(free)
            self.meter.charge(costs.dive(len(rest.entries)))
            weights = solve_packing(rest, GUIDE_GAP, self.meter).weights
        self.offer(np.concatenate(taken))
        yield

    def search(self, largest: int = MAX_COMPONENT, in_all: int = UNLIMITED) -> Iterator[None]:
        """Give CBC the open components that have at most `largest` columns worth a try."""
        hopeful = self._hopeful()
        is_small = self.parts.by_column(hopeful) <= largest
        for component, members in self.parts.smallest_first(self.is_open & is_small, UNLIMITED):
            members = members[hopeful[members]]
            if (in_all := in_all - len(members)) < 0:
                return
            bound = 0.0
            if len(members):
                answer = search(self.columns.take(members), False, self.meter)
                chosen = take_disjoint(self.columns, members[answer.chosen])
                self.offer(chosen)
                bound = answer.bound if answer.bound >= len(chosen) else np.inf
            self.upper[component] = min(self.upper[component], max(bound, self.found[component]))
            yield

    def _excess(self) -> np.ndarray:
        return incidence.totals(self.columns, self.parts.relaxed.prices) - 1

    def _hopeful(self) -> np.ndarray:
        """A packing's size is at most all the prices, less what its columns cost beyond 1 each."""
        spare = self.parts.by_resource(self.parts.relaxed.prices) - (self.found + 1) + NOISE
        self.meter.charge(costs.column_totals(len(self.columns.entries)))
        return self._excess() <= np.where(self.is_open, spare, -1)[self.parts.of_column]


def left_free(columns: Columns, taken: np.ndarray) -> np.ndarray:
    """Flag the columns that share no resource with those `taken`."""
    used = np.zeros(columns.n_resources, bool)
    used[columns.take(taken).entries] = True
    return incidence.totals(columns, used) == 0
