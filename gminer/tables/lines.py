"""From a path or standard input to bytes, and from bytes to lines, within stated limits."""

import bz2
import gzip
import io
import lzma
import os
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from gminer.errors import InputError
from gminer.files import replacing
from gminer.tables.arrays import slices

MAX_BYTES = 2_000_000_000  # after unpacking; Arrow's text offsets have 31 bits
MAX_LINES = 200_000_000
MAX_LINE_BYTES = 16 << 20

STDIN = "-"
PARQUET = b"PAR1"
# For each ending of a compressed file: its first bytes, and what wraps an open file in that mode.
PACKINGS: dict[str, tuple[bytes, Callable[..., Any]]] = {
    ".gz": (b"\x1f\x8b", lambda file, mode: gzip.GzipFile("", mode, 4, file, mtime=0)),
    ".bz2": (b"BZh91AY&SY", bz2.BZ2File),
    ".xz": (b"\xfd7zXZ\x00", lzma.LZMAFile),
    ".zst": (b"\x28\xb5\x2f\xfd", lambda file, mode: _arrow_stream(file, mode, "zstd")),
    ".lz4": (b"\x04\x22\x4d\x18", lambda file, mode: _arrow_stream(file, mode, "lz4")),
}
PACKED_SUFFIXES = tuple(PACKINGS)
_PACKED = tuple(magic for magic, _ in PACKINGS.values())
_ARCHIVES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


@dataclass(frozen=True, eq=False)
class Source:
    """The unpacked bytes of a file."""

    origin: str  # its name, for messages
    data: bytes
    encoding: str | None = None
    path: Path | None = None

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


def open_source(path: str | os.PathLike[str], encoding: str | None = None) -> Source:
    """Read a file, or standard input for "-", and unpack it if it is compressed."""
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
    for magic, unpack in PACKINGS.values():
        if data.startswith(magic):
            try:
                data = _read_all(origin, unpack(io.BytesIO(data), "rb"))
            except (OSError, EOFError, zlib.error, lzma.LZMAError):
                raise InputError(
                    f"{origin}: the compressed file is damaged or cut short. Get it again."
                ) from None
    if data.startswith(_ARCHIVES) or data[257:263] in (b"ustar\0", b"ustar "):
        raise InputError(
            f"{origin}: this is an archive or a workbook. Unpack it, or save the sheet as CSV."
        )
    return Source(origin, data, encoding, None if path == STDIN else Path(path))


@contextmanager
def writing(path: Path) -> Iterator[Any]:
    """Yield a binary file, compressed as its ending says, that replaces `path` once it is whole.

    Arrow must be given this and never a path, in which it would read a colon as a URI's.
    """
    _, pack = PACKINGS.get(path.suffix.lower(), (b"", lambda file, _: file))
    with replacing(path) as draft, draft.open("wb") as file, pack(file, "wb") as packed:
        yield packed


def _arrow_stream(file: Any, mode: str, codec: str) -> Any:
    return (pa.input_stream if mode == "rb" else pa.output_stream)(file, compression=codec)


def is_file(path: str | os.PathLike[str]) -> bool:
    """Whether something other than a folder has this name. Any text may be asked about."""
    try:
        return Path(path).exists() and not Path(path).is_dir()
    except (OSError, ValueError):
        return False


def plain_name(path: str | os.PathLike[str]) -> Path:
    """Return the path without the ending of a compressed file."""
    path = Path(path)
    return path.with_suffix("") if path.suffix.lower() in PACKED_SUFFIXES else path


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
        if endless and not blocks[0].startswith((PARQUET, *_PACKED)):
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
