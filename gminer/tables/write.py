"""Tables streamed to CSV or Parquet, by the file's ending.

Parquet holds every text exactly. A CSV is likely to be opened in a spreadsheet, so text that would
run there as a formula gets a leading apostrophe.
"""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet

from gminer.errors import InputError
from gminer.files import PathLike, refuse_to_overwrite, require_writable
from gminer.tables.formulas import guarded
from gminer.tables.packing import plain_name, writing
from gminer.tables.typed import decoded

PARQUET_ENDINGS = (".parquet", ".pq")
OTHER_FORMATS = (".xlsx", ".xls", ".ods", ".json", ".jsonl", ".feather", ".arrow")
ARCHIVES = (".zip", ".tar", ".tgz", ".7z", ".rar")


def write_table(batches: Iterable[pa.RecordBatch], schema: pa.Schema, path: Path) -> int:
    """Write `batches` to `path`, whole or not at all, and return the number of rows."""
    path = Path(path)
    check_ending(path)
    ending = plain_name(path).suffix.lower()
    as_parquet = ending in PARQUET_ENDINGS
    if not as_parquet:
        _require_flat(schema, path)
    rows = 0
    with writing(path) as file, _writer(file, schema, ending) as writer:
        for batch in batches:
            writer.write_batch(batch if as_parquet else _without_formulas(batch))
            rows += batch.num_rows
    return rows


def check_out(path: Path, inputs: Iterable[PathLike]) -> None:
    """Fail before the work, which may be long, if its table can't be written."""
    refuse_to_overwrite(path, inputs)
    check_ending(path)
    require_writable(path)


def check_ending(path: Path) -> None:
    if (ending := plain_name(path).suffix).lower() in (*OTHER_FORMATS, *ARCHIVES):
        raise InputError(f"{path}: can't write {ending}. End the name in .csv or .parquet.")


def _require_flat(schema: pa.Schema, path: Path) -> None:
    for field in schema:
        if pa.types.is_nested(field.type):
            raise InputError(
                f"{path}: a CSV can't hold the nested column {field.name!r}. "
                "End the name in .parquet."
            )


def _writer(file: Any, schema: pa.Schema, ending: str) -> Any:
    if ending in PARQUET_ENDINGS:
        return pa.parquet.ParquetWriter(file, schema)
    options = pa.csv.WriteOptions(delimiter="\t" if ending == ".tsv" else ",")
    header = _without_formulas(pa.RecordBatch.from_pylist([], schema)).schema
    return pa.csv.CSVWriter(file, header, write_options=options)


def _without_formulas(batch: pa.RecordBatch) -> pa.RecordBatch:
    names = _inert(pa.array(batch.schema.names, pa.string())).to_pylist()
    return pa.record_batch([_inert(column) for column in batch.columns], names=names)


def _inert(column: pa.Array) -> pa.Array:
    column = decoded(column)
    if not any(word in str(column.type) for word in ("string", "binary")):
        return column
    return guarded(column.cast(pa.string()))
