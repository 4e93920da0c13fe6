"""A table of counts, streamed to CSV, Parquet or SciPy's .npz by the file's ending."""

import zipfile
from collections.abc import Iterable
from pathlib import Path
from typing import IO

import numpy as np
import pyarrow as pa

from gminer.tables.arrays import texts
from gminer.tables.formulas import guarded
from gminer.tables.packing import plain_name, writing
from gminer.tables.sparse import CountTable
from gminer.tables.write import PARQUET_ENDINGS, check_ending, write_table

BYTES_OF_A_CELL = 20  # a delimiter, and the digits of 2⁶³


def write_counts(table: CountTable, path: Path) -> None:
    check_ending(path)
    ending = plain_name(path).suffix.lower()
    if ending == ".npz":
        table.require_small()
        with writing(path) as file:
            _write_npz(table, file)
    elif ending in PARQUET_ENDINGS or table.large:
        write_table(table.batches(), table.schema, path)
    else:
        with writing(path) as file:
            _write_csv(table, file, b"\t" if ending == ".tsv" else b",")


def _write_csv(table: CountTable, file: IO[bytes], mark: bytes) -> None:
    from gminer.tables.kernels.digits import spell_row

    file.write(mark.join(_quoted(texts(["id", *table.names]))) + b"\n")
    width = len(table.names)
    line = np.empty(BYTES_OF_A_CELL * width, np.uint8)
    for rows, block in table.blocks():
        starts, columns = block.indptr.tolist(), block.indices.astype(np.int64)
        for id, begin, end in zip(_quoted(table.ids[rows]), starts, starts[1:], strict=False):
            start = spell_row(columns[begin:end], block.data[begin:end], mark[0], width, line)
            file.write(b"".join((id, line[start:].data, b"\n")))


def _quoted(cells: pa.Array) -> list[bytes]:
    return [b'"%b"' % cell.encode().replace(b'"', b'""') for cell in guarded(cells).to_pylist()]


def _write_npz(table: CountTable, file: IO[bytes]) -> None:
    """What `scipy.sparse.save_npz` writes, block by block, and the arrays `id` and `columns`."""
    with zipfile.ZipFile(file, "w") as archive:
        lengths = [np.diff(block.indptr) for _, block in table.blocks()]
        fits = max(table.n_counts, len(table.ids)) < 1 << 31  # scikit-learn wants 32 bits
        place = np.dtype(np.int32 if fits else np.int64)
        whole = {
            "format": np.array(b"csr"),
            "_is_array": np.array(True),
            "shape": np.array([len(table.ids), len(table.names)]),
            "indptr": np.cumsum(np.concatenate([[0], *lengths]), dtype=place),
            "id": np.array(table.ids.to_pylist(), str),
            "columns": np.array(table.names, str),
        }
        for name, values in whole.items():
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                np.save(member, values)
        for name, dtype in ("indices", place), ("data", np.dtype(np.int64)):
            pieces = (getattr(block, name) for _, block in table.blocks())
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                _save_pieces(member, pieces, dtype, table.n_counts)


def _save_pieces(file: IO[bytes], pieces: Iterable[np.ndarray], dtype: np.dtype, size: int) -> None:
    header = {"descr": dtype.str, "fortran_order": False, "shape": (size,)}
    np.lib.format.write_array_header_1_0(file, header)
    for piece in pieces:
        file.write(piece.astype(dtype, copy=False).data)
