"""The sets of labels that vertices have. A vertex's code names its set."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

AND = "\udfff"  # joins labels into one that asks for them all. No text that was read can hold it
Places = np.ndarray | slice  # an index into the arrays that run beside some vertices


@dataclass(frozen=True, eq=False)
class LabelSets:
    """Set i has the label codes from `start[i]` to `start[i + 1]`, which rise."""

    start: np.ndarray  # (sets + 1,) int64
    codes: np.ndarray  # int32

    @classmethod
    def of_one_each(cls, n_labels: int) -> "LabelSets":
        return _OneEach(np.arange(n_labels + 1), np.arange(n_labels, dtype=np.int32))

    @property
    def sizes(self) -> np.ndarray:
        return np.diff(self.start)

    def spread(self, sets: np.ndarray) -> tuple[Places, np.ndarray]:
        """Return each label of each of `sets`, after the place of the set that it is from."""
        begin = self.start[sets]
        sizes = self.start[sets + 1] - begin
        places = np.repeat(np.arange(len(sets)), sizes)
        shift = begin - np.cumsum(sizes) + sizes
        return places, self.codes[np.arange(len(places)) + shift[places]]

    def choices(self, sets: np.ndarray) -> tuple[Places, np.ndarray]:
        """The same for (rows, k) sets: each way to choose one label from every set of a row."""
        rows, chosen = np.arange(len(sets)), sets
        for column in range(sets.shape[1]):
            places, labels = self.spread(chosen[:, column])
            rows, chosen = rows[places], chosen[places]
            chosen[:, column] = labels
        return rows, chosen

    def n_choices(self, sets: np.ndarray) -> np.ndarray:
        return self.sizes[sets].prod(axis=1, dtype=float)

    def shares(self, sets: np.ndarray, size: int) -> list[slice]:
        """Divide rows of sets into runs that have about `size` choices."""
        run = np.cumsum(self.n_choices(sets)) // size
        cuts = [0, *(np.flatnonzero(np.diff(run)) + 1).tolist(), len(sets)]
        return [slice(*ends) for ends in pairwise(cuts)]

    def has(self, sets: np.ndarray, code: int) -> np.ndarray:
        flags = np.zeros(len(self.start), bool)
        flags[np.searchsorted(self.start, np.flatnonzero(self.codes == code), "right") - 1] = True
        return flags[sets]

    def having(self, flags: np.ndarray) -> np.ndarray:
        """Flag the sets that have any of the flagged labels."""
        return self.only(flags).sizes > 0

    def only(self, flags: np.ndarray) -> "LabelSets":
        """The same sets with just the flagged labels. Some may then be empty."""
        kept = flags[self.codes]
        return LabelSets(np.append(0, np.cumsum(kept))[self.start], self.codes[kept])

    def totals(self, sets: np.ndarray, weights: np.ndarray | None = None) -> np.ndarray:
        """For each label, how many of `sets` have it, or the sum of their weights."""
        of_sets = np.bincount(sets, weights, minlength=len(self.start) - 1)
        return np.bincount(self.codes, np.repeat(of_sets, self.sizes)).astype(np.int64)

    def members(self, number: int) -> list[int]:
        return self.codes[self.start[number] : self.start[number + 1]].tolist()


class _OneEach(LabelSets):
    """Set i is label i, so nothing needs to be copied."""

    def spread(self, sets: np.ndarray) -> tuple[Places, np.ndarray]:
        return slice(None), sets

    def choices(self, sets: np.ndarray) -> tuple[Places, np.ndarray]:
        return slice(None), sets

    def shares(self, sets: np.ndarray, size: int) -> list[slice]:
        return [slice(None)]

    def has(self, sets: np.ndarray, code: int) -> np.ndarray:
        return sets == code

    def only(self, flags: np.ndarray) -> LabelSets:
        return self if flags.all() else super().only(flags)


def number_sets(vertices: np.ndarray, codes: np.ndarray) -> tuple[np.ndarray, LabelSets | None]:
    """Return each vertex's code and the sets, or None if no vertex has two labels.

    Every vertex stands at least once beside a label's code. The order leaves no trace.
    """
    pairs = np.sort(vertices.astype(np.int64) << 32 | codes)
    pairs = pairs[np.diff(pairs, prepend=-1) > 0]
    codes, sizes = pairs.astype(np.int32), np.bincount(pairs >> 32)
    if len(codes) == len(sizes):
        return codes, None
    by_vertex = LabelSets(np.append(0, np.cumsum(sizes)), codes)
    prefix, longer, n_prefixes = np.zeros(len(sizes), np.int64), np.arange(len(sizes)), 0
    for depth in range(sizes.max()):
        longer = longer[sizes[longer] > depth]
        keys = prefix[longer] << 32 | codes[by_vertex.start[longer] + depth]
        distinct, numbers = np.unique(keys, return_inverse=True)
        prefix[longer], n_prefixes = n_prefixes + numbers, n_prefixes + len(distinct)
    _, first, numbers = np.unique(prefix, return_index=True, return_inverse=True)
    sets = LabelSets(np.append(0, np.cumsum(sizes[first])), by_vertex.spread(first)[1])
    return numbers.astype(np.int32), sets
