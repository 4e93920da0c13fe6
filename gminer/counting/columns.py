"""What is counted, for whom, and exact sums of such counts."""

from typing import NamedTuple

import numpy as np

from gminer.patterns.pattern import Pattern

NO_ROLE = -1
SAFE = 1 << 62


class Question(NamedTuple):
    """With a role, an embedding counts for the vertex in that role, and else for any of its own."""

    pattern: Pattern
    role: int = NO_ROLE


class Owners(NamedTuple):
    """Whom counts go to: each vertex, each graph of many, or one owner of them all."""

    of_rank: np.ndarray
    size: int


class Counts(NamedTuple):
    """The owners that have any, rising. Values are int64, or Python's own if they may not fit."""

    owners: np.ndarray
    values: np.ndarray

    def times(self, factor: int, divisor: int = 1) -> "Counts":
        if factor == divisor:
            return self
        is_large = max(int(self.values.max(initial=1)) * factor, divisor) >= SAFE
        values = self.values.astype(object) if is_large else self.values
        return Counts(self.owners, _narrowed(values * factor // divisor))


class Sum:
    """Adds up multiples of counts."""

    def __init__(self, n_owners: int) -> None:
        self.values = np.zeros(n_owners, np.int64)
        self.most = 0  # no value, and no term, is further from 0

    def add(self, counts: Counts, coefficient: int) -> None:
        """An owner may stand several times."""
        values = counts.values
        is_wide = values.dtype == object
        self.most += abs(coefficient) * (SAFE if is_wide else int(values.sum(dtype=float)) + 1)
        if self.most >= SAFE:
            self.values, values = self.values.astype(object), values.astype(object)
        np.add.at(self.values, counts.owners, values * coefficient)

    def counts(self) -> Counts:
        owners = self.values.nonzero()[0]
        return Counts(owners, _narrowed(self.values[owners]))


def _narrowed(values: np.ndarray) -> np.ndarray:
    fits = values.dtype == object and values.max(initial=0) < 1 << 63
    return values.astype(np.int64) if fits else values
