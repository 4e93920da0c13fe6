"""From a path or standard input to bytes, and from bytes to lines, within stated limits."""

import io
import lzma
import os
import sys
import zlib
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from gminer.errors import InputError
from gminer.tables import packing
from gminer.tables.arrays import slices
from gminer.tables.packing import PACKINGS, Sheet

MAX_BYTES = 2_000_000_000  # after unpacking; Arrow's text offsets have 31 bits
MAX_LINES = 200_000_000
MAX_LINE_BYTES = 16 << 20

STDIN = "-"
PARQUET = b"PAR1"
PACKED_SUFFIXES = tuple(PACKINGS)
_BINARY = (PARQUET, packing.ZIP, packing.OLD_EXCEL, *(magic for magic, _ in PACKINGS.values()))
_UNREAD = {
    b"\x93NUMPY": "a NumPy array",
    b"\x89HDF": "HDF5",
    b"MATLAB 5.0": "a MATLAB file",
    b"ARROW1\0": "an Arrow or Feather file",
    b"SQLite format 3\0": "an SQLite database",
    b"%PDF-1.": "a PDF",
    b"7z\xbc\xaf": "a 7z archive",
    b"Rar!\x1a": "a RAR archive",
    **dict.fromkeys([b"X\n\0\0", b"RDX2\n", b"RDX3\n"], "an R data file"),
    **dict.fromkeys([b"\x80\x02", b"\x80\x03", b"\x80\x04", b"\x80\x05"], "a Python pickle"),
}


@dataclass(frozen=True, eq=False)
class Source:
    """The unpacked bytes of a file."""

    origin: str  # its name, for messages
    data: bytes
    encoding: str | None = None
    path: Path | None = None
    member: str | None = None  # the name of the file inside an archive
    delimiter: str | None = None  # where it is known

    @property
    def is_parquet(self) -> bool:
        return self.data.startswith(PARQUET + b"\x15")  # the byte after the mark is no text

    @cached_property
    def utf8(self) -> bytes:
        """The text, with no byte-order mark and every line ended by a line feed."""
        text = self._decoded().replace("\ufeff", "").removesuffix("\x1a")
        if "\r" in text:
            text = text.replace("\r\n", "\n").replace("\r", "\n")
        if "\0" in text:
            line = text.count("\n", 0, text.index("\0")) + 1
            raise self.error(line, "this is not plain text. If it is UTF-16, give --encoding.")
        utf8 = (text if text.endswith("\n") else text + "\n").encode(errors="backslashreplace")
        _check_size(self.origin, len(utf8))
        return utf8

    @cached_property
    def lines(self) -> pa.Array:
        """Every line, with its line feed. Line n is at position n - 1."""
        is_end = np.frombuffer(self.utf8, np.uint8) == ord("\n")
        _check_size(self.origin, len(is_end), int(np.count_nonzero(is_end)))
        offsets = np.concatenate([[0], np.flatnonzero(is_end) + 1])
        too_long = np.diff(offsets) > MAX_LINE_BYTES
        if too_long.any():
            raise self.error(
                int(too_long.argmax()) + 1,
                f"the line is over the limit of {MAX_LINE_BYTES >> 20} MiB. Write one row a line.",
            )
        return slices(self.utf8, offsets)

    @property
    def has_remarks(self) -> bool:
        """Whether a # follows a blank. One byte is found far sooner than two."""
        used = self.utf8[max(0, self.utf8.find(b"#") - 1) : self.utf8.rfind(b"#") + 1]
        return b" #" in used or b"\t#" in used

    def error(self, line: int, problem: str) -> InputError:
        return InputError(f"{self.origin}, line {line}: {problem}")

    def _decoded(self) -> str:
        encoding = self.encoding or "UTF-8"
        try:
            return self.data.decode(encoding)
        except LookupError:
            raise InputError(
                f"--encoding can't be {encoding!r}: give a name such as cp1252 or utf-16."
            ) from None
        except UnicodeError as error:
            raise self.error(
                self.data.count(b"\n", 0, getattr(error, "start", 0)) + 1,
                f"this is not {encoding} text. Save it as UTF-8, or give --encoding, such as "
                "cp1252 for Excel's CSV or utf-16 for its Unicode text.",
            ) from None


