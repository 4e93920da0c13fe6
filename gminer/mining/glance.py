"""What is done with lists as they are made: a glance or a short LP settles most of them."""

import math
from typing import NamedTuple

import numpy as np

from gminer import costs
from gminer.matching.lists import Lists, unpacked
from gminer.matching.wildcards import Subgraphs
from gminer.measures.bounds import EXACT, Goal
from gminer.measures.lists import bound, solve_briefly, takes_lists
from gminer.mining.found import VERDICT, Judged
from gminer.mining.heritage import Heritage
from gminer.mining.tasks import Cost
from gminer.patterns.batches import Candidate
from gminer.patterns.kernels.additions import Patterns
from gminer.work import Meter


class Glanced(NamedTuple):
    chosen: np.ndarray  # the places in the batch of all the patterns that were listed
    settled: Judged
    for_the_lp: Lists  # of the others, those that need no more than their lists
    of_parents: Lists  # those that children may extend, by serial number
    cost: Cost


class Glance:
    """For the lists of one batch. `reports` flags the patterns that get a row if frequent."""

    def __init__(
        self, batch: Patterns, heritage: Heritage, goal: Goal, reports: np.ndarray
    ) -> None:
        self.batch, self.needed, self.reports = batch, goal.needed, reports
        self.context, self.index = heritage.executor.context, heritage.index
        self.valued = reports & (goal.precision != "decide")
        self.may_be_extended = heritage.may_be_extended(batch)
        is_nu = takes_lists(self.context.options)
        self.needs_only_a_packing = ~(self.valued | self.may_be_extended) & is_nu

    def __call__(self, lists: Lists, packed: np.ndarray, looks: int, began: float) -> Glanced:
        """`packed` are the places of patterns that proved frequent with no list.

        `looks` and `began` are of the work for both.
        """
        batch, options, needed = self.batch, self.context.options, self.needed
        chosen, k, meter = lists.chosen, batch.labels.shape[1], Meter(self.context.stop)
        valued, is_lp = self.valued[chosen], takes_lists(options)
        lower, upper = bound(lists, batch.orbits[chosen, :k], needed, valued, self.index, options)
        if is_lp:
            lower, upper = solve_briefly(lists, (lower, upper), needed, valued, self.index, meter)
        meter.spend(costs.lists(looks, len(chosen), k * int(lists.start[-1])))

        is_frequent = (lower >= needed) & ((upper - lower <= EXACT * lower) | ~valued)
        is_settled, verdicts = is_frequent | (upper < needed), np.zeros(len(chosen), VERDICT)
        verdicts["lower"], verdicts["upper"] = lower, upper
        verdicts["images"] = np.diff(lists.start)
        verdicts["report"] = verdicts["extend"] = is_frequent
        if self.index.graph.has_several_labels:
            for at in np.flatnonzero(is_frequent & self.reports[chosen]).tolist():
                verdicts["repeats"][at] = self._repeats(lists, at, meter)
        settled = Judged(batch, chosen, verdicts, self.index.graph).only(is_settled)
        settled = Judged.joined([settled, self._frequent(packed)])
        n_rows = int(np.count_nonzero(settled.verdicts["report"] & self.reports[settled.places]))
        meter.spend(costs.rows(n_rows, k, batch.edges.shape[1]))
        parents = lists.only(self.may_be_extended[chosen] & (upper >= needed))
        return Glanced(
            chosen,
            settled,
            lists.only(~is_settled & is_lp),
            parents._replace(chosen=batch.serials[parents.chosen]),
            Cost.of(meter, began),
        )

    def _frequent(self, places: np.ndarray) -> Judged:
        verdicts, k = np.zeros(len(places), VERDICT), self.batch.labels.shape[1]
        verdicts["lower"], verdicts["upper"] = math.ceil(self.needed), self.index.n_vertices / k
        verdicts["images"], verdicts["report"], verdicts["extend"] = None, True, True
        return Judged(self.batch, places, verdicts, self.index.graph)

    def _repeats(self, lists: Lists, at: int, meter: Meter) -> int | None:
        pattern = Candidate(self.batch, int(lists.chosen[at]), self.index.graph).pattern
        return Subgraphs(self.index, pattern).repeats(map(unpacked, [lists.of(at)]), meter)
