"""A result folder, read back and checked."""

import json
import os
import shlex
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import Any

import msgspec
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from gminer.config.graph import GraphOptions
from gminer.config.measure import MeasureOptions
from gminer.config.model import settings_of
from gminer.errors import InputError
from gminer.files import PARTIAL, read_text
from gminer.patterns.notation import from_text
from gminer.patterns.pattern import Pattern
from gminer.results import SCHEMA, Reason, Row, Significance
from gminer.store.folder import DERIVED, FORMAT, JOURNAL, PATTERNS, RUN, try_lock
from gminer.tables.arrays import to_numpy

REPORT, EXAMPLES = DERIVED
MAX_RUN_BYTES = 256 << 20
ROWS_OF_A_BATCH = 10_000
NEVER_NULL = ("id", "pattern", "n_vertices", "n_edges", "measure", "support", "vertices", "edges")
COLUMNS = (*NEVER_NULL, "upper", "exact", "images", "embeddings")

Record = dict[str, Any]  # a row with every column that the folder has, as `--json` prints it


class Level(msgspec.Struct):
    level: int
    candidates: int
    frequent: int
    matching_seconds: float
    solving_seconds: float


class RunFacts(msgspec.Struct):
    """The part of run.json that readers rely on."""

    version: str
    options: dict[str, Any]
    checksum: str
    threshold: float
    complete: bool
    stopped: str | None
    complete_to: int
    seconds: float
    levels: list[Level]
    graph: dict[str, Any] = {}
    patterns: int | None = None


class Saved:
    """The rows of a run that has ended, in the order in which they were found."""

    def __init__(self, folder: str | os.PathLike[str]) -> None:
        self.folder = Path(folder)
        self.run = _read_run(self.folder)
        with _damage(self.folder, RUN):
            self.facts = msgspec.convert(self.run, RunFacts)
        with _damage(self.folder, PATTERNS), pq.ParquetFile(self.folder / PATTERNS) as file:
            self.table = file.read()
            _check_table(self.table, self.facts)

    @cached_property
    def directed(self) -> bool:
        """Only a row's notation shows arrows, and only if it has edges."""
        with _damage(self.folder, PATTERNS):
            if not self.table.num_rows or not self.column("n_edges").any():
                return bool(self.facts.graph.get("directed"))
            first = int((self.column("n_edges") > 0).argmax())
            return bool(from_text(self.table["pattern"][first].as_py()).arrows)

    @cached_property
    def significance(self) -> list[str]:
        """The columns of `--significance` that hold anything."""
        names = [name for name in Significance._fields if name in self.table.column_names]
        return [name for name in names if self.table[name].null_count < self.table.num_rows]

    def column(self, name: str) -> Any:
        """A column of numbers with no gaps, as a numpy array."""
        return to_numpy(self.table[name].combine_chunks())

    def records(self, part: pa.Table | None = None) -> Iterator[Record]:
        """Yield all the rows, or those of a part of the table."""
        for batch in (self.table if part is None else part).to_batches(ROWS_OF_A_BATCH):
            with _damage(self.folder, PATTERNS):
                columns = batch.to_pydict()
                columns["vertices"] = list(map(dict, columns["vertices"]))
            for values in zip(*columns.values(), strict=True):
                yield dict(zip(columns, values, strict=True))

    def rows(self, part: pa.Table | None = None) -> Iterator[Row]:
        return map(self.row, self.records(part))

    def row(self, record: Record) -> Row:
        tests = map(record.get, Significance._fields)
        return Row(
            record["id"],
            self.pattern(record),
            record["measure"],
            record["support"],
            record["upper"],
            record["exact"],
            record["images"],
            record["embeddings"],
            bool(record.get("undecided")),
            significance=Significance(*tests) if self.significance else None,
        )

    def pattern(self, record: Record) -> Pattern:
        try:
            place = {name: at for at, name in enumerate(record["vertices"])}
            edges = [(place[e[0]], place[e[1]], e[2] if e[2:] else None) for e in record["edges"]]
        except (LookupError, TypeError):
            raise _damaged(self.folder, PATTERNS, f"{record['id']} has a broken edge") from None
        return Pattern(tuple(record["vertices"].values()), tuple(edges), self.directed)

    def find(self, start: str) -> Record:
        """Return the one row whose id starts with `start`."""
        found = self.table.filter(pc.starts_with(self.table["id"], start.encode(errors="replace")))
        if found.num_rows != 1:
            cause = f"{found.num_rows:,} ids start with" if found.num_rows else "no id starts with"
            raise InputError(
                f"{self.folder}: {cause} {start[:40]!r}. Take an id from: gminer show {self.folder}"
            )
        return next(self.records(found))

    def graph_options(self) -> dict[str, Any]:
        """The options with which the graph was read, defaults aside."""
        given = self.facts.options
        options = {
            name: given[name]
            for name, setting in settings_of(GraphOptions).items()
            if given.get(name) not in (None, setting.default)
        }
        if Path(str(options.get("names"))).is_absolute() and "names" not in self.inputs():
            del options["names"]  # their file is gone, and the graph is the same without them
        return options

    def measure_flags(self) -> list[str]:
        """The flags with which `gminer support` measures as the run did."""
        given, settings = self.facts.options, settings_of(MeasureOptions)
        return [
            settings[name].flag
            + ("" if given[name] is True else f" {shlex.quote(str(given[name]))}")
            for name in ("measure", "overlap", "induced")
            if given.get(name) not in (None, settings[name].default)
        ]

    def inputs(self) -> dict[str, Path]:
        """The options that named a file which is still there."""
        named = {name: self.facts.options.get(name) for name in ("graph", "labels", "names")}
        return {
            name: Path(path)
            for name, path in named.items()
            if isinstance(path, str) and Path(path).is_absolute() and os.path.isfile(path)  # noqa: PTH113
        }


