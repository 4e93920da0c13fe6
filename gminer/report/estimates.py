"""Weights and estimates as lines of text, and the weighted table as a file."""

import math
from collections.abc import Sequence
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple

from gminer.stats.results import Difference, Estimate, Summary, Weights, with_columns
from gminer.tables.write import write_table
from gminer.text import counted, listed, printable

SIZE_MEANINGS = {
    "fmn": "ν*, the fractional matching number",
    "minvar": "1 over the worst-case variance",
    "ind": "rows that share nothing",
    "eqw": "rows over the most that share one object",
}
FIX_IT = "To take that object as given, leave its column out of --objects."
BATCH_ROWS = 65_536


def describe_table(results: Sequence[Summary], all_schemes: bool) -> list[str]:
    """The load summary."""
    first = results[0]
    lines = [
        *first.notes,
        f"{counted(first.rows, 'row')} and {counted(first.objects, 'object')}; "
        f"no object is in more than {counted(first.max_degree, 'row')}.",
    ]
    if isinstance(first, Estimate) and first.dropped_rows:
        lines.append(f"Left out {counted(first.dropped_rows, 'row')} without a value.")
    if all_schemes and all(result.scheme != "minvar" for result in results):
        lines.append("MinVar is left out: the data is not k-partite (--scheme minvar says why).")
    return lines


def describe_weights(results: Sequence[Weights]) -> list[str]:
    rows = [("scheme", "effective sample size", "")]
    rows += [(result.scheme, _size(result), SIZE_MEANINGS[result.scheme]) for result in results]
    return _aligned(rows)


def describe_estimates(results: Sequence[Estimate], stated_variance: float | None) -> list[str]:
    """Lead with the weighted mean, or with the plain one if the data reject the assumption."""
    first = results[0]
    style = _Style(_digits(results), f"{first.confidence * 100:.10g}%")
    if first.check.rejects:
        lines = [*_aligned(_plain_rows(first, style)), "", _why_they_differ(results, style)]
    else:
        table = [*_weighted_rows(results, style), ("",), *_plain_rows(first, style)]
        lines = [*_aligned(table), "", *_conditions(first, stated_variance)]
    if first.naive_low is not None:
        naive = style.interval(first.naive_low, first.naive_high)
        lines.append(f"Taking the rows as independent would give the plain mean {naive}.")
    if first.clustered_low is None and first.rows > 1:
        lines.append(f"There is no clustered interval, since one object is in every row. {FIX_IT}")
    elif first.clustered_standard_error == 0:
        lines.append("All values are equal, so the sample can't show how much they may vary.")
    return [*lines, *_describe_groups(results, style)]


class _Style(NamedTuple):
    digits: int
    level: str

    def number(self, value: float | None) -> str:
        return "-" if value is None else f"{value:.{self.digits}f}"

    def interval(self, low: float | None, high: float | None) -> str:
        return "-" if low is None else f"{self.number(low)} to {self.number(high)}"

    def guarantee(self, result: Estimate) -> str:
        return self.interval(result.low, result.high) if result.guaranteed else "-"

    def clustered(self, result: Estimate | Difference) -> str:
        return self.interval(result.clustered_low, result.clustered_high)


def _weighted_rows(results: Sequence[Estimate], style: _Style) -> list[tuple[str, ...]]:
    return [
        ("scheme", *(result.scheme for result in results)),
        ("effective sample size", *map(_size, results)),
        ("size for the guarantee", *(_plain(each.interval_sample_size) for each in results)),
        ("mean", *(style.number(result.mean) for result in results)),
        ("standard error at most", *(style.number(each.standard_error_bound) for each in results)),
        (f"{style.level} guaranteed", *map(style.guarantee, results)),
        (
            f"{style.level} approximate",
            *(style.interval(each.approximate_low, each.approximate_high) for each in results),
        ),
    ]


def _plain_rows(result: Estimate, style: _Style) -> list[tuple[str, ...]]:
    return [
        ("plain mean", style.number(result.naive_mean)),
        (f"{style.level} clustered", style.clustered(result)),
    ]


def _why_they_differ(results: Sequence[Estimate], style: _Style) -> str:
    check = results[0].check
    means = listed([f"{style.number(each.mean)} ({each.scheme})" for each in results])
    return (
        f"Values are {'higher' if check.busy_are_higher else 'lower'} where an object of "
        f"{check.population!r} has more rows (p {_p_value(check.p_value, '= ')}), so weights that "
        f"discount such rows estimate another mean, {means}, and carry no guarantee."
    )


