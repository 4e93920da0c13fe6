"""Good packings and covers in whole numbers, without proof that they are the best."""

import numpy as np

from gminer.compiled import inner, kernel
from gminer.lp.columns import Columns

NOBODY, SEVERAL = -1, -2


@kernel
def take_disjoint(columns: Columns, order: np.ndarray) -> np.ndarray:
    """Return the columns of `order` that share no resource with one taken before them."""
    owner = np.full(columns.n_resources, NOBODY, np.int32)
    taken = np.empty(len(order), np.int64)
    n_taken = 0
    for column in order:
        if _rival(columns, column, owner) == NOBODY:
            _give(columns, column, column, owner)
            taken[n_taken] = column
            n_taken += 1
    return taken[:n_taken]


@kernel
def wander(columns: Columns, is_chosen: np.ndarray, tries: np.ndarray) -> None:
    """Let each column of `tries` into the packing, if it pushes out no more than one.

    A swap gains nothing, but it moves the unused resources about until they make room for more.
    """
    owner = np.full(columns.n_resources, NOBODY, np.int32)
    for column in range(len(is_chosen)):
        if is_chosen[column]:
            _give(columns, column, column, owner)
    for column in tries:
        rival = _rival(columns, column, owner)
        if rival >= 0:
            is_chosen[rival] = False
            _give(columns, rival, NOBODY, owner)
        if rival != SEVERAL:
            is_chosen[column] = True
            _give(columns, column, column, owner)


@inner
def _rival(columns: Columns, column: int, owner: np.ndarray) -> int:
    """The one column that holds resources of this one, or NOBODY, or SEVERAL."""
    rival = NOBODY
    for at in range(columns.start[column], columns.start[column + 1]):
        holder = owner[np.uint32(columns.entries[np.uint64(at)])]
        if holder != NOBODY and holder != rival:
            if rival != NOBODY:
                return SEVERAL
            rival = holder
    return rival


@inner
def _give(columns: Columns, column: int, holder: int, owner: np.ndarray) -> None:
    for at in range(columns.start[column], columns.start[column + 1]):
        owner[columns.entries[at]] = holder


@kernel
def drop_spare(users: Columns, is_chosen: np.ndarray, order: np.ndarray) -> None:
    """Take out of a cover, in `order`, each resource whose users all have another."""
    covered = np.zeros(users.n_resources, np.int32)
    for resource in range(len(is_chosen)):
        if is_chosen[resource]:
            _count(users, resource, 1, covered)
    for resource in order:
        if is_chosen[resource] and _is_spare(users, resource, covered):
            is_chosen[resource] = False
            _count(users, resource, -1, covered)


@inner
def _count(users: Columns, resource: int, change: int, covered: np.ndarray) -> None:
    for at in range(users.start[resource], users.start[resource + 1]):
        covered[users.entries[at]] += change


@inner
def _is_spare(users: Columns, resource: int, covered: np.ndarray) -> bool:
    at, end = users.start[resource], users.start[resource + 1]
    while at < end and covered[users.entries[at]] > 1:
        at += 1
    return at == end
