"""A wide table of exact counts, filled by columns and read by rows, in bounded memory."""

import tempfile
from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa
from scipy import sparse

from gminer.errors import InputError
from gminer.tables.arrays import texts, to_arrow

COUNTS_OF_A_STRIP = 1 << 23  # A full strip of columns goes to a temporary file.
CELLS_OF_A_BLOCK = 1 << 24


class CountTable:
    """Rows have `ids`, and columns have `names`."""

    def __init__(self, ids: pa.Array) -> None:
        self.ids = ids
        self.names: list[str] = []
        self.n_counts = 0  # that are not 0
        self.large: dict[int, np.ndarray] = {}  # whole columns that need Python's integers
        self._strips: list[sparse.csr_array] = []
        self._open: list[tuple[np.ndarray, np.ndarray]] = []  # columns that are in no strip yet
        self._closed_counts = 0

    def add(self, name: str, rows: np.ndarray, counts: np.ndarray) -> None:
        """Add a column, by its rows that are not 0, rising."""
        if counts.dtype == object:
            self.large[len(self.names)] = column = np.zeros(len(self.ids), object)
            column[rows] = counts
            rows, counts = rows[:0], np.zeros(0, np.int64)
        self.names.append(name)
        self._open.append((rows, counts))
        self.n_counts += len(rows)
        if self.n_counts - self._closed_counts >= max(COUNTS_OF_A_STRIP, len(self.ids)):
            strip = self._close()
            strip.data, strip.indices, strip.indptr = map(
                _on_disk, (strip.data, strip.indices, strip.indptr)
            )

    def blocks(self) -> Iterator[tuple[slice, sparse.csr_array]]:
        """Yield ranges of rows with their counts, in which the `large` columns are empty."""
        if self._open or not self._strips:
            self._close()
        height = max(CELLS_OF_A_BLOCK // max(len(self.names), 1), 1)
        for begin in range(0, len(self.ids), height):
            rows = slice(begin, begin + height)
            yield rows, sparse.hstack([strip[rows] for strip in self._strips], format="csr")

    @property
    def schema(self) -> pa.Schema:
        """A column with a count of 2⁶³ or more holds digits."""
        kinds = (pa.string() if at in self.large else pa.int64() for at in range(len(self.names)))
        return pa.schema([("id", pa.string()), *zip(self.names, kinds, strict=True)])

    def batches(self) -> Iterator[pa.RecordBatch]:
        schema = self.schema
        for rows, block in self.blocks():
            cells, height = to_arrow(block.toarray(order="F").ravel("F")), block.shape[0]
            columns = [cells.slice(at * height, height) for at in range(len(self.names))]
            for at, column in self.large.items():
                columns[at] = texts(map(str, column[rows]))
            yield pa.RecordBatch.from_arrays([self.ids[rows], *columns], schema=schema)

    def records(self) -> Iterator[dict[str, Any]]:
        for rows, block in self.blocks():
            for row, (id, cells) in enumerate(
                zip(self.ids[rows].to_pylist(), block.toarray(), strict=True), rows.start
            ):
                large = {self.names[at]: column[row] for at, column in self.large.items()}
                yield {"id": id} | dict(zip(self.names, cells.tolist(), strict=True)) | large

    def to_sparse(self, dtype: Any = np.int64) -> sparse.csr_array:
        if np.dtype(dtype).kind in "iu":
            self.require_small()
        matrix = sparse.vstack([block for _, block in self.blocks()], format="csr")
        if np.dtype(dtype).kind in "iu" and matrix.data.max(initial=0) > np.iinfo(dtype).max:
            raise InputError(f"A count is too large for {np.dtype(dtype)}. Ask for int64.")
        matrix = matrix.astype(dtype, copy=False)
        for at, column in self.large.items():
            rows = column.nonzero()[0]
            places = rows, np.full(len(rows), at)
            matrix += sparse.csr_array((column[rows].astype(dtype), places), matrix.shape)
        return matrix

    def require_small(self) -> None:
        for at in self.large:
            raise InputError(
                f"{self.names[at]} has a count of 2⁶³ or more, which no matrix of integers holds. "
                "Write .csv or .parquet, or call to_sparse(float)."
            )

    def _close(self) -> sparse.csr_array:
        starts = np.cumsum([0, *(len(rows) for rows, _ in self._open)])
        none = np.zeros(0, np.int64)
        rows = np.concatenate([none, *(rows for rows, _ in self._open)], dtype=np.int32)
        counts = np.concatenate([none, *(counts for _, counts in self._open)])
        shape = len(self.ids), len(self._open)
        self._strips.append(
            sparse.csc_array((counts, rows, starts.astype(np.int32)), shape).tocsr()
        )
        self._open, self._closed_counts = [], self.n_counts
        return self._strips[-1]


def _on_disk(values: np.ndarray) -> np.ndarray:
    """The file has no name, and goes when the array does."""
    with tempfile.TemporaryFile() as file:
        values.tofile(file)
        file.flush()
        return np.memmap(file, values.dtype, "r+")
