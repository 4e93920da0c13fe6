"""As few resources as possible, so that each column has one. The cover comes with a bound."""

from collections.abc import Iterator

import numpy as np

from gminer import costs
from gminer.lp import incidence
from gminer.measures.hard.components import MAX_COMPONENT, NOISE, Components, search
from gminer.measures.hard.kernels.greedy import drop_spare

SHAKES = 30
SHARE_SHAKEN_IN = 0.15


class Coverer:
    """For each component, the best cover `found` so far and a `lower` bound."""

    def __init__(self, parts: Components) -> None:
        self.parts, self.columns, self.meter = parts, parts.columns, parts.meter
        self.users = incidence.transposed(self.columns)
        self.is_chosen = np.ones(self.columns.n_resources, bool)
        self.found = parts.by_resource(self.is_chosen)
        self.lower = np.zeros(parts.count)
        self._round()

    @property
    def is_open(self) -> np.ndarray:
        return self.lower < self.found

    def improve(self) -> Iterator[None]:
        """Try ever dearer heuristics while there is a gap, and yield after each."""
        yield
        random = np.random.default_rng(0)
        for _ in range(SHAKES):
            if not self.is_open.any():
                return
            # With a few more resources, others become spare. The new ones are the last to go.
            is_new = ~self.is_chosen & (random.random(len(self.is_chosen)) < SHARE_SHAKEN_IN)
            self.offer(self.is_chosen | is_new, is_new + random.random(len(is_new)))
            yield
        could_rise = self.parts.by_resource(self.parts.relaxed.prices) > self.lower + NOISE
        if (could_rise & self.is_open).any():
            self.parts.refine()
            self._round()
            yield

    def offer(self, is_chosen: np.ndarray, worth: np.ndarray) -> None:
        """Thin out a cover, least `worth` first, and adopt it where it is no larger."""
        self.meter.charge(costs.thinning(len(self.columns.entries), len(worth)))
        drop_spare(self.users, is_chosen, np.argsort(worth, kind="stable"))
        sizes = self.parts.by_resource(is_chosen)
        is_better = (sizes <= self.found)[self.parts.of_resource]
        self.is_chosen[is_better] = is_chosen[is_better]
        self.found = np.minimum(self.found, sizes)

    def search(self) -> Iterator[None]:
        """Give CBC the open components that are small enough."""
        for component, members in self.parts.smallest_first(self.is_open, MAX_COMPONENT):
            columns, resources = self.columns.take(members).compact()
            answer = search(columns, True, self.meter)
            is_chosen = np.zeros(len(resources), bool)
            is_chosen[answer.chosen] = True
            is_cover = incidence.totals(columns, is_chosen).all()
            if is_cover and len(answer.chosen) < self.found[component]:
                self.is_chosen[resources], self.found[component] = is_chosen, len(answer.chosen)
            if self.lower[component] < answer.bound <= self.found[component]:
                self.lower[component] = answer.bound
            yield

    def _round(self) -> None:
        relaxed, load = self.parts.relaxed, np.diff(self.users.start)
        self.lower = np.maximum(self.lower, np.ceil(self.parts.by_column(relaxed.weights) - NOISE))
        self.offer(np.ones(len(load), bool), relaxed.prices + 0.1 * load / load.max(initial=1))
