"""A column of dates as people write them: 2021-03-04 10:00, 04.03.2021, 3/4/21 or 4 Mar 2021.

The column as a whole must show whether days or months come first.
"""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gminer.tables.arrays import (
    among,
    blank,
    matches,
    positions_in,
    text,
    texts,
    to_arrow,
    to_numpy,
)
from gminer.tables.model import Table
from gminer.tables.spelling import is_missing

SECOND = 1_000_000  # times are counted in microseconds
MINUTE, HOUR, DAY = 60 * SECOND, 3600 * SECOND, 86_400 * SECOND

ORDERS = ("dmy", "mdy", "ymd")
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_PART = rf"\d{{1,4}}|(?:{'|'.join(_MONTHS)})[a-z]*"
_DATE = (
    r"^(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
    rf"(?P<a>{_PART})(?:st|nd|rd|th)?(?:[-/. ]|\. )(?P<b>{_PART})(?:st|nd|rd|th)?"
    r"(?:[-/. ]|[.,] )(?P<c>\d{1,4})"
    r"(?:(?:t|,? +)(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,](?P<rest>\d+))?)?"
    r" ?(?P<half>[ap]m)? ?(?P<zone>z|utc|gmt)?"
    r"(?:(?P<sign>[-+])(?P<zone_hour>\d\d):?(?P<zone_minute>\d\d)?)?)?$"
)
_PACKED = r"^((?:19|20)\d\d)(\d\d)(\d\d)$"
_UNIX = r"^(\d{9}|1\d{9})(\.\d*)?$"


class Dates(NamedTuple):
    clock: np.ndarray  # (rows,) int64 since 1970, by the clock that wrote it
    offsets: np.ndarray | None  # (rows,) how far that clock is ahead of UTC, if zones are stated
    spans: np.ndarray  # (rows,) the last unit written: DAY for a date without a time
    missing: np.ndarray  # (rows,) flags; the other fields mean nothing there

    @property
    def values(self) -> np.ndarray:
        """Times that can be compared with each other."""
        return self.clock if self.offsets is None else self.clock - self.offsets


def are_dates(cells: pa.Array) -> np.ndarray:
    return matches(pc.ascii_lower(cells), _DATE)


def read_dates(table: Table, column: int, order: str | None, lenient: bool = False) -> Dates:
    """Return a column's dates. Any other text is an error, or missing if `lenient`.

    `order` is dmy, mdy or ymd. Numbers of nine or ten digits are Unix times.
    """
    cells = table.column(column)
    if plain := _in_iso_form(cells):
        return plain
    cells, missing = pc.ascii_lower(cells), is_missing(cells)
    if not missing.all() and (matches(cells, _UNIX) | missing).all():
        seconds = _filled(pc.if_else(to_arrow(missing), text(""), cells), "float64")
        clock = np.round(seconds * SECOND).astype(np.int64)
        return Dates(clock, np.zeros_like(clock), np.ones_like(clock), missing)
    if matches(cells[:1000], _PACKED).any():
        cells = pc.replace_substring_regex(cells, _PACKED, r"\1-\2-\3")
    found = pc.extract_regex(cells, _DATE)
    is_text = to_numpy(found.is_null())
    if not lenient:
        table.refuse(column, is_text & ~missing, "is not a date. Write it like 2004-12-31.")
    parts = {
        field.name: pc.coalesce(values, text(""))
        for field, values in zip(found.type, found.flatten(), strict=True)
    }
    clock, spans, is_real = _times(parts)
    table.refuse(column, ~is_real, "is not a time of day. Mend it.")
    clock = clock + DAY * _days(table, column, parts, order, is_text)
    return Dates(clock, _offsets(table, column, parts, is_text), spans, is_text)


def _in_iso_form(cells: pa.Array) -> Dates | None:
    """Arrow reads the commonest form many times faster than the expression for all of them."""
    lengths = to_numpy(pc.binary_length(cells))
    if not matches(cells[:100], r"^\d{4}-").any():
        return None
    try:
        times = pc.if_else(to_arrow(lengths > 0), cells, text("1970-01-01")).cast("timestamp[us]")
    except pa.ArrowInvalid:
        return None
    spans = np.select([lengths <= n for n in (10, 13, 16, 19)], [DAY, HOUR, MINUTE, SECOND], 1)
    return Dates(to_numpy(times.cast(pa.int64())), None, spans, lengths == 0)


