"""What a table may be wrapped in: compression, an archive, or a workbook."""

import bz2
import csv
import gzip
import io
import lzma
import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO, Any, NamedTuple

import pyarrow as pa

from gminer.errors import InputError
from gminer.files import replacing
from gminer.tables.arrays import as_text
from gminer.text import listed

# For each ending of a compressed file: its first bytes, and what wraps an open file in that mode.
PACKINGS: dict[str, tuple[bytes, Callable[..., Any]]] = {
    ".gz": (b"\x1f\x8b", lambda file, mode: gzip.GzipFile("", mode, 4, file, mtime=0)),
    ".bz2": (b"BZh91AY&SY", bz2.BZ2File),
    ".xz": (b"\xfd7zXZ\x00", lzma.LZMAFile),
    ".zst": (b"\x28\xb5\x2f\xfd", lambda file, mode: _arrow_stream(file, mode, "zstd")),
    ".lz4": (b"\x04\x22\x4d\x18", lambda file, mode: _arrow_stream(file, mode, "lz4")),
}
ZIP, OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}
_PAPERWORK = re.compile(r"(?i)(^|/)(\.[^/]|__macosx/|readme|licen[cs]e|meta\.)")


class Sheet(NamedTuple):
    """Which sheet of a workbook to read."""

    name: str | None = None
    flag: str = ""  # the option that names it, if there is one
    usual: tuple[str, ...] = ()  # what it may be called, in lower case


class Member(NamedTuple):
    size: int
    open: Callable[[], Any]


def members(data: bytes) -> dict[str, Member] | None:
    """Return the files of a zip or tar archive, or None if this is neither."""
    if data.startswith(ZIP):
        import zipfile

        zipped = zipfile.ZipFile(io.BytesIO(data))
        files = [each for each in zipped.infolist() if not each.is_dir()]
        return {f.filename: Member(f.file_size, partial(zipped.open, f)) for f in files}
    if data[257:263] in (b"ustar\0", b"ustar "):
        import tarfile

        tar = tarfile.TarFile(fileobj=io.BytesIO(data))
        return {f.name: Member(f.size, partial(tar.extractfile, f)) for f in tar if f.isfile()}
    return None


def is_workbook(data: bytes, files: dict[str, Member] | None) -> bool:
    return data.startswith(OLD_EXCEL) or bool(_WORKBOOK_PARTS & set(files or ()))


def only_table(origin: str, files: dict[str, Member]) -> str:
    names = [name for name in files if not _PAPERWORK.search(name)]
    if len(names) != 1:
        raise InputError(
            f"{origin}: the archive holds {listed(names) or 'no table'}. "
            "Unpack it, and name one file, or the folder of a collection."
        )
    return names[0]


def sheet_as_csv(origin: str, data: bytes, sheet: Sheet) -> bytes:
    """Return a sheet as text, so that one reader deals with titles and headers."""
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = {
            name: book.get_sheet_by_name(name, load_merged_cells=False) for name in book.sheet_names
        }
        filled = [name for name in sheets if sheets[name].height]
        wanted = sheet.usual if sheet.name is None else [sheet.name.lower()]
        named = [name for name in filled if name.lower() in wanted]
        chosen = named if named or sheet.name is not None else filled
        if len(chosen) != 1:
            choices = listed([repr(name) for name in filled], most=12, word="or")
            cure = f"Give {sheet.flag} with {choices}." if sheet.flag else f"Save {choices} alone."
            cure = cure if filled else "All are empty."
            raise InputError(f"{origin}: it is unclear which sheet to read. {cure}")
        rows = sheets[chosen[0]].to_python(skip_empty_area=False)
    except CalamineError:
        raise InputError(f"{origin}: the workbook is damaged or locked. Save it as CSV.") from None
    text = io.StringIO()
    margin = (sheets[chosen[0]].start or (0, 0))[1]
    csv.writer(text).writerows(map(as_text, row[margin:]) for row in rows)
    return text.getvalue().encode()


def plain_name(path: str | os.PathLike[str]) -> Path:
    """Return the path without the ending of a compressed file."""
    path = Path(path)
    return path.with_suffix("") if path.suffix.lower() in PACKINGS else path


@contextmanager
def writing(path: Path) -> Iterator[IO[bytes]]:
    """Yield a binary file, compressed as its ending says, that replaces `path` once it is whole.

    Arrow must be given this and never a path, in which it would read a colon as a URI's.
    """
    _, pack = PACKINGS.get(path.suffix.lower(), (b"", lambda file, _: file))
    with replacing(path) as draft, draft.open("wb") as file, pack(file, "wb") as packed:
        yield packed


def _arrow_stream(file: Any, mode: str, codec: str) -> Any:
    return (pa.input_stream if mode == "rb" else pa.output_stream)(file, compression=codec)
