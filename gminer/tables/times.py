"""A column of times, as whole ticks: 0.4 comes 0.3 after 0.1, which floats would deny."""

import math
from fractions import Fraction
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gminer.config.graph import GraphOptions
from gminer.tables.arrays import matches, to_numpy, whole_numbers
from gminer.tables.dates import SECOND, are_dates, read_dates
from gminer.tables.model import Table
from gminer.tables.numbers import are_numbers, read_numbers

DIGITS = 18  # of the ticks from the first time to the last, so that sums of a few fit 64 bits
_NO_TIME = "is no time. Give the row one, or leave the row out with --where."


class Times(NamedTuple):
    ticks: np.ndarray  # (rows,) int64, from 0 for the earliest
    unit: Fraction  # the ticks of one second or, for numbers, of 1
    are_dates: bool
    first: float  # the earliest, in those units


def read_times(table: Table, column: int, options: GraphOptions) -> Times:
    """Numbers are dates, as in 20211231, only if `--date-order` says so."""
    sample = table.sample(1000).column(column)
    is_number = are_numbers(sample)
    is_packed = options.date_order and matches(sample, r"^\d{8}$").any()
    if is_packed or (are_dates(sample) & ~is_number).any():
        dates = read_dates(table, column, options.date_order)
        table.refuse(column, dates.missing, _NO_TIME)
        first = int(dates.values.min())
        ticks, unit = _with_nanoseconds(table, column, dates.values - first)
        return Times(ticks, Fraction(unit), True, first / SECOND)
    values = whole_numbers(table.column(column))
    if values is None:
        values, missing = read_numbers(table, column, options.decimal)
        table.refuse(column, missing | ~np.isfinite(values), _NO_TIME)
    if values.dtype.kind == "i":
        return Times(values - values.min(), Fraction(1), False, float(values.min()))
    ticks, places = _ticks(table.column(column), values)
    order = np.argsort(values, stable=True)
    is_blurred = np.zeros(len(values), bool)
    is_blurred[order[1:]] = (np.diff(ticks[order]) == 0) & (np.diff(values[order]) != 0)
    table.refuse(column, is_blurred, "is too near another time to be told from it. Round them.")
    return Times(ticks, Fraction(10) ** places, False, float(values.min()))


def _with_nanoseconds(table: Table, column: int, ticks: np.ndarray) -> tuple[np.ndarray, int]:
    """Dates are read to the microsecond, within which events would tie, and so be in no order."""
    cells = table.column(column)
    if not (is_finer := matches(cells, r":\d\d[.,]\d{6}0{0,2}[1-9]")).any():
        return ticks, SECOND
    if ticks.max() >= 10**DIGITS // 1000:
        table.refuse(column, is_finer, "has nanoseconds, among times over 31 years. Round them.")
    digits = pc.extract_regex(cells, r":\d\d[.,]\d{6}(?P<digits>\d{1,3})").field("digits")
    ticks = 1000 * ticks + to_numpy(pc.ascii_rpad(digits, 3, "0").cast(pa.int64()))
    return ticks - ticks.min(), 1000 * SECOND


def _ticks(cells: pa.Array, values: np.ndarray) -> tuple[np.ndarray, int]:
    """Return the ticks and their decimal places. Plain digits are read exactly, as nanoseconds."""
    spacing = np.spacing(np.abs(values).max() or 1)  # of floats as large as these
    room = DIGITS - 1 - math.floor(math.log10(np.ptp(values) + spacing))
    if matches(cells, r"^-?\d{1,19}(\.\d{1,18})?$").all():
        exact = cells.cast(pa.decimal256(37, 18))
        if np.allclose(to_numpy(exact.cast(pa.float64())), values):  # the point is not of thousands
            room = min(room, 18)
            since = pc.round(pc.subtract(exact, pc.min(exact)), room)
            scaled = since.cast(pa.decimal256(38, room))
            return np.frombuffer(scaled.buffers()[1], np.int64)[: 4 * len(cells) : 4].copy(), room
    places = min(room, -math.ceil(math.log10(spacing)))
    return np.round((values - values.min()) * 10.0**places).astype(np.int64), places


def as_written(cells: pa.Array) -> pa.Array:
    """Return a column as numbers where that loses no digit, and else as its text."""
    if matches(cells, r"^-?(0|[1-9]\d{0,17})$").all():
        return cells.cast(pa.int64())
    is_short = to_numpy(pc.binary_length(cells)) <= 16
    if (is_short & matches(cells, r"^-?(0|[1-9]\d*)(\.\d+)?$")).all():
        return cells.cast(pa.float64())
    return cells
