"""Finished tasks on disk, so that a run which is started again only replays them.

Tasks are pure, so a result is looked up by a digest of its function and its whole task. The file is
a heading, then records that are only ever appended:

    size (4 bytes) | CRC-32 of the rest (4) | key (16) | result

A result is MessagePack, read back as the function's return type. Nothing in the file is run or
imported, and reading ends at the first record that is torn or damaged.
"""

import hashlib
import io
import math
import struct
import weakref
import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from typing import Any, get_type_hints

import msgspec
import numpy as np
import pyarrow as pa

from gminer.runtime.executor import Work
from gminer.runtime.fingerprint import engine_fingerprint

FRAME = struct.Struct("<II")
KEY_BYTES = 16
MAX_BYTES = 1 << 30  # of a record, or of an array in it
CODEC = "zstd"


class Journal:
    """`subject` names all that results depend on beside their tasks: the graph and the options."""

    def __init__(self, file: io.FileIO, subject: str) -> None:
        self._file = file
        self._places: dict[bytes, int] = {}  # of earlier runs' records; this run's take no memory
        self._digests: dict[int, bytes] = {}
        self._task_encoder = msgspec.msgpack.Encoder(enc_hook=self._digest, order="deterministic")
        self._result_encoder = msgspec.msgpack.Encoder(enc_hook=_packed)
        heading = f"gminer journal {engine_fingerprint()} {subject}\n".encode()
        file.seek(0)
        if file.read(len(heading)) == heading:
            file.truncate(self._scan(len(heading)))
        else:
            file.truncate(0)
            self._append(heading)

    def __len__(self) -> int:
        """The number of results that earlier runs left."""
        return len(self._places)

    def key(self, function: Work, task: Any) -> bytes:
        named = function.__module__, function.__qualname__, task
        return hashlib.sha256(self._task_encoder.encode(named)).digest()[:KEY_BYTES]

    def recall(self, function: Work, key: bytes) -> Iterator[Any]:
        """Yield the task's result if it is known."""
        if key in self._places:
            self._file.seek(self._places[key])
            record = _read_record(self._file)
            with suppress(msgspec.DecodeError, OSError):  # pyarrow's, for a damaged array
                yield _decoder(function).decode(record[KEY_BYTES:])

    def record(self, finished: Iterable[tuple[bytes, Any]]) -> None:
        """Hand results to the operating system, which keeps them through a kill."""
        records = (key + self._result_encoder.encode(result) for key, result in finished)
        self._append(b"".join(FRAME.pack(len(r), zlib.crc32(r)) + r for r in records))

    def _append(self, data: bytes) -> None:
        self._file.seek(0, io.SEEK_END)
        while data:  # a disk that fills up takes a part, and refuses the rest
            data = data[self._file.write(data) :]

    def _scan(self, start: int) -> int:
        """Note where each sound record is, and return where the last one ends."""
        with open(self._file.fileno(), "rb", closefd=False) as buffered:
            buffered.seek(start)
            while record := _read_record(buffered):
                self._places[record[:KEY_BYTES]] = start
                start += FRAME.size + len(record)
        return start

    def _digest(self, value: Any) -> Any:
        """Many tasks inherit the same array, which never changes, so it is digested once."""
        if not isinstance(value, np.ndarray):
            return _packed(value)
        if id(value) not in self._digests:
            self._digests[id(value)] = hashlib.sha256(value.tobytes()).digest()
            weakref.finalize(value, self._digests.pop, id(value))
        return value.shape, self._digests[id(value)]


def _read_record(file: io.FileIO | io.BufferedReader) -> bytes:
    """Return the next record, or nothing if it is not whole."""
    size, check = FRAME.unpack(file.read(FRAME.size).ljust(FRAME.size, b"\0"))
    record = file.read(size) if KEY_BYTES <= size <= MAX_BYTES else b""
    return record if len(record) == size and zlib.crc32(record) == check else b""


@cache
def _decoder(function: Work) -> msgspec.msgpack.Decoder:
    return msgspec.msgpack.Decoder(get_type_hints(function)["return"], dec_hook=_unpacked)


def _packed(value: Any) -> Any:
    if isinstance(value, np.generic):
        return value.item()
    if not isinstance(value, np.ndarray):
        raise NotImplementedError(f"A {type(value).__name__} can't go into the journal.")
    return value.dtype.str, value.shape, pa.compress(value.tobytes(), CODEC, asbytes=True)


def _unpacked(kind: type, value: Any) -> np.ndarray | None:
    """msgspec turns a TypeError or ValueError here into a DecodeError."""
    if value is None:
        return None
    dtype, shape, packed = value
    size = np.dtype(dtype).itemsize * math.prod(shape)
    if not 0 <= size <= MAX_BYTES:
        raise ValueError(f"An array of {size} bytes is not from a run.")
    data = pa.decompress(packed, size, CODEC)
    return np.frombuffer(data, dtype).reshape(shape).copy()  # kernels want writable arrays