def _read_run(folder: Path) -> dict[str, Any]:
    if not folder.is_dir():
        cause = "is a file" if folder.exists() else "does not exist"
        raise InputError(f"{folder} {cause}. Name the folder that gminer mine --out wrote.")
    if not (folder / RUN).exists():
        if (folder / JOURNAL).exists():
            raise _unfinished(folder)
        raise InputError(f"{folder} has no {RUN}. Name the folder that gminer mine --out wrote.")
    text = read_text(folder / RUN, MAX_RUN_BYTES)
    with _damage(folder, RUN):
        run = json.loads(text)
        if not isinstance(run, dict) or run.get("tool") != "gminer":
            raise ValueError("it is no result of gminer")
        if not isinstance(run.get("format"), int):
            raise ValueError("it names no format")
    if run["format"] > FORMAT:
        raise InputError(
            f"{folder} has format {run['format']}, and this gminer reads up to {FORMAT}. "
            "Upgrade gminer."
        )
    if run.get("stopped") == Reason.UNFINISHED or _is_being_written(folder):
        raise _unfinished(folder)
    return run


def _check_table(table: pa.Table, facts: RunFacts) -> None:
    for name in COLUMNS:
        if name not in table.column_names:
            raise ValueError(f"it has no column {name}")
        if table[name].type != SCHEMA.field(name).type:
            raise ValueError(f"its column {name} holds {table[name].type}")
        if name in NEVER_NULL and table[name].null_count:
            raise ValueError(f"its column {name} has gaps")
    if facts.complete and facts.patterns not in (None, table.num_rows):
        raise ValueError(f"it has {table.num_rows:,} rows, and the run found {facts.patterns:,}")


def _is_being_written(folder: Path) -> bool:
    """A run that carries on leaves the earlier results in place, and so does its death."""
    if (folder / f"{PARTIAL}{PATTERNS}").exists():
        with suppress(OSError), (folder / JOURNAL).open("rb") as journal:
            return not try_lock(journal)
    return False


def _unfinished(folder: Path) -> InputError:
    return InputError(
        f"{folder}: its run is still going, or was killed. Wait for it, or run it again."
    )


def _damaged(folder: Path, name: str, cause: str) -> InputError:
    return InputError(f"{folder / name} is damaged ({cause}). Mine again, into a new folder.")


@contextmanager
def _damage(folder: Path, name: str) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError:
        raise _damaged(folder, name, "it is missing") from None
    except (OSError, ValueError, TypeError, RecursionError, pa.ArrowException) as error:
        raise _damaged(folder, name, str(error).partition("\n")[0][:100]) from None
