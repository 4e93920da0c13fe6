"""A few occurrences of each pattern, kept in the result folder so that the graph may move."""

import json
from contextlib import suppress
from itertools import chain
from pathlib import Path

import numpy as np
import pyarrow as pa

from gminer.files import EXAMPLES, replacing
from gminer.results import Examples
from gminer.store.folder import read_parquet
from gminer.store.run import RunFacts
from gminer.tables.arrays import texts, to_arrow

STAMP = b"gminer"


def store(folder: Path, run: RunFacts, examples: Examples) -> None:
    import pyarrow.parquet as pq

    columns = {
        "pattern": texts(examples),
        "ids": _lists([ids for ids, _ in examples.values()]),
        "names": _lists([names for _, names in examples.values()]),
    }
    table = pa.Table.from_arrays([*columns.values()], [*columns], metadata={STAMP: _stamp(run)})
    with replacing(folder / EXAMPLES) as draft:
        pq.write_table(table, draft)


def load(folder: Path | None, run: RunFacts) -> Examples:
    """Return the stored examples, unless they are damaged or those of another run."""
    with suppress(OSError, ValueError, KeyError, pa.ArrowException):
        table = read_parquet(folder / EXAMPLES) if folder else None
        if table and (table.schema.metadata or {})[STAMP] == _stamp(run):
            columns = table.to_pydict()
            found = zip(columns["ids"], columns["names"], strict=True)
            return dict(zip(columns["pattern"], found, strict=True))
    return {}


def _lists(lists: list[list[str]]) -> pa.Array:
    offsets = np.cumsum([0, *map(len, lists)], dtype=np.int32)
    return pa.ListArray.from_arrays(to_arrow(offsets), texts(chain.from_iterable(lists)))


def _stamp(run: RunFacts) -> bytes:
    """All that decides whether a list of ids is an occurrence, and which names it has."""
    return json.dumps([run.checksum, *map(run.options.get, ("induced", "names"))]).encode()
