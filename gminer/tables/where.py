"""The test behind --where: comparisons of a column with a value, parsed and never run."""

import re
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gminer.errors import InputError
from gminer.tables.arrays import among, matches, text, to_arrow, to_numpy
from gminer.tables.model import Table
from gminer.tables.spelling import MISSING

_OPERATORS = {
    ">=": "greater_equal",
    "<=": "less_equal",
    "!=": "not_equal",
    "==": "equal",
    "=": "equal",
    ">": "greater",
    "<": "less",
}
_QUOTED = r""""[^"]*"|'[^']*'"""
_COMPARISON = re.compile(
    rf"""\s*({_QUOTED}|[^<>=!"']+)\s*({"|".join(_OPERATORS)})\s*({_QUOTED}|[^<>=!"&|][^<>=&]*?)"""
    r"\s*(?:\Z|(?: and | AND |&&?)(?=[^<>=]*[<>=]))"
)
_NUMBER = r"^[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?$"
_DATE = r"^\d{4}-\d\d-\d\d"
_MAX_LENGTH = 1000


class Comparison(NamedTuple):
    column: str
    operator: str
    value: str
    is_number: bool


def parse_where(test: str) -> list[Comparison]:
    comparisons: list[Comparison] = []
    position = 0
    while position < len(test) or not comparisons:
        found = _COMPARISON.match(test, position) if len(test) <= _MAX_LENGTH else None
        if not found or not found[3].strip():
            raise InputError(
                f"--where can't be {test[:60]!r}: compare a column with a value, as in "
                "'score>=0.9', and join several comparisons with 'and'."
            )
        is_number = bool(re.match(_NUMBER, found[3]))
        comparisons.append(Comparison(_bare(found[1]), found[2], _bare(found[3]), is_number))
        position = found.end()
    return comparisons


def passing_rows(table: Table, test: str) -> np.ndarray:
    """Flag the rows that pass every comparison."""
    return np.logical_and.reduce([_passes(table, each) for each in parse_where(test)])


def _passes(table: Table, comparison: Comparison) -> np.ndarray:
    cells = table.column(table.find(comparison.column, "--where"))
    compare = getattr(pc, _OPERATORS[comparison.operator])
    is_order = comparison.operator[0] in "<>"
    if not comparison.is_number and not is_order:
        return to_numpy(compare(cells, text(comparison.value)))
    if not comparison.is_number and not re.match(_DATE, comparison.value):
        raise InputError(
            f"--where can't order by {comparison.value!r}: give a number such as 0.9, "
            "or a date such as 2004-12-31."
        )
    if comparison.is_number and table.delimiter != ",":
        # A decimal comma, unless it might group thousands, as in 1,200.
        decimal = r"^([-+]?(?:0|\d{4,})),(\d+)$|^([-+]?\d+),(\d\d?|\d{4,}|\d+[eE].*)$"
        cells = pc.replace_substring_regex(cells, decimal, r"\1\3.\2\4")
    usable = matches(cells, _NUMBER + "|^(?i:[-+]?inf(inity)?)$" if comparison.is_number else _DATE)
    unusable = ~usable & ~among(pc.utf8_lower(cells), MISSING)
    if is_order and unusable.any():
        row = int(unusable.argmax())
        kind = "a plain number" if comparison.is_number else "a date such as 2004-12-31"
        raise table.error(
            row, f"--where can't compare {cells[row].as_py()[:40]!r}. Make it {kind}, or empty."
        )
    if not comparison.is_number:
        days = pc.utf8_slice_codeunits(cells, 0, len(comparison.value))
        return to_numpy(compare(days, text(comparison.value))) & usable
    # Whole numbers are compared as such: 64-bit ids and timestamps don't fit a float.
    cells = pc.if_else(to_arrow(usable), cells, text("0"))
    whole = r"^-?[0-9]{1,18}$"
    is_whole = re.match(whole, comparison.value) and matches(cells, whole).all()
    kind = pa.int64() if is_whole else pa.float64()
    passes = to_numpy(compare(cells.cast(kind), text(comparison.value).cast(kind)))
    return np.where(usable, passes, comparison.operator == "!=")


def _bare(written: str) -> str:
    written = written.strip()
    return written[1:-1] if re.fullmatch(_QUOTED, written) else written
