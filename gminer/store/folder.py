"""A result folder: `patterns.parquet` holds the rows, and `run.json` says how they were found.

Those two always belong together, and `run.json` says `complete` only beside all the rows. The work
of a run that has not ended is in the journal, whose lock keeps other runs out.
"""

import json
import sys
from collections.abc import Generator, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

import pyarrow as pa
import pyarrow.compute as pc

from gminer.errors import GminerError, InputError, log
from gminer.files import DERIVED, FOLDER_FILES, JOURNAL, PARTIAL, PATTERNS, RUN
from gminer.results import Reason, Row, Rows, Summary, schema_of, to_table
from gminer.store.description import Description
from gminer.store.run import read_record

if TYPE_CHECKING:
    from gminer.store.journal import Journal

# What file managers, notebooks and network file systems leave in any folder that they see.
LITTER = [".DS_Store", "._*", "Thumbs.db", "desktop.ini", ".directory", "@eaDir"]
LITTER += [".ipynb_checkpoints", ".nfs*", ".fuse_hidden*", ".smbdelete*"]
ROWS_OF_A_GROUP = 5_000
LONGEST_HEADING = 1000  # the journal's first line


def check_folder(folder: Path) -> None:
    """Refuse a folder that holds anything but gminer's own results."""
    if not folder.exists():
        return
    if not folder.is_dir():
        raise InputError(f"--out {folder} is a file. Name a new or empty folder.")
    is_ours = (folder / JOURNAL).exists() or _earlier_run(folder)
    ours = FOLDER_FILES if is_ours else ()
    for path in sorted(folder.iterdir()):
        # Writing through a link would destroy a file elsewhere.
        is_foreign = path.name not in ours or path.is_symlink() or not path.is_file()
        if is_foreign and not _is_draft(path) and not any(map(path.match, LITTER)):
            raise InputError(
                f"--out {folder} holds {path.name}, which is no result of gminer. "
                "Move it away, or name a new or empty folder."
            )


class Folder:
    """A result folder that one run holds, from here until `close`."""

    def __init__(self, path: Path, description: Description, overwrite: bool) -> None:
        from gminer.store import journal

        self.path, self.description = path, description
        self.published = False  # whether the folder has this run's rows
        self.kept_earlier = False  # in place of this run's rows, as it stopped short of them
        self.journal: Journal | None = None
        with ExitStack() as on_failure:
            try:
                path.mkdir(parents=True, exist_ok=True)
                self._file = on_failure.enter_context((path / JOURNAL).open("a+b", buffering=0))
            except OSError as error:
                raise InputError(f"--out {path}: can't write there: {error.strerror}.") from None
            if not try_lock(self._file):
                raise InputError(
                    f"Another run is writing to {path}. Wait for it, or give another --out."
                )
            with self.writing():
                self._take_over(overwrite)
                if description.subject is not None:
                    self.journal = journal.Journal(self._file, description.subject)
            on_failure.pop_all()

    def close(self) -> None:
        self._file.close()

    @contextmanager
    def writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise GminerError(
                f"Can't write to {self.path}: {error.strerror or error}. "
                "Make room, and the same command carries on from here."
            ) from None

    def saving(self, batches: Generator[Rows, None, None], summary: Summary) -> Iterator[Rows]:
        """Pass the rows on, and write them when they end, for whatever reason they do."""
        import pyarrow.parquet as pq

        waiting: list[Row] = []
        stop: BaseException | None = None
        draft, timed = self.path / f"{PARTIAL}{PATTERNS}", self.description.timed
        with self.writing(), ExitStack() as stack:
            stack.callback(draft.unlink, missing_ok=True)
            stack.callback(batches.close)
            with draft.open("wb") as file, pq.ParquetWriter(file, schema_of(timed)) as writer:
                try:
                    for rows in batches:
                        waiting += rows
                        while len(waiting) >= ROWS_OF_A_GROUP:
                            table = to_table(waiting[:ROWS_OF_A_GROUP], timed)
                            del waiting[:ROWS_OF_A_GROUP]
                            writer.write_table(table)
                        yield rows
                except (KeyboardInterrupt, GeneratorExit) as interruption:
                    stop = interruption
                    batches.close()
                writer.write_table(to_table(waiting, timed))
            self.kept_earlier = not (summary.complete or self._is_progress(draft))
            if not self.kept_earlier:
                self._publish(draft, summary)
        if stop:
            raise stop

    def _take_over(self, overwrite: bool) -> None:
        old = _earlier_run(self.path)
        self._file.seek(0)
        has_tasks = self._file.readline(LONGEST_HEADING) and self._file.read(1)
        holds_results = (self.path / PATTERNS).exists() or (
            has_tasks and (self.path / RUN).exists()
        )
        if holds_results and (conflict := self.description.conflict(old)):
            if not overwrite:
                raise InputError(
                    f"--out {self.path} holds {conflict}. "
                    "Name another folder, or add --overwrite to replace them."
                )
            self._remove(*DERIVED, PATTERNS, RUN)
        self._remove(*(path.name for path in self.path.iterdir() if _is_draft(path)))
        if not (self.path / PATTERNS).exists():
            self._remove(*DERIVED)
            self._describe(Summary(self.description.threshold))

    def _is_progress(self, draft: Path) -> bool:
        """A run that stops early must not replace rows that it has not yet found again."""
        try:
            old, new = (read_parquet(path, ["id"])["id"] for path in (self.path / PATTERNS, draft))
        except (OSError, ValueError, KeyError):
            return True
        if _earlier_run(self.path).get("complete") and len(new) <= len(old):
            return False
        return not len(old) or pc.all(pc.is_in(old, value_set=new.combine_chunks())).as_py()

    def _publish(self, draft: Path, summary: Summary) -> None:
        """A kill between any two of these steps leaves nothing that claims too much."""
        self._remove(*DERIVED)
        self._describe(summary, complete=False, stopped=Reason.UNFINISHED, complete_to=0)
        draft.replace(self.path / PATTERNS)
        self._describe(summary)
        self.published = True

    def _describe(self, summary: Summary, **changes: Any) -> None:
        draft = self.path / f"{PARTIAL}{RUN}"
        draft.write_text(json.dumps(self.description.record(summary) | changes, indent=2) + "\n")
        draft.replace(self.path / RUN)

    def _remove(self, *names: str) -> None:
        for name in names:
            (self.path / name).unlink(missing_ok=True)


def read_parquet(path: Path, columns: list[str] | None = None) -> pa.Table:
    import pyarrow.parquet as pq

    with pa.OSFile(str(path)) as file:  # given the name, pyarrow takes run-10:30 for an address
        return pq.ParquetFile(file).read(columns)


def _earlier_run(folder: Path) -> dict[str, Any]:
    try:
        return read_record(folder)
    except InputError:
        return {}


def _is_draft(path: Path) -> bool:
    return path.name.startswith(PARTIAL) and path.name.endswith((PATTERNS, RUN, *DERIVED))


def try_lock(file: IO[bytes]) -> bool:
    """The system lifts this lock when the process ends, so a killed run leaves none behind."""
    try:
        if sys.platform == "win32":
            import msvcrt

            file.seek(0)
            msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return False
    except OSError:
        log.warning("This file system has no locks, so start no second run on the same folder.")
    return True
