"""Short runs of integers are copied and searched 16 bytes at a time, with no branch on each item.

An array is contiguous, and a place in it counts items through all its rows. Both functions reach
up to 16 bytes past the end of a run, so the array needs that much room after its last.
"""

from typing import Any

import numba
from llvmlite import ir  # type: ignore[import-untyped]
from numba.extending import intrinsic

from gminer.compiled import inner

VECTOR_BYTES = 16
SPARE_ROWS = VECTOR_BYTES  # that are room enough at the end of a table, however narrow


@inner
def copy_items(source: Any, begin: int, count: int, target: Any, to: int) -> None:
    _copy(source, begin, target, to)
    at = step = VECTOR_BYTES // source.itemsize
    while at < count:
        _copy(source, begin + at, target, to + at)
        at += step


@inner
def has_item(items: Any, begin: int, count: int, value: int) -> bool:
    """Whether any of up to 62 items is the low bits of `value`."""
    places = _equal(items, begin, value)
    at = step = VECTOR_BYTES // items.itemsize
    while at < count:
        places |= _equal(items, begin + at, value) << at
        at += step
    return places & (1 << count) - 1 != 0


def _vector_at(context: Any, builder: Any, kind: Any, array: Any, index: Any) -> Any:
    items = context.make_array(kind)(context, builder, array).data
    vector = ir.VectorType(ir.IntType(kind.dtype.bitwidth), 8 * VECTOR_BYTES // kind.dtype.bitwidth)
    return builder.bitcast(builder.gep(items, [index]), vector.as_pointer())


@intrinsic
def _copy(context: Any, source: Any, at: Any, target: Any, to: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        vector = builder.load(_vector_at(context, builder, source, *args[:2]), align=1)
        builder.store(vector, _vector_at(context, builder, target, *args[2:]), align=1)

    return numba.void(source, numba.int64, target, numba.int64), emit


@intrinsic
def _equal(context: Any, table: Any, at: Any, value: Any) -> Any:
    """A bit for each item of the vector that is equal to `value`."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        vector = builder.load(_vector_at(context, builder, table, *args[:2]), align=1)
        wanted, item = vector.type(ir.Undefined), builder.trunc(args[2], vector.type.element)
        for place in range(vector.type.count):
            wanted = builder.insert_element(wanted, item, ir.IntType(32)(place))
        equal = builder.icmp_unsigned("==", vector, wanted)
        return builder.zext(builder.bitcast(equal, ir.IntType(vector.type.count)), ir.IntType(64))

    return numba.int64(table, numba.int64, numba.int64), emit
