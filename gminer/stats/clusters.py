"""Standard errors that let any two rows with a common object be correlated.

The variance sums the products of residuals over all such pairs of rows. By inclusion and exclusion
that is Σ ±(the residuals' total in a cluster)², where a cluster is the rows that have all of some
set of objects, and odd sets are added. With an object a column this is multiway clustering
(Cameron, Gelbach and Miller), and with pairs from one population it is dyadic clustering.

A cluster with the share h of the rows pulls the mean towards itself, so its square is divided by
1 − h (Bell and McCaffrey). For G equal clusters that is the usual G / (G − 1).
"""

import math
from itertools import count
from typing import NamedTuple

import numpy as np

from gminer.lp import incidence
from gminer.lp.columns import Columns
from gminer.stats.hypergraph import Hypergraph

# Long lists that overlap have too many common subsets to list.
SUBSETS, SUBSETS_PER_ENTRY = 1_000_000, 4


class Clustered(NamedTuple):
    """An estimate with a standard error, and the degrees of freedom of its t distribution."""

    value: float
    standard_error: float
    freedom: float

    def margin(self, confidence: float) -> float:
        from scipy.special import stdtrit

        return -float(stdtrit(self.freedom, (1 - confidence) / 2)) * self.standard_error

    @property
    def p_value(self) -> float:
        """Two-sided, against a true value of 0."""
        from scipy.special import stdtr

        if not self.standard_error:
            return float(not self.value)
        return 2 * float(stdtr(self.freedom, -abs(self.value) / self.standard_error))


class _Level(NamedTuple):
    """The clusters of the sets of one size: unit `units[i]` is in `clusters[i]`."""

    units: np.ndarray
    clusters: np.ndarray


class _Mean(NamedTuple):
    value: float
    pulls: np.ndarray  # (objects + larger clusters + units,) corrected totals of residuals
    leverages: np.ndarray  # how much each pull grows when all residuals grow by 1