def _days(
    table: Table, column: int, parts: dict[str, pa.Array], order: str | None, missing: np.ndarray
) -> np.ndarray:
    """Try each order of day, month and year. Those that suit every cell must agree."""
    numbers, is_name = [], []
    for part in (parts[name] for name in "abc"):
        month = positions_in(pc.utf8_slice_codeunits(part, 0, 3), texts(_MONTHS)) + 1
        is_name.append(month > 0)
        numbers.append(month + _filled(pc.ascii_trim(part, "abcdefghijklmnopqrstuvwxyz")))
    digits = [to_numpy(pc.binary_length(parts[name])) for name in "ac"]

    def read_as(assumed: str) -> tuple[np.ndarray, np.ndarray]:
        """A cell with a month's name, or a long year in front, has an order of its own."""
        is_ymd = ~is_name[0] & ((digits[0] == 4) | ((digits[1] <= 2) & (assumed == "ymd")))
        is_ymd &= ~is_name[1] | (digits[0] == 4) | (order == "ymd")
        is_mdy = ~is_ymd & ~is_name[1] & (is_name[0] | (assumed == "mdy"))
        year, month, day = np.where(
            is_ymd, numbers, np.where(is_mdy, [numbers[i] for i in (2, 0, 1)], numbers[::-1])
        )
        year_digits = np.where(is_ymd, *digits)
        year = np.where(year_digits == 2, 1969 + (year - 69) % 100, year)  # as POSIX does
        months = ((year - 1970) * 12 + month - 1).astype("datetime64[M]")
        days = months.astype("datetime64[D]") + (day - 1)
        is_real = (month >= 1) & (month <= 12) & (days.astype("datetime64[M]") == months)
        return np.where(missing, 0, days.astype(np.int64)), (
            is_real & (year_digits % 2 == 0)
        ) | missing

    is_plain = (digits[0] == 4).sum() == (~missing).sum()
    tried = {each: read_as(each) for each in ([order or "ymd"] if order or is_plain else ORDERS)}
    fitting = {each: days for each, (days, is_real) in tried.items() if is_real.all()}
    if not fitting:
        is_real = max((is_real for _, is_real in tried.values()), key=np.count_nonzero)
        table.refuse(column, ~is_real, "is no day, if it is written as the others are. Mend it.")
    (first, days), *others = fitting.items()
    for other, differing in others:
        cure = f"Give --date-order {first} or --date-order {other}."
        table.refuse(column, days != differing, f"can be read as two different days. {cure}")
    return days


def _times(parts: dict[str, pa.Array]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the time since midnight, the last unit written, and whether there is such a time."""
    hour, minute, second = (_filled(parts[name]) for name in ("hour", "minute", "second"))
    rest = _filled(pc.utf8_slice_codeunits(pc.ascii_rpad(parts["rest"], 6, "0"), 0, 6))
    is_real = (hour <= 24) & (minute < 60) & (second <= 60)
    hour = np.where(blank(parts["half"]), hour, hour % 12 + 12 * among(parts["half"], ["pm"]))
    lacks = [blank(parts[name]) for name in ("hour", "second", "rest")]
    spans = np.select(lacks, [DAY, MINUTE, SECOND], 1)
    return hour * HOUR + minute * MINUTE + second * SECOND + rest, spans, is_real


def _offsets(
    table: Table, column: int, parts: dict[str, pa.Array], missing: np.ndarray
) -> np.ndarray | None:
    has_none = blank(parts["zone"]) & blank(parts["sign"])
    if has_none.all():
        return None
    table.refuse(column, has_none & ~missing, "has no time zone, though others have. Add it.")
    ahead = _filled(parts["zone_hour"]) * HOUR + _filled(parts["zone_minute"]) * MINUTE
    return np.where(among(parts["sign"], "-"), -ahead, ahead)


def _filled(digits: pa.Array, kind: str = "int64") -> np.ndarray:
    """Return digits as numbers, with 0 where there are none."""
    return to_numpy(pc.ascii_lpad(pc.coalesce(digits, text("")), 1, "0").cast(kind))
