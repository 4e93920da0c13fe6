"""A tolerant reader of tables: delimited text, Parquet, Arrow and pandas, all as text columns."""

import os
from typing import Any

from gminer.errors import InputError
from gminer.tables.delimited import Layout, read_delimited
from gminer.tables.header import Hints
from gminer.tables.lines import Source, open_source
from gminer.tables.model import Table
from gminer.tables.typed import is_table, read_parquet, table_from_object

__all__ = ["Hints", "Layout", "Table", "read_table"]


def read_table(
    source: Any,
    layout: Layout | None = None,
    hints: Hints | None = None,
    *,
    encoding: str | None = None,
    keyed: bool = False,
) -> Table:
    """Read a path, "-" for standard input, an Arrow table, a data frame or a mapping of columns.

    `hints` help to tell a header from data. For `keyed`, see `table_from_object`.
    """
    if isinstance(source, str | os.PathLike):
        source = open_source(source, encoding)
    if isinstance(source, Source):
        if source.is_parquet:
            return read_parquet(source)
        return read_delimited(source, layout or Layout(), hints or Hints())
    if not is_table(source):
        raise InputError(f"A {type(source).__name__} is no table. Give a path or a data frame.")
    return table_from_object(source, keyed)