def _conditions(result: Estimate, stated_variance: float | None) -> list[str]:
    """What the weighted mean's intervals rest on."""
    lines = [f"Assumed: {result.assumption[0].lower()}{result.assumption[1:]}"]
    if result.check.population is None:
        lines.append("This table can't show whether values depend on their objects' row counts.")
    else:
        p_value = _p_value(result.assumption_p_value, "= ")
        lines.append(f"Values show no trend with their objects' row counts (p {p_value}).")
    lines.append("The approximate and clustered intervals use the sample's own variance.")
    if result.low is None:
        lines.append(
            "For a guarantee, state the least and greatest value possible: --range LOW HIGH."
        )
    if stated_variance is not None and result.sample_variance > stated_variance:
        lines.append(
            f"The sample's variance, {result.sample_variance:.4g}, is above --variance. "
            "The guarantee holds only if the true one is not."
        )
    return lines


def _describe_groups(results: Sequence[Estimate], style: _Style) -> list[str]:
    first = results[0]
    if not first.groups:
        return []
    groups = first.groups.values()
    columns = [
        ["group", *map(_group_name, first.groups)],
        ["rows", *(f"{group.rows:,}" for group in groups)],
        ["plain mean", *(style.number(group.naive_mean) for group in groups)],
        [f"{style.level} clustered", *map(style.clustered, groups)],
        ["assumption's p", *(_p_value(group.assumption_p_value) for group in groups)],
    ]
    for result in results:
        weighted = result.groups.values()
        columns.append([f"{result.scheme} mean", *(style.number(each.mean) for each in weighted)])
        if result.guaranteed:
            columns.append([f"{style.level} guaranteed", *map(style.guarantee, weighted)])
    lines = ["", *_aligned(list(zip(*columns, strict=True)))]
    if first.differences:
        table = [("plain means", "difference", f"{style.level} clustered", "p")]
        for each in first.differences:
            names = f"{_group_name(each.group)} − {_group_name(each.other)}"
            p_value = "-" if each.p_value is None else _p_value(each.p_value)
            table.append((names, style.number(each.difference), style.clustered(each), p_value))
        lines += ["", *_aligned(table)]
    if len(first.differences) > 1:
        lines.append("Each interval and p is for one comparison, not for all of them at once.")
    if first.clustered_low is not None and any(group.clustered_low is None for group in groups):
        lines.append(f"A group has no clustered interval if one object is in every row. {FIX_IT}")
    if first.clustered_standard_error and any(g.clustered_standard_error == 0 for g in groups):
        lines.append("A group whose values are all equal can't show how much they may vary.")
    return lines


def _group_name(name: str) -> str:
    return printable(name) or "(empty)"


def _p_value(p_value: float, equals: str = "") -> str:
    return "< 0.0001" if p_value < 1e-4 else f"{equals}{p_value:.2g}"


def write_weights(results: Sequence[Weights], path: Path, all_schemes: bool) -> list[str]:
    """Write the table with its weights, and return what to tell the user."""
    added = {
        f"weight_{result.scheme}" if all_schemes else "weight": result.weights for result in results
    }
    table, renamed = with_columns(results[0].input_table, added)
    rows = write_table(table.to_batches(BATCH_ROWS), table.schema, path)
    return [
        f"Wrote {counted(rows, 'row')} to {path}, with {', '.join(added)}.",
        *(f"The table's own {old!r} column is kept as {new!r}." for old, new in renamed.items()),
    ]


def _size(result: Summary) -> str:
    size = _plain(result.effective_sample_size)
    return size if result.exact else f"{size} (at most {_plain(result.upper)})"


def _plain(size: float) -> str:
    return f"{size:,.{4 if size < 1000 else 1}f}".rstrip("0").rstrip(".")


def _digits(results: Sequence[Estimate]) -> int:
    """Enough decimals to show two digits of the narrowest standard error."""
    first = results[0]
    scale = math.sqrt(first.sample_variance / first.rows) or abs(first.mean) / 100 or 1.0
    return max(2, 1 - math.floor(math.log10(scale)))


def _aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip_longest(*rows, fillvalue="")]
    return ["   ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
