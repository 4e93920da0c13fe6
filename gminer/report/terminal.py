"""Results as people read them: top patterns, the thesis's table, and what is missing."""

import math
from collections.abc import Iterator
from fractions import Fraction

from gminer.patterns.notation import to_text
from gminer.report.progress import duration
from gminer.results import Row, Summary
from gminer.text import counted, printable

TOP = 10
NAMES = {"nu": "ν*", "mni": "MNI", "mis": "MIS", "msc": "MSC", "mcp": "MCP", "theta": "ϑ"}
TESTS = ("null mean", "z", "p", "q", "z of count")
WHY_FRACTIONS = (
    "ν* shares each vertex among the images that use it: "
    "the 4 triangles of a 4-clique weigh 1/3 each, so 4 images give a support of 4/3."
)


class TopPatterns:
    """Keeps the best few rows of the level that is being mined or, if `ranked`, all rows."""

    def __init__(self, ranked: bool, is_saved: bool) -> None:
        self.ranked, self.is_saved = ranked, is_saved
        self.rows: list[Row] = []
        self.count = 0

    def add(self, row: Row) -> list[str]:
        """Return the lines of the level before, if this row starts a new one."""
        is_next_level = self.rows and row.n_vertices != self.rows[0].n_vertices
        lines = self.flush() if is_next_level and not self.ranked else []
        self.count += 1
        self.rows.append(row)
        if not self.ranked:
            self.rows = sorted(self.rows, key=_merit, reverse=True)[:TOP]
        return lines

    def flush(self) -> list[str]:
        if not self.rows:
            return []
        title = counted(self.count, "pattern")
        if not self.ranked:
            title += f" of {_vertices(self.rows[0].n_vertices)}"
        if self.count > len(self.rows):
            title += f", the top {TOP}" + " (--json or --out DIR gives all)" * (not self.is_saved)
        lines = ["", title, *pattern_table(self.rows)]
        self.rows, self.count = [], 0
        return lines


def pattern_table(rows: list[Row]) -> list[str]:
    tested = any(row.significance for row in rows)
    head = [NAMES.get(rows[0].measure, rows[0].measure), "images", *(TESTS if tested else ())]
    cells = [
        [
            support_text(row) + "?" * row.undecided,
            "" if row.images is None else f"{row.images:,}",
            *(_test_cells(row) if tested else ()),
            row.id,
            printable(to_text(row.pattern)),
        ]
        for row in rows
    ]
    return aligned([[*head, "id", "pattern"], *cells], numbers=len(head))


def _merit(row: Row) -> tuple[float, ...]:
    test = row.significance
    return (-(test.p_value or 1), test.z_score or 0, row.support) if test else (row.support,)


def _test_cells(row: Row) -> list[str]:
    values = row.significance or [None] * len(TESTS)
    return ["" if x is None else f"{x:,.0f}" if abs(x) >= 100 else f"{x:.3g}" for x in values]


def level_table(levels: list[dict]) -> list[str]:
    head = ["level", "candidates", "frequent", "matching", "solving"]
    cells = [
        [
            *(f"{level[key]:,}" for key in head[:3]),
            *(f"{level[key + '_seconds']:.2f} s" for key in head[3:]),
        ]
        for level in levels
    ]
    return aligned([head, *cells], numbers=len(head))


def aligned(table: list[list[str]], numbers: int) -> list[str]:
    """Lay out cells, of which the first `numbers` columns go right. No cell is cut or wrapped."""
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    return [
        "  "
        + "  ".join(
            cell.rjust(width) if at < numbers else cell.ljust(width)
            for at, (cell, width) in enumerate(zip(cells, widths, strict=True))
        ).rstrip()
        for cells in table
    ]


def number(value: float) -> str:
    return f"{value:,.3f}".rstrip("0").rstrip(".")


def support_text(row: Row) -> str:
    """The value, or bounds rounded outwards."""
    if row.exact:
        return number(row.support)
    scale = 10 if row.support >= 100 else 1000
    lower = number(math.floor(round(row.support * scale, 2)) / scale)
    if row.upper is None:
        return f"at least {lower}"
    return f"{lower} to {number(math.ceil(round(row.upper * scale, 2)) / scale)}"


def support_lines(row: Row, no_count: str) -> list[str]:
    """One pattern, as `gminer support` shows it."""
    value = support_text(row)
    fraction = Fraction(row.support).limit_denominator(100)
    if row.exact and fraction.denominator > 1 and float(fraction) == row.support:
        value += f" = {fraction}"
    value += " (undecided)" * row.undecided
    images = (
        no_count
        if row.images is None
        else f"{row.images:,} ({counted(row.embeddings or 0, 'embedding')})"
    )
    test = [f"{name} {cell}" for name, cell in zip(TESTS, _test_cells(row), strict=True) if cell]
    return [
        f"pattern  {printable(to_text(row.pattern))}",
        f"{NAMES.get(row.measure, row.measure):<8} {value}{' (exact)' * row.exact}",
        f"images   {images}",
        *([f"rewired  {', '.join(test)}"] if row.significance else []),
    ]


def threshold_lines(threshold: float, population: int, of_what: str) -> Iterator[str]:
    share = 100 * threshold / population
    yield f"Threshold: a support of {threshold:,.10g} ({share:.3g}% of the {of_what})."
    if threshold <= 1:
        yield (
            "At a threshold of 1 or less, everything that occurs is frequent. "
            f"Try --minsup {max(2, round(population / 50))}."
        )


def closing_lines(summary: Summary, further: str) -> Iterator[str]:
    """Say what was found, and what may be missing. `further` is the command that goes on."""
    yield f"{counted(summary.rows, 'pattern')} in {duration(summary.seconds)}."
    if summary.nearest:
        yield (
            f"The nearest was {printable(to_text(summary.nearest.pattern))}, with a support of "
            f"{support_text(summary.nearest)} against {number(summary.threshold)}. Lower --minsup."
        )
    elif summary.complete and not summary.rows:
        cure = "Lower --minsup, or allow" if summary.threshold > 1 else "Allow"
        yield f"No candidate of the kind asked for was left to test. {cure} more sizes or shapes."
    if summary.stopped == "undecided":
        yield (
            f"Not complete: for {counted(summary.undecided, 'pattern')} a solver met its limit, "
            "with bounds on both sides of the threshold. Their rows say undecided."
        )
    elif summary.stopped == "tau":
        yield (
            f"Not complete: {counted(summary.undecided, 'pattern')} hit τ and stayed below the "
            "threshold, so they and what grows from them may be missing. "
            "Leave out --precision capped."
        )
    if summary.nulls.done < summary.nulls.total:
        yield "The significance test was cut short, so the rows have no test figures."
    if summary.stopped in REASONS:
        done = summary.complete_to
        sizes = f"Patterns of up to {_vertices(done)} are complete; larger ones may be missing."
        yield f"{REASONS[summary.stopped]} {sizes if done else 'No size is complete.'}"
        if summary.stopped in ("budget", "low threshold"):
            yield f"To go further: {further}"


def _vertices(size: int) -> str:
    return counted(size, "vertex", "vertices")


REASONS = {
    "budget": "Stopped at the built-in budget, since no size limit was given.",
    "low threshold": "Stopped at a built-in size, since everything that occurs is frequent.",
    "pattern size": "Stopped at the largest pattern size that gminer handles.",
    "time limit": "Stopped at the time limit.",
    "interrupted": "Interrupted.",
}