def open_source(
    path: str | os.PathLike[str], encoding: str | None = None, sheet: Sheet | None = None
) -> Source:
    """Read a file, or standard input for "-", and take it out of whatever it is wrapped in."""
    origin = "standard input" if path == STDIN else os.fspath(path)
    try:
        if path == STDIN:
            data = _read_all(origin, sys.stdin.buffer)
        else:
            with Path(path).open("rb") as file:
                _check_size(origin, os.fstat(file.fileno()).st_size)
                data = _read_all(origin, file)
    except OSError as error:
        raise InputError(f"{origin}: {error.strerror}. Check the path.") from None
    source = Source(origin, data, encoding, None if path == STDIN else Path(path))
    try:
        source = _unwrapped(source, sheet or Sheet())
    except _damage():
        raise InputError(
            f"{origin}: the packed file is damaged, locked or cut short. Get it again."
        ) from None
    for magic, name in _UNREAD.items():
        if source.data.startswith(magic):
            raise InputError(f"{origin}: this is {name}, which is not read. Save it as CSV.")
    return source


def _unwrapped(source: Source, sheet: Sheet) -> Source:
    origin, data = source.origin, source.data
    for magic, unpack in PACKINGS.values():
        if data.startswith(magic):
            data = _read_all(origin, unpack(io.BytesIO(data), "rb"))
    files = packing.members(data)
    _check_size(origin, sum(file.size for file in (files or {}).values()))
    if packing.is_workbook(data, files):
        text = packing.sheet_as_csv(origin, data, sheet)
        return replace(source, data=text, encoding=None, delimiter=",")
    if files is not None and source.member is None:
        name = packing.only_table(origin, files)
        inner = replace(source, data=_read_all(origin, files[name].open()), member=name)
        return _unwrapped(inner, sheet)
    if sheet.name is not None:
        raise InputError(f"{origin} is no workbook. Leave out {sheet.flag}.")
    return replace(source, data=data)


def _damage() -> tuple[type[Exception], ...]:
    """What the libraries raise on a broken file. Only then are the last two imported."""
    from tarfile import TarError
    from zipfile import BadZipFile

    return OSError, EOFError, RuntimeError, zlib.error, lzma.LZMAError, TarError, BadZipFile


def is_file(path: str | os.PathLike[str]) -> bool:
    """Whether something other than a folder has this name. Any text may be asked about."""
    try:
        return Path(path).exists() and not Path(path).is_dir()
    except (OSError, ValueError):
        return False


def _read_all(origin: str, file: Any) -> bytes:
    blocks: list[bytes] = []
    size = n_lines = 0
    while block := file.read(MAX_LINE_BYTES):
        blocks.append(block)
        size += len(block)
        n_lines += block.count(b"\n")
        _check_size(origin, size, n_lines)
        # An endless line, as from a compression bomb, is refused before the rest is read.
        endless = len(block) == MAX_LINE_BYTES and not any(end in block for end in b"\n\r>]")
        if endless and not blocks[0].startswith(_BINARY):
            raise InputError(
                f"{origin}: a line is over the limit of {MAX_LINE_BYTES >> 20} MiB. "
                "Write one row a line."
            )
    return b"".join(blocks)


def _check_size(origin: str, size: int, n_lines: int = 0) -> None:
    if size > MAX_BYTES or n_lines > MAX_LINES:
        limit = f"{MAX_BYTES / 1e9:g} GB" if size > MAX_BYTES else f"{MAX_LINES:,} lines"
        raise InputError(
            f"{origin}: the file is over the limit of {limit}. "
            "Leave out the columns and rows that you don't need."
        )
