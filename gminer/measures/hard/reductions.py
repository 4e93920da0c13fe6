"""What can be left out without changing any anti-monotonic measure (thesis, section 3.5)."""

from typing import NamedTuple

import numpy as np

from gminer import costs
from gminer.lp import incidence
from gminer.lp.columns import Columns
from gminer.measures.hard.kernels.subsets import dominated
from gminer.work import Meter

LOOKS_OF_A_ROUND = 10_000_000
WORTH_ANOTHER_ROUND = 0.02  # the share of the entries that a round has to remove
ALWAYS_TO_THE_END = 2000  # entries


class Reduced(NamedTuple):
    """The measure is that of the `core`, and 1 for each column that is `alone`."""

    core: Columns
    columns: np.ndarray  # the old number of each column of the core
    resources: np.ndarray  # and of each of its resources
    alone: np.ndarray  # old numbers of columns
    their_resources: np.ndarray  # the one that stands for each of those, unless it has none


def reduce(columns: Columns, meter: Meter) -> Reduced:
    """Drop dominated hyperedges, and images that use all that another does (Theorem 3.28).

    An image in only one hyperedge drops all its neighbours and is left alone: Corollary 3.29.
    """
    numbers = np.arange(columns.n_columns)
    columns, resources = columns.compact()
    users = incidence.transposed(columns)
    while before := len(columns.entries):
        meter.charge(costs.reduction(before))
        columns = _within(columns, ~_dominated(users, columns, False, meter))
        users = incidence.transposed(columns)
        is_kept = ~_dominated(columns, users, True, meter)
        columns, numbers = columns.take(np.flatnonzero(is_kept)), numbers[is_kept]
        users = incidence.transposed(columns)
        removed = before - len(columns.entries)
        if removed <= WORTH_ANOTHER_ROUND * before * (before > ALWAYS_TO_THE_END):
            break
    is_alone = incidence.totals(columns, np.diff(users.start) > 1) == 0
    core, in_core = columns.take(np.flatnonzero(~is_alone)).compact()
    firsts = columns.start[:-1][is_alone & (np.diff(columns.start) > 0)]
    theirs = resources[columns.entries[firsts]]
    return Reduced(core, numbers[~is_alone], resources[in_core], numbers[is_alone], theirs)


def overlap_graph(columns: Columns) -> np.ndarray:
    """Return the matrix that says which columns share a resource. Each overlaps itself."""
    overlaps = np.eye(columns.n_columns, dtype=bool)
    users = incidence.transposed(columns)
    for clique in np.split(users.entries, users.start[1:-1]):
        if len(clique) > 1:
            overlaps[np.ix_(clique, clique)] = True
    return overlaps


def reduce_graph(overlaps: np.ndarray, meter: Meter) -> tuple[int, list[np.ndarray]]:
    """Drop each image that overlaps all that a neighbour does (Theorem 3.30).

    Return how many images are then alone, and the matrix of each other component.
    """
    while True:
        meter.charge(costs.graph_reduction(overlaps.size))
        around = Columns.of_lengths(overlaps.sum(axis=1), np.nonzero(overlaps)[1], len(overlaps))
        kept = np.flatnonzero(~_dominated(around, around, True, meter))
        if len(kept) == len(overlaps):
            break
        overlaps = overlaps[np.ix_(kept, kept)]
    component_of, _ = incidence.components(around)
    sizes = np.bincount(component_of)
    parts = [np.flatnonzero(component_of == component) for component in np.flatnonzero(sizes > 1)]
    return int(np.count_nonzero(sizes == 1)), [overlaps[np.ix_(part, part)] for part in parts]


def _dominated(sets: Columns, holders: Columns, drop_larger: bool, meter: Meter) -> np.ndarray:
    most_holders = LOOKS_OF_A_ROUND // sets.n_columns + 16
    is_dropped, steps = dominated(sets, holders, drop_larger, most_holders)
    meter.charge(costs.subset_tests(steps))
    return is_dropped


def _within(columns: Columns, is_kept: np.ndarray) -> Columns:
    """The columns with only some of their resources."""
    stays = is_kept[columns.entries]
    start = np.concatenate(([0], np.cumsum(stays)))[columns.start]
    return Columns(start, columns.entries[stays], columns.n_resources)
