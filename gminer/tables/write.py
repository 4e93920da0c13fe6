"""Tables streamed to CSV or Parquet, by the file's ending.

Parquet holds every text exactly. A CSV is likely to be opened in a spreadsheet, so text that would
run there as a formula gets a leading apostrophe.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet

from gminer.errors import InputError
from gminer.files import replacing
from gminer.tables.formulas import guarded

PARQUET_ENDINGS = (".parquet", ".pq")
OTHER_FORMATS = (".xlsx", ".xls", ".ods", ".json", ".jsonl", ".feather", ".arrow", ".zip")


def write_table(batches: Iterable[pa.RecordBatch], schema: pa.Schema, path: Path) -> int:
    """Write `batches` to `path`, whole or not at all, and return the number of rows."""
    path = Path(path)
    check_ending(path)
    as_parquet = path.suffix.lower() in PARQUET_ENDINGS
    if not as_parquet:
        _require_flat(schema, path)
    open_writer = pa.parquet.ParquetWriter if as_parquet else _csv_writer
    rows = 0
    with replacing(path) as draft, open_writer(draft, schema) as writer:
        for batch in batches:
            writer.write_batch(batch if as_parquet else _without_formulas(batch))
            rows += batch.num_rows
    return rows


def check_ending(path: Path) -> None:
    if path.suffix.lower() in OTHER_FORMATS:
        raise InputError(f"{path}: can't write {path.suffix}. End the name in .csv or .parquet.")


def _require_flat(schema: pa.Schema, path: Path) -> None:
    for field in schema:
        if pa.types.is_nested(field.type):
            raise InputError(
                f"{path}: a CSV can't hold the nested column {field.name!r}. "
                "End the name in .parquet."
            )


@contextmanager
def _csv_writer(path: Path, schema: pa.Schema) -> Iterator[pa.csv.CSVWriter]:
    options = pa.csv.WriteOptions(delimiter="\t" if ".tsv" in path.suffixes[-2:] else ",")
    header = _without_formulas(pa.RecordBatch.from_pylist([], schema)).schema
    with (
        pa.output_stream(str(path), compression="detect") as stream,
        pa.csv.CSVWriter(stream, header, write_options=options) as writer,
    ):
        yield writer


def _without_formulas(batch: pa.RecordBatch) -> pa.RecordBatch:
    names = _inert(pa.array(batch.schema.names, pa.string())).to_pylist()
    return pa.record_batch([_inert(column) for column in batch.columns], names=names)


def _inert(column: pa.Array) -> pa.Array:
    if pa.types.is_dictionary(column.type):
        column = column.dictionary_decode()
    if not any(word in str(column.type) for word in ("string", "binary")):
        return column
    return guarded(column.cast(pa.string()))
