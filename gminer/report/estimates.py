"""Weights and estimates as lines of text, and the weighted table as a file."""

import math
from collections.abc import Sequence
from pathlib import Path

from gminer.stats.results import Estimate, Summary, Weights, with_columns
from gminer.tables.write import write_table
from gminer.text import counted

SIZE_MEANINGS = {
    "fmn": "ν*, the fractional matching number",
    "minvar": "1 over the worst-case variance",
    "ind": "rows that share nothing",
    "eqw": "rows over the most that share one object",
}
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
    first = results[0]
    digits = _digits(results)

    def number(value: float | None) -> str:
        return "-" if value is None else f"{value:.{digits}f}"

    def interval(low: float | None, high: float | None) -> str:
        return "-" if low is None else f"{number(low)} to {number(high)}"

    level = f"{first.confidence * 100:.10g}%"
    table = [
        ("scheme", *(result.scheme for result in results)),
        ("effective sample size", *map(_size, results)),
        ("size for the guarantee", *(_plain(each.interval_sample_size) for each in results)),
        ("mean", *(number(result.mean) for result in results)),
        ("standard error at most", *(number(each.standard_error_bound) for each in results)),
        (f"{level} guaranteed", *(interval(result.low, result.high) for result in results)),
        (
            f"{level} approximate",
            *(interval(each.approximate_low, each.approximate_high) for each in results),
        ),
    ]
    lines = [
        *_aligned(table),
        "",
        f"Wrongly taking the rows as independent: mean {number(first.naive_mean)}, "
        f"{level} interval {interval(first.naive_low, first.naive_high)}.",
        "The approximate interval uses the sample's own variance, so it is no guarantee.",
    ]
    if not first.guaranteed:
        lines.append(
            "For a guarantee, state the least and greatest value possible: --range LOW HIGH."
        )
    if stated_variance is not None and first.sample_variance > stated_variance:
        lines.append(
            f"The sample's variance, {first.sample_variance:.4g}, is above --variance. "
            "The guarantee holds only if the true one is not."
        )
    return [*lines, f"Assumed: {first.assumption[0].lower()}{first.assumption[1:]}"]


def write_weights(results: Sequence[Weights], path: Path, all_schemes: bool) -> list[str]:
    """Write the table with its weights, and return what to tell the user."""
    added = {
        f"weight_{result.scheme}" if all_schemes else "weight": result.weights for result in results
    }
    table, renamed = with_columns(results[0].examples.to_arrow(), added)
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
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["   ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
