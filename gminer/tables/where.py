"""The test behind --where: comparisons of a column with a value, parsed and never run."""

import operator
import re
from typing import NamedTuple

import numpy as np

from gminer.config.graph import GraphOptions
from gminer.errors import InputError
from gminer.tables.arrays import among, texts
from gminer.tables.dates import DAY, are_dates, read_dates
from gminer.tables.model import Table, option_table
from gminer.tables.numbers import read_numbers

_OPERATORS = {
    ">=": operator.ge,
    "<=": operator.le,
    "!=": operator.ne,
    "==": operator.eq,
    "=": operator.eq,
    ">": operator.gt,
    "<": operator.lt,
}
_QUOTED = r""""[^"]*"|'[^']*'"""
_COMPARISON = re.compile(
    rf"""\s*({_QUOTED}|[^<>=!"']+)\s*({"|".join(_OPERATORS)})\s*({_QUOTED}|[^<>=!"&|][^<>=&]*?)"""
    r"\s*(?:\Z|(?: and | AND |&&?)(?=[^<>=]*[<>=]))"
)
_NUMBER = r"^[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?$"
_YEAR = r"\d{4}"  # without one, = compares text: 1.2.10 may be a version
_MAX_LENGTH = 1000


class Comparison(NamedTuple):
    column: str
    operator: str
    value: str
    is_quoted: bool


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
        is_quoted = _bare(found[3]) != found[3].strip()
        comparisons.append(Comparison(_bare(found[1]), found[2], _bare(found[3]), is_quoted))
        position = found.end()
    return comparisons


def passing_rows(table: Table, options: GraphOptions) -> np.ndarray:
    """Flag the rows that pass every comparison of `options.where`."""
    comparisons = parse_where(options.where or "")
    return np.logical_and.reduce([_passes(table, each, options) for each in comparisons])


def _passes(table: Table, comparison: Comparison, options: GraphOptions) -> np.ndarray:
    name, sign, value, is_quoted = comparison
    column, bound = table.find(name, "--where"), option_table("--where", [value])
    is_order = sign[0] in "<>"
    if re.match(_NUMBER, value) and not is_quoted:
        cells, missing = read_numbers(table, column, options.decimal, lenient=not is_order)
        limit = read_numbers(bound, 0, "point").values
    elif are_dates(texts([value]))[0] and (is_order or re.search(_YEAR, value)):
        cells, limit, missing = _comparable_dates(table, column, bound, options, not is_order)
    elif is_order:
        raise InputError(
            f"--where can't order by {value!r}: give a number such as 0.9, "
            "or a date such as 2004-12-31."
        )
    else:
        return among(table.column(column), [value]) != (sign == "!=")
    return np.where(missing, sign == "!=", _OPERATORS[sign](cells, limit))


def _comparable_dates(
    table: Table, column: int, bound: Table, options: GraphOptions, lenient: bool
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Count both sides in the bound's last unit, or in days where a cell has no time."""
    cells = read_dates(table, column, options.date_order, lenient)
    limit = read_dates(bound, 0, options.date_order)
    if limit.offsets is not None and cells.offsets is None:
        raise InputError(f"--where has a time zone, but {table.title(column)!r} has none. Omit it.")
    times = cells.clock if limit.offsets is None else cells.values
    units = np.where(cells.spans == DAY, DAY, limit.spans)
    return times // units, limit.values // units, cells.missing


def _bare(written: str) -> str:
    written = written.strip()
    return written[1:-1] if re.fullmatch(_QUOTED, written) else written
