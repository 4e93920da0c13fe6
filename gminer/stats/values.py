"""A column of numbers as people write them: 1234.5, 1,234.5, 1.234,5 or 1 234,5.

The column as a whole must show which mark is the decimal one. Nothing is guessed from one cell.
"""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gminer.config.stats import LARGEST
from gminer.stats.source import Examples
from gminer.tables import Table
from gminer.tables.arrays import matches
from gminer.tables.spelling import is_missing

WORDS = {"true": "1", "false": "0", "yes": "1", "no": "0"}
MARKS = {"point": (".", ","), "comma": (",", ".")}  # the decimal mark, and that of thousands
SPACERS = r"[ '’\x{a0}\x{2009}\x{202f}]"


def read_values(examples: Examples, column: int, decimal: str | None) -> np.ndarray:
    """Return the numbers in `column`, with NaN where one is missing."""
    table, numbers = examples.text, examples.typed_column(column)
    if numbers is None or numbers.type != pa.float64():
        numbers = _parse(table, column, _tidy(table.column(column)), decimal)
    values = numbers.to_numpy(zero_copy_only=False)
    refuse_any(table, column, abs(values) > LARGEST, "is beyond 1e100. Use a larger unit.")
    return values


def refuse_any(table: Table, column: int, is_bad: np.ndarray, complaint: str) -> None:
    """Raise an error that names the first bad cell, if there is one."""
    if is_bad.any():
        row = int(is_bad.argmax())
        cell = table.column(column)[row].as_py()[:40]
        raise table.error(row, f"{cell!r} in {table.title(column)!r} {complaint}")


def _tidy(text: pa.Array) -> pa.Array:
    text = pc.replace_substring(pc.utf8_lower(pc.utf8_trim_whitespace(text)), "−", "-")
    for word, number in WORDS.items():
        text = pc.if_else(pc.equal(text, word), number, text)
    spaced = pc.match_substring_regex(text, rf"^[+-]?\d{{1,3}}({SPACERS}\d{{3}})+([.,]\d+)?$")
    if pc.any(spaced).as_py():
        text = pc.if_else(spaced, pc.replace_substring_regex(text, SPACERS, ""), text)
    return pc.if_else(is_missing(text), "", text)


def _parse(table: Table, column: int, text: pa.Array, decimal: str | None) -> pa.Array:
    fits = {name: matches(text, _number(*marks)) for name, marks in MARKS.items()}
    refuse_any(
        table,
        column,
        ~(fits["point"] | fits["comma"]),
        "is not a number. Write it plainly, such as -3.5, or name another --value.",
    )
    decimal = decimal or _decimal_mark(table, column, text, fits)
    refuse_any(
        table,
        column,
        ~fits[decimal],
        f"doesn't have the decimal {decimal} of the column. Write all numbers in one way.",
    )
    mark, thousands = MARKS[decimal]
    plain = pc.replace_substring(pc.replace_substring(text, thousands, ""), mark, ".")
    return pc.if_else(pc.equal(plain, ""), None, plain).cast(pa.float64())


def _decimal_mark(table: Table, column: int, text: pa.Array, fits: dict[str, np.ndarray]) -> str:
    """Return the mark that most cells call for, unless it leaves one such as 1.234 in doubt."""
    proofs = {"point": ~fits["comma"], "comma": ~fits["point"]}
    decimal = max(proofs, key=lambda name: proofs[name].sum())
    mark, thousands = MARKS[decimal]
    is_open = fits["point"] & fits["comma"]
    has_mark, has_thousands = matches(text, f"[{mark}]"), matches(text, f"[{thousands}]")
    doubtful = np.zeros(len(text), bool)
    # Where commas separate the columns, or there is no file, a point is a decimal point.
    if not proofs[decimal].any() and table.delimiter not in (",", ""):
        doubtful |= is_open & has_mark
    if not (proofs[decimal] & has_thousands).any():
        doubtful |= is_open & has_thousands
    refuse_any(
        table,
        column,
        doubtful,
        "may have decimals or thousands. Give --decimal point or --decimal comma.",
    )
    return decimal


def _number(mark: str, thousands: str) -> str:
    whole = rf"(\d+|[1-9]\d{{0,2}}([{thousands}]\d{{3}})+)"
    return rf"^$|^[+-]?({whole}([{mark}]\d*)?|[{mark}]\d+)(e[+-]?\d+)?$"
