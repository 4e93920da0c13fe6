"""Tables with typed columns (Parquet, Arrow, pandas), read as text: 7 stays 7, and never 7.0."""

import re
import sys
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gminer.errors import InputError
from gminer.tables.arrays import as_text, take, text, texts, to_arrow, to_numpy
from gminer.tables.lines import MAX_LINES, Source
from gminer.tables.model import OnDemand, Table


def read_parquet(source: Source) -> Table:
    return _from_arrow(source.origin, typed_parquet(source))


def typed_parquet(source: Source) -> pa.Table:
    import pyarrow.parquet as pq

    def guarded(read: Callable[[], Any]) -> Any:
        try:
            return read()
        except (pa.ArrowException, OSError, UnicodeError):
            raise InputError(
                f"{source.origin}: this is not a whole Parquet file. Write it again."
            ) from None

    file = guarded(lambda: pq.ParquetFile(pa.BufferReader(source.data)))
    if file.metadata.num_rows > MAX_LINES:
        raise InputError(f"{source.origin}: the file is over the limit of {MAX_LINES:,} rows.")
    if re.search(rb"pandas\.(interval|period)", file.schema_arrow.serialize().to_pybytes()):
        _learn_pandas_types(source.origin)
        file = pq.ParquetFile(pa.BufferReader(source.data))
    return guarded(lambda: file.read(use_threads=False))


def _learn_pandas_types(origin: str) -> None:
    """Only pandas can print its intervals and periods, which Arrow holds as bare numbers."""
    try:
        import pandas as pd
    except ImportError:
        raise InputError(f"{origin} has intervals or periods. Type: pip install pandas") from None
    pa.array(pd.period_range("2000", periods=1))  # pandas registers its types on first use


def is_table(value: object) -> bool:
    """Whether `table_from_object` takes it."""
    return isinstance(value, Mapping) or _is_pandas(value) or hasattr(value, "__arrow_c_stream__")


def table_from_object(value: Any, keyed: bool = False) -> Table:
    """Read an Arrow table, a data frame, or a mapping of columns.

    If the table is `keyed` by ids, a mapping is one of ids to values, and an index is a column.
    """
    if isinstance(value, Mapping):
        columns: Any = {"id": value.keys(), "label": value.values()} if keyed else value
        return _from_columns(
            "the mapping",
            [(name, v if isinstance(v, np.ndarray) else list(v)) for name, v in columns.items()],
        )
    if not _is_pandas(value):
        return _from_arrow("the table", pa.RecordBatchReader.from_stream(value).read_all())
    frame = value.to_frame(value.name or "label") if value.ndim == 1 else value
    pairs = [(name, frame.iloc[:, i]) for i, name in enumerate(frame.columns)]
    index = frame.index
    if index.nlevels > 1:
        pairs = [
            (name or "", index.get_level_values(i)) for i, name in enumerate(index.names)
        ] + pairs
    elif keyed and (index.name or len(pairs) == 1 or index.dtype.kind not in "iu"):
        pairs = pairs if index.name in frame.columns else [(index.name or "", index), *pairs]
    return _from_columns("the data frame", pairs)


def table_from_rows(rows: Sequence[Any]) -> Table:
    """Read rows that are all mappings, or all sequences."""
    records = [row if isinstance(row, Mapping) else dict(enumerate(row)) for row in rows]
    names = dict.fromkeys(name for record in records for name in record)
    return _from_columns("the list", [(n, [record.get(n) for record in records]) for n in names])


def _is_pandas(value: object) -> bool:
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(value, pandas.DataFrame | pandas.Series)


def _from_columns(origin: str, pairs: list[tuple[Any, Any]]) -> Table:
    lengths = {len(values) for _, values in pairs}
    if len(lengths) > 1:
        raise InputError(f"{origin}: the columns differ in length. Give columns of one length.")
    names = tuple(name if isinstance(name, str) else "" for name, _ in pairs)
    rows = np.arange(1, max(lengths, default=0) + 1)
    columns = OnDemand(lambda position, some: _python_column(pairs[position][1], some))
    return Table(origin, names, columns, rows, "row")


def _python_column(values: Any, rows: Any) -> pa.Array:
    if not isinstance(rows, slice):
        values = values.take(rows) if hasattr(values, "take") else [values[row] for row in rows]
    if isinstance(values, np.ndarray) and values.dtype.kind in "iuf":
        return as_texts(to_arrow(values))
    if not hasattr(values, "isna"):
        return texts(map(as_text, values))
    try:
        return as_texts(pa.array(values, from_pandas=True))
    except (pa.ArrowException, OverflowError, UnicodeError):  # values of several types
        missing = values.isna()
        return texts("" if gap else as_text(v) for v, gap in zip(values, missing, strict=True))


def _from_arrow(origin: str, table: pa.Table) -> Table:
    def column(position: int, rows: Any) -> pa.Array:
        try:
            values = plain_column(table.column(position))
            return as_texts(values if isinstance(rows, slice) else take(values, rows))
        except (pa.ArrowException, ValueError, OverflowError):
            name = table.column_names[position]
            raise InputError(f"{origin}: column {name!r} is not text. Choose another.") from None

    rows = np.arange(1, table.num_rows + 1)
    metadata = table.schema.metadata or {}
    return Table(
        origin, tuple(table.column_names), OnDemand(column), rows, "row", metadata=metadata
    )


def decoded(values: pa.Array) -> pa.Array:
    """Return categories as their values, and Polars' string views as strings that can be taken."""
    if pa.types.is_dictionary(values.type):
        return decoded(values.dictionary).take(values.indices)
    if pa.types.is_string_view(values.type):
        return values.cast(pa.large_string())
    if pa.types.is_large_list(values.type) and not values.offset:
        return pa.LargeListArray.from_arrays(
            values.offsets, decoded(values.values), mask=values.is_null()
        )
    return values.cast(pa.large_binary()) if pa.types.is_binary_view(values.type) else values


def plain_column(values: Any) -> pa.Array:
    """Return a column in one piece. Its chunks' dictionaries are not merged: that may overflow."""
    chunks = values.chunks if isinstance(values, pa.ChunkedArray) else [values]
    if len(chunks) == 1:
        return decoded(chunks[0])
    return pa.concat_arrays([decoded(chunk) for chunk in chunks or [pa.nulls(0, values.type)]])


def as_texts(values: Any) -> pa.Array:
    values = plain_column(values)
    kind = values.type
    if pa.types.is_floating(kind) and not values.null_count:
        numbers = to_numpy(values)
        if ((np.abs(numbers) < 2**53) & (numbers == np.round(numbers))).all():
            return values.cast(pa.int64()).cast(pa.string())
    if pa.types.is_floating(kind):
        # Through its shortest text, so that a 32-bit 0.1 stays 0.1.
        encoded = pc.dictionary_encode(pc.coalesce(values.cast(pa.string()), text("nan")))
        distinct = texts(as_text(float(value)) for value in encoded.dictionary.to_pylist())
        return distinct.take(encoded.indices)
    if getattr(kind, "extension_name", "").startswith("pandas."):  # intervals and periods
        printed = map(str, kind.to_pandas_dtype().__from_arrow__(values.drop_null()))
        return texts(next(printed) if valid else "" for valid in to_numpy(values.is_valid()))
    if pa.types.is_nested(kind) or kind == pa.bool_() or isinstance(kind, pa.BaseExtensionType):
        return texts(map(as_text, values.to_pylist()))
    column = pc.coalesce(values.cast(pa.string()), text(""))
    column.validate(full=True)
    return column
