"""What --bin does: numbers or dates become ranges, such as <100, 100..1000 and >=1000."""

import re

import numpy as np
import pyarrow as pa

from gminer.config.graph import GraphOptions
from gminer.errors import InputError
from gminer.tables.arrays import as_text, take_or_blank, texts
from gminer.tables.dates import are_dates, read_dates
from gminer.tables.model import Table, option_table
from gminer.tables.numbers import read_numbers

MOST_RANGES = 1000


def binned(table: Table, column: int, rule: str, options: GraphOptions) -> pa.Array:
    """Return each row's range, or "" if it has no value. `rule` is q4, or cuts such as 100,1000.

    A range holds its lower end and not its upper one.
    """
    is_dated = are_dates(table.sample(1000).column(column)).any()

    def read(table: Table, column: int, decimal: str | None) -> tuple[np.ndarray, np.ndarray]:
        if not is_dated:
            return read_numbers(table, column, decimal)
        dates = read_dates(table, column, options.date_order)
        return dates.values, dates.missing

    values, missing = read(table, column, options.decimal)
    if found := re.fullmatch(r"[qQ](\d{1,9})", rule):
        cuts = _quantiles(np.sort(values[~missing]), int(found[1]))
        if not len(cuts):
            raise InputError(f"--bin needs different values in {table.title(column)!r}. Omit it.")
    else:
        cuts, gaps = read(option_table("--bin", rule.split(",")), 0, "point")
        if gaps.any() or (np.diff(cuts) <= 0).any():
            raise InputError(f"--bin can't cut at {rule[:60]!r}: give rising values, as 100,1000.")
    ends = [_date(cut) if is_dated else as_text(cut) for cut in cuts.tolist()]
    ranges = [f"<{ends[0]}", *map("{}..{}".format, ends, ends[1:]), f">={ends[-1]}"]
    places = np.searchsorted(cuts, values, side="right")
    return take_or_blank(texts(ranges), np.where(missing, -1, places))


def _quantiles(ordered: np.ndarray, count: int) -> np.ndarray:
    """Cut at values that occur, so that equal ones share a range and no range is empty."""
    if not 2 <= count <= MOST_RANGES:
        raise InputError(f"--bin can't make q{count}: give q2 to q{MOST_RANGES}.")
    if not len(ordered):
        return ordered
    tops = ordered[(np.arange(1, count) * len(ordered) - 1) // count]
    following = np.searchsorted(ordered, tops, side="right").clip(max=len(ordered) - 1)
    cuts = np.unique(ordered[following])
    return cuts[cuts > ordered[0]]


def _date(microseconds: int) -> str:
    return str(np.datetime_as_string(np.datetime64(microseconds, "us"), unit="auto"))