class Clusters:
    """Means of `values` on the rows of `graph`. Each is None if one object is in all of its rows.

    A unit is the rows of one edge, or one row that has no object.
    """

    def __init__(self, graph: Hypergraph, values: np.ndarray) -> None:
        self.order = np.argsort(values)  # so that no sum depends on the order of the rows
        self.values, self.unit_of = values[self.order], graph.edge_of[self.order]
        self.spread = (self.values - self.values[0]).var()
        edges = graph.edges
        loners = np.flatnonzero(graph.lengths[self.unit_of] == 0)
        self.unit_of[loners] = edges.n_columns + np.arange(len(loners))
        self.n_units, self.n_objects = edges.n_columns + len(loners), edges.n_resources
        self.objects = _Level(incidence.owners(edges), edges.entries.astype(np.intp))
        self.levels = [self.objects, *_shared_sets(edges)]

        # A set that only one unit has is not listed. The unit's own square makes up for it.
        signs, own = [], np.ones(self.n_units)
        for at, level in enumerate(self.levels):
            signs.append(np.full(level.clusters.max(initial=-1) + 1, (-1.0) ** at))
            own -= (-1) ** at * np.bincount(level.units, minlength=self.n_units)
        self.signs = np.concatenate([*signs, own])

        # For each population: its objects, and how many of them each unit has.
        self.populations = []
        for at in range(len(graph.populations)):
            is_member = graph.population_of == at
            units = self.objects.units[is_member[self.objects.clusters]]
            self.populations.append((is_member, np.bincount(units, minlength=self.n_units)))

    def mean(self) -> Clustered | None:
        """The plain mean.

        Sharing objects can only add to a mean's variance, while the sum with signs may even be
        negative. So it is at least that of clustering on any one column, and on none.
        """
        n_rows = len(self.values)
        shares = np.full(n_rows, 1 / n_rows)
        if not (mean := self._mean(shares)):
            return None
        least = max(*self._one_way(mean.pulls), self.spread / (n_rows - 1))
        return self._clustered(mean.value, mean.pulls, least, self._freedom(shares))

    def difference(
        self, first: np.ndarray, second: np.ndarray, tested: int | None = None
    ) -> Clustered | None:
        """The mean with the row weights `first`, less that with `second`.

        An object on both sides may cancel out, so only the least one-way variance is a floor.
        `tested` is the population that sets the sides apart, in a test that nothing does.
        """
        first, second = (side[self.order] / np.sort(side).sum() for side in (first, second))
        one, other = self._mean(first), self._mean(second)
        if not one or not other:
            return None
        value, pulls = one.value - other.value, one.pulls - other.pulls
        least = min(self._one_way(pulls))
        if tested is not None:
            # If all rows have one expectation, two more floors hold. Without the first, a rare
            # value that one side happens to lack would pass for a sure difference. The second is a
            # score test's, with residuals from one centre: a few hubs may agree by chance.
            independent = self.spread * np.sort((first - second) ** 2).sum()
            scores = (pulls + (one.leverages + other.leverages) * value / 2) ** 2
            is_member, counts = self.populations[tested]
            twice = ((counts - 1) * scores[-self.n_units :]).sum()
            least = max(least, independent, scores[: self.n_objects][is_member].sum() - twice)
        return self._clustered(value, pulls, least, min(map(self._freedom, (first, second))))

    def _clustered(
        self, value: float, pulls: np.ndarray, least_variance: float, freedom: float
    ) -> Clustered:
        variance = max((self.signs * pulls**2).sum(), least_variance)
        return Clustered(value, math.sqrt(variance), freedom)

    def _mean(self, shares: np.ndarray) -> _Mean | None:
        held = self._by_cluster(shares)
        if held.max() > 1 - 1e-9:
            return None
        present = self.values[shares > 0]  # equal values must leave no residual, not even rounding
        total = np.bincount(self.unit_of, shares * self.values).sum()
        value = float(np.clip(total, present[0], present[-1]))
        # No other cluster can balance one that has most of the rows. It is treated as one of two.
        shrinkage = np.sqrt(np.minimum(1 - held, 2 * (1 - held) ** 2))
        totals = self._by_cluster(shares * (self.values - value))
        return _Mean(value, totals / shrinkage, held / shrinkage)

    def _by_cluster(self, by_row: np.ndarray) -> np.ndarray:
        by_unit = np.bincount(self.unit_of, by_row, self.n_units)
        totals = [np.bincount(level.clusters, by_unit[level.units]) for level in self.levels]
        return np.concatenate([*totals, by_unit])

    def _one_way(self, pulls: np.ndarray) -> list[float]:
        """The variance by each population alone, or by units if a row has several of it."""
        of_objects, of_units = pulls[: self.n_objects] ** 2, pulls[-self.n_units :] ** 2
        return [
            of_objects[is_member].sum() + of_units[counts == 0].sum()
            if counts.max() <= 1
            else of_units.sum()
            for is_member, counts in self.populations
        ]

    def _freedom(self, shares: np.ndarray) -> float:
        """One less than the effective number of clusters, 1/Σh², where that is smallest."""
        of_units = np.bincount(self.unit_of, shares**2, self.n_units)
        of_units = of_units / of_units.sum()
        of_objects = np.bincount(self.objects.clusters, of_units[self.objects.units])
        effective = []
        for is_member, counts in self.populations:
            parts = np.concatenate((of_objects[is_member], of_units[counts == 0]))
            effective.append(parts.sum() / (parts**2).sum())
        return max(float(min(effective)) - 1, 1.0)


def _shared_sets(edges: Columns) -> list[_Level]:
    """List the sets of 2, 3, … objects that several edges have, each grown from a smaller one.

    If there are too many, none is listed. A pair of rows then counts once for each object that it
    shares, which errs towards a wide interval.
    """
    owners, is_shared = incidence.owners(edges), (np.bincount(edges.entries) > 1)[edges.entries]
    owners, objects = owners[is_shared], edges.entries[is_shared].astype(np.int64)
    ends = np.cumsum(np.bincount(owners))[owners]
    longest = np.diff(edges.start).max()
    levels: list[_Level] = []
    last, sets = np.arange(len(objects)), objects  # each set's last entry, and its number
    allowance = SUBSETS + SUBSETS_PER_ENTRY * len(edges.entries)
    for size in count(2):
        later = ends[last] - last - 1
        if size >= longest or not later.any():  # edges are distinct, so no two share that many
            break
        if (allowance := allowance - later.sum()) < 0:
            return []
        last = np.repeat(last + 1 - (np.cumsum(later) - later), later) + np.arange(later.sum())
        keys = np.repeat(sets, later) * edges.n_resources + objects[last]
        _, sets, holders = np.unique(keys, return_inverse=True, return_counts=True)
        is_kept = holders[sets] > 1
        last, sets = last[is_kept], (np.cumsum(holders > 1) - 1)[sets[is_kept]]
        levels.append(_Level(owners[last], sets))
    return levels
