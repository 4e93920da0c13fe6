"""A column of numbers as people write them: 1234.5, 1,234.5, 1.234,5, 1 234,5 or $1,234.50.

The column as a whole must show which mark is the decimal one. Nothing is guessed from one cell.
"""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gminer.tables.arrays import matches, text, to_arrow, to_numpy
from gminer.tables.model import Table
from gminer.tables.spelling import is_missing

_MARKS = {"point": (".", ","), "comma": (",", ".")}  # the decimal mark, and that of thousands
_SPACERS = r"[ '’\x{a0}\x{2009}\x{202f}]"
_CURRENCY = r"[\s\pZ]*(\p{Sc})[\s\pZ]*"
_RESPELLINGS = (
    ("−", "-"),
    ("^(true|yes)$", "1"),
    ("^(false|no)$", "0"),
    (r"^\(([\d.,]+)\)$", r"-\1"),  # as accountants write a debt
)


class Numbers(NamedTuple):
    values: np.ndarray  # (rows,) int64 if all are whole, since ids and times outgrow a float
    missing: np.ndarray  # (rows,) flags; the value there is 0


def read_numbers(table: Table, column: int, decimal: str | None, lenient: bool = False) -> Numbers:
    """Return a column's numbers. Any other text is an error, or missing if `lenient`."""
    cells = table.column(column)
    if not matches(cells, r"^(-?\d{1,18})?$").all():
        cells = _plain(table, column, _tidy(cells), decimal, lenient)
    missing = to_numpy(pc.binary_length(cells)) == 0
    cells = pc.if_else(to_arrow(missing), text("0"), cells)
    is_whole = (
        matches(cells[:1000], r"^-?\d{1,18}$").all() and matches(cells, r"^-?\d{1,18}$").all()
    )
    return Numbers(to_numpy(cells.cast(pa.int64() if is_whole else pa.float64())), missing)


def are_numbers(cells: pa.Array) -> np.ndarray:
    """Flag the cells that are a number by either decimal mark, or missing."""
    return np.logical_or.reduce([*_fits(_tidy(cells)).values()])


def _tidy(cells: pa.Array) -> pa.Array:
    """Leave only digits, signs and the two marks, and make missing cells empty."""
    odd = matches(cells, r"[^-+.,\de]|^\D$")
    if not odd.any():
        return cells
    some = pc.utf8_lower(pc.utf8_trim_whitespace(cells.filter(to_arrow(odd))))
    signs = pc.unique(pc.replace_substring_regex(some, r"\P{Sc}", "")).to_pylist()
    if len({*signs} - {""}) == 1:  # amounts in two currencies can't be compared
        some = pc.replace_substring_regex(some, _CURRENCY, "")
    for written, plain in _RESPELLINGS:
        some = pc.replace_substring_regex(some, written, plain)
    spaced = pc.match_substring_regex(some, rf"^[+-]?\d{{1,3}}({_SPACERS}\d{{3}})+([.,]\d+)?$")
    some = pc.if_else(spaced, pc.replace_substring_regex(some, _SPACERS, ""), some)
    some = pc.if_else(to_arrow(is_missing(some)), text(""), some)
    return pc.replace_with_mask(cells, to_arrow(odd), some)


def _fits(cells: pa.Array) -> dict[str, np.ndarray]:
    def number(mark: str, thousands: str) -> str:
        whole = rf"(\d+|[1-9]\d{{0,2}}([{thousands}]\d{{3}})+)"
        return rf"^$|^[+-]?(({whole}([{mark}]\d*)?|[{mark}]\d+)(e[+-]?\d+)?|inf(inity)?)$"

    return {name: matches(cells, number(*marks)) for name, marks in _MARKS.items()}


def _plain(
    table: Table, column: int, cells: pa.Array, decimal: str | None, lenient: bool
) -> pa.Array:
    fits = _fits(cells)
    is_text = ~(fits["point"] | fits["comma"])
    if lenient:
        cells = pc.if_else(to_arrow(is_text), text(""), cells)
        fits = {name: fit | is_text for name, fit in fits.items()}
    else:
        table.refuse(column, is_text, "is not a number. Write it plainly, such as -3.5.")
    decimal = decimal or _decimal_mark(table, column, cells, fits)
    table.refuse(
        column,
        ~fits[decimal],
        f"doesn't have the decimal {decimal} of the column. Write all numbers in one way.",
    )
    mark, thousands = _MARKS[decimal]
    return pc.replace_substring(pc.replace_substring(cells, thousands, ""), mark, ".")


def _decimal_mark(table: Table, column: int, cells: pa.Array, fits: dict[str, np.ndarray]) -> str:
    """Return the mark that most cells call for, unless it leaves one such as 1.234 in doubt."""
    proofs = {"point": ~fits["comma"], "comma": ~fits["point"]}
    decimal = max(proofs, key=lambda name: proofs[name].sum())
    has_mark, has_thousands = (to_numpy(pc.match_substring(cells, m)) for m in _MARKS[decimal])
    is_open = fits["point"] & fits["comma"]
    doubtful = np.zeros(len(cells), bool)
    # Where commas or blanks separate the columns, or nothing does, a point is a decimal point.
    if not proofs[decimal].any() and table.delimiter not in (",", " ", ""):
        doubtful |= is_open & has_mark
    if not (proofs[decimal] & has_thousands).any():
        doubtful |= is_open & has_thousands
    table.refuse(
        column, doubtful, "may have decimals or thousands. Give --decimal point or --decimal comma."
    )
    return decimal
