"""The columns of a packing problem: what each image, or example, uses."""

from typing import NamedTuple

import numpy as np


class Columns(NamedTuple):
    """Column j uses the distinct resources `entries[start[j]:start[j + 1]]`.

    A column that uses nothing overlaps nothing, and counts 1.
    """

    start: np.ndarray  # (columns + 1,) int64
    entries: np.ndarray  # int32, each below n_resources
    n_resources: int
    width: int = 0  # the length of every column, if they are known to be alike

    @classmethod
    def of_rows(cls, rows: np.ndarray, n_resources: int) -> "Columns":
        """Make a column of each row of a 2-D array."""
        start = np.arange(len(rows) + 1, dtype=np.int64) * rows.shape[1]
        return cls(start, np.ascontiguousarray(rows, np.int32).ravel(), n_resources, rows.shape[1])

    @classmethod
    def of_lengths(cls, lengths: np.ndarray, entries: np.ndarray, n_resources: int) -> "Columns":
        start = np.concatenate(([0], np.cumsum(lengths, dtype=np.int64)))
        return cls(start, entries.astype(np.int32, copy=False), n_resources)

    @classmethod
    def joined(cls, parts: list["Columns"], n_resources: int) -> "Columns":
        if len({part.width for part in parts}) == 1 and parts[0].width:
            entries = np.concatenate([part.entries for part in parts])
            return cls.of_rows(entries.reshape(-1, parts[0].width), n_resources)
        starts, filled = [np.zeros(1, np.int64)], 0
        for part in parts:
            starts.append(part.start[1:] + filled)
            filled += len(part.entries)
        entries = np.concatenate([part.entries for part in parts])
        return cls(np.concatenate(starts), entries, n_resources)

    @property
    def n_columns(self) -> int:
        return len(self.start) - 1

    def take(self, chosen: np.ndarray) -> "Columns":
        """Return the columns with the indices `chosen`."""
        if self.width:
            rows = self.entries.reshape(-1, self.width).take(chosen, axis=0)
            return Columns.of_rows(rows, self.n_resources)
        lengths = self.start[chosen + 1] - self.start[chosen]
        start = np.concatenate(([0], np.cumsum(lengths)))
        positions = np.repeat(self.start[chosen] - start[:-1], lengths) + np.arange(start[-1])
        return Columns(start, self.entries[positions], self.n_resources)

    def compact(self) -> tuple["Columns", np.ndarray]:
        """Number the resources in use from 0. Return the columns, and each one's old number."""
        resources, entries = np.unique(self.entries, return_inverse=True)
        return Columns(self.start, entries.astype(np.int32), len(resources), self.width), resources
