"""Moves between Python, numpy and Arrow.

`pa.array`, `pa.scalar` and `to_numpy` import pandas where it is installed, which takes longer than
a small run does. These functions go through buffers instead. A Python value given to a compute
function passes through `pa.scalar` too, so wrap it in `text`.
"""

import math
from collections.abc import Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc


def as_text(value: object) -> str:
    """Return one Python value as an id or a label. A list is written as one of texts."""
    if isinstance(value, float | np.floating):
        if math.isnan(value):
            return ""
        return str(int(value)) if float(value).is_integer() else str(value)
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    if isinstance(value, list | set | frozenset) or (isinstance(value, np.ndarray) and value.ndim):
        items = [as_text(item) for item in value]
        return str(sorted(items) if isinstance(value, set | frozenset) else items)
    return "" if value is None else str(value)


def texts(values: Iterable[str]) -> pa.Array:
    encoded = [value.encode(errors="backslashreplace") for value in values]
    offsets = np.zeros(len(encoded) + 1, np.int64)
    np.cumsum(np.fromiter(map(len, encoded), np.int64, len(encoded)), out=offsets[1:])
    return slices(b"".join(encoded), offsets)


def slices(utf8: bytes, offsets: np.ndarray) -> pa.Array:
    """Return the texts that lie between consecutive offsets."""
    buffers = [None, pa.py_buffer(offsets.astype(np.int32)), pa.py_buffer(utf8)]
    return pa.Array.from_buffers(pa.string(), len(offsets) - 1, buffers)


def text(value: str) -> pa.Scalar:
    return texts([value])[0]


def repeated(value: str, count: int) -> pa.Array:
    return pa.repeat(text(value), count)


def to_arrow(values: np.ndarray) -> pa.Array:
    if values.dtype == bool:
        kind, data = pa.bool_(), np.packbits(values, bitorder="little")
    else:
        kind, data = pa.from_numpy_dtype(values.dtype), np.ascontiguousarray(values)
    return pa.Array.from_buffers(kind, len(values), [None, pa.py_buffer(data)])


def to_numpy(values: pa.Array) -> np.ndarray:
    """Return a read-only view of numbers or truth values, none of them null."""
    if values.type == pa.bool_():
        return to_numpy(values.cast(pa.uint8())).view(bool)
    return np.from_dlpack(values)


def take(values: pa.Array, positions: np.ndarray) -> pa.Array:
    return values.take(to_arrow(positions))


def take_or_blank(values: pa.Array, positions: np.ndarray) -> pa.Array:
    """Like `take`, with "" wherever the position is -1."""
    if (positions >= 0).all():
        return take(values, positions)
    return take(pa.concat_arrays([texts([""]), values]), positions + 1)


def positions_in(values: pa.Array, known: pa.Array) -> np.ndarray:
    """Return where each value first stands in `known`, or -1."""
    missing = to_arrow(np.array([-1], np.int32))[0]
    return to_numpy(pc.coalesce(pc.index_in(values, value_set=known), missing))


def among(values: pa.Array, known: Iterable[str]) -> np.ndarray:
    return to_numpy(pc.is_in(values, value_set=texts(known)))


def matches(values: pa.Array, pattern: str) -> np.ndarray:
    return to_numpy(pc.match_substring_regex(values, pattern))


def blank(values: pa.Array) -> np.ndarray:
    return to_numpy(pc.binary_length(values)) == 0


def joined(*pieces: pa.Array | str) -> pa.Array:
    """Concatenate texts row by row."""
    columns = [text(piece) if isinstance(piece, str) else piece for piece in pieces]
    return pc.binary_join_element_wise(*columns, text(""))


def numerals(numbers: np.ndarray) -> pa.Array:
    return to_arrow(numbers).cast(pa.string())


def whole_numbers(values: pa.Array) -> np.ndarray | None:
    """Return the texts as int64 if `numerals` would give every one back, so not for 007."""
    if not len(values):
        return np.zeros(0, np.int64)
    lengths = to_numpy(pc.binary_length(values))
    if lengths.max() > 18 or not to_numpy(pc.ascii_is_decimal(values)).all():
        return None
    if (to_numpy(pc.starts_with(values, "0")) & (lengths > 1)).any():
        return None
    return to_numpy(values.cast(pa.int64()))


def contents(values: pa.Array) -> bytes:
    """Return the texts one after another, as UTF-8."""
    if not len(values):
        return b""
    offsets = np.frombuffer(values.buffers()[1], np.int32)[values.offset :]
    return bytes(values.buffers()[2][int(offsets[0]) : int(offsets[len(values)])])


def places_by_code(codes: np.ndarray, n_codes: int = 0) -> list[np.ndarray]:
    """For each code from 0, the places that have it, in order."""
    ends = np.cumsum(np.bincount(codes, minlength=n_codes))
    return np.split(np.argsort(codes, kind="stable"), ends[:-1])
