"""Files that are read within a limit, and written whole or not at all."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from gminer.errors import InputError

PARTIAL = ".partial-"
PATTERNS, RUN, JOURNAL = "patterns.parquet", "run.json", "gminer.journal"  # of a result folder
DERIVED = REPORT, EXAMPLES = "report.html", "examples.parquet"  # stale without the rows
FOLDER_FILES = (PATTERNS, RUN, JOURNAL, *DERIVED)


PathLike = str | os.PathLike[str]


def expanded(path: PathLike) -> str:
    """Put the home folder for a leading ~, which no shell does in `--out=~/x` or in Python."""
    return os.path.expanduser(path)  # noqa: PTH111 (Path raises for a file called ~draft)


def read_text(path: Path, max_bytes: int) -> str:
    """Return the text of a UTF-8 file of at most `max_bytes`."""
    try:
        with path.open("rb") as file:
            data = file.read(max_bytes + 1)
        if len(data) > max_bytes:
            raise InputError(f"{path}: the file is over the limit of {max_bytes >> 20} MiB.")
        return data.decode("utf-8-sig")
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. Check the path.") from None
    except UnicodeDecodeError:
        raise InputError(f"{path}: the file is not UTF-8 text. Save it as UTF-8.") from None


def refuse_to_overwrite(path: Path, files: Iterable[PathLike], what: str = "is an input") -> None:
    """Raise if `path` is one of the `files`, by any name, whether or not that exists yet."""
    for file in files:
        with suppress(OSError):
            if os.path.realpath(file) == os.path.realpath(path) or path.samefile(file):
                raise InputError(f"{path} {what}, and would be overwritten. Name another file.")


def require_writable(path: Path) -> None:
    """Fail before long work as `replacing` would after it."""
    if not _is_special(path):
        _draft_of(path).unlink()


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a path to write, with the same ending, that replaces `path` if the block succeeds."""
    if _is_special(path):
        yield path
        return
    draft = _draft_of(path)
    try:
        yield draft
        draft.replace(os.path.realpath(path))  # a link stays a link
    finally:
        draft.unlink(missing_ok=True)


def _is_special(path: Path) -> bool:
    """A pipe, a device or /dev/stdout must stay what it is."""
    if path.exists() and not path.is_file() and not path.is_dir():
        return True
    return str(path.absolute().parent) in ("/dev", "/dev/fd", "/proc/self/fd")


def _draft_of(path: Path) -> Path:
    real = Path(os.path.realpath(path))
    try:
        if str(path) == "-":
            raise InputError("- is no file to write. Name one, or /dev/stdout.")
        if real.is_dir():
            raise InputError(f"{path} is a folder. Name a file to write.")
        is_in_results = all((real.parent / name).exists() for name in (PATTERNS, RUN))
        if real.name in (PATTERNS, RUN, JOURNAL) and is_in_results:
            raise InputError(
                f"{path} belongs to the results, and would be overwritten. Name another file."
            )
        real.parent.mkdir(parents=True, exist_ok=True)
        draft = real.with_name(f"{PARTIAL}{os.getpid()}-{path.name}")
        draft.touch()
    except OSError as error:
        raise InputError(f"{path}: can't write there: {error.strerror}.") from None
    return draft
