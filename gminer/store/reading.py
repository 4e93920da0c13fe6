"""A result folder, read back and checked."""

from contextlib import suppress
from pathlib import Path

import pyarrow as pa

from gminer.errors import InputError
from gminer.files import JOURNAL, PARTIAL, PATTERNS, RUN
from gminer.results import SCHEMA, Reason
from gminer.store.folder import read_parquet, try_lock
from gminer.store.run import RunFacts, damage_in, read_run

NEVER_NULL = ("id", "pattern", "n_vertices", "n_edges", "vertices", "edges")
MEASURED = ("measure", "support")  # which only a census may lack
COLUMNS = (*NEVER_NULL, *MEASURED, "upper", "exact", "images", "embeddings")


def read_folder(folder: Path) -> tuple[pa.Table, RunFacts]:
    """Return the rows of a run that has ended, in the order in which they were found."""
    if not folder.is_dir():
        cause = "is a file" if folder.exists() else "does not exist"
        raise InputError(f"{folder} {cause}. Name the folder that gminer mine --out wrote.")
    just_begun = (folder / JOURNAL).exists() and not (folder / RUN).exists()
    if just_begun or (run := read_run(folder)).stopped == Reason.UNFINISHED or _is_busy(folder):
        raise InputError(
            f"{folder}: its run is still going, or was killed. Wait for it, or run it again."
        )
    with damage_in(folder / PATTERNS):
        table = read_parquet(folder / PATTERNS)
        table.validate(full=True)
        _check_table(table, run)
    return table, run


def _check_table(table: pa.Table, facts: RunFacts) -> None:
    for name in COLUMNS:
        if name not in table.column_names:
            raise ValueError(f"it has no column {name}")
        if table[name].type != SCHEMA.field(name).type:
            raise ValueError(f"its column {name} holds {table[name].type}")
        is_needed = name in NEVER_NULL or (name in MEASURED and not facts.is_census)
        if is_needed and table[name].null_count:
            raise ValueError(f"its column {name} has gaps")
    if facts.complete and facts.patterns not in (None, table.num_rows):
        raise ValueError(f"it has {table.num_rows:,} rows, and the run found {facts.patterns:,}")


def _is_busy(folder: Path) -> bool:
    """A run that carries on leaves the earlier results in place, and so does its death."""
    if (folder / f"{PARTIAL}{PATTERNS}").exists():
        with suppress(OSError), (folder / JOURNAL).open("rb") as journal:
            return not try_lock(journal)
    return False
