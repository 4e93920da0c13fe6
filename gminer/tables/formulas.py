"""Text that a spreadsheet would run as a formula, kept as text by a leading apostrophe."""

import pyarrow as pa
import pyarrow.compute as pc

from gminer.tables.arrays import joined

# Apostrophes already in front count too, so that =a and '=a remain two different ids.
_FORMULA = r"^[\s']*[=+\-@]"
_NUMBER_OR_SIGN = r"^[+-](\d*[.,]?\d+([eE][+-]?\d+)?)?$"


def guarded(values: pa.Array) -> pa.Array:
    return pc.if_else(_would_run(values), joined("'", values), values)


def unguarded(values: pa.Array) -> pa.Array:
    """Undo `guarded`."""
    if not pc.any(pc.starts_with(values, "'")).as_py():
        return values
    rest = pc.utf8_slice_codeunits(values, 1)
    return pc.if_else(pc.and_(pc.starts_with(values, "'"), _would_run(rest)), rest, values)


def _would_run(values: pa.Array) -> pa.Array:
    return pc.and_not(
        *(pc.match_substring_regex(values, form) for form in (_FORMULA, _NUMBER_OR_SIGN))
    )
