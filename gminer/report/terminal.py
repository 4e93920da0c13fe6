"""Results as people read them: tables of patterns, and the thesis's table of levels."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any

from gminer.report.digits import count_text, figure, support_text, z_score
from gminer.results import Row
from gminer.store.description import null_model
from gminer.text import counted, printable

NAMES = {"nu": "ν*", "mni": "MNI", "mis": "MIS", "msc": "MSC", "mcp": "MCP", "theta": "ϑ"}
KEPT = {
    "kinds": "each vertex's number of pairs of each kind, and the sides of a bipartite graph",
    "degrees": "each vertex's degree for each edge label and direction",
    "vertex-labels": "the structure, with the vertex labels shuffled",
    "edge-labels": "the structure, with the edge labels shuffled",
    "times": "the edges and their numbers of events, with the times shuffled",
}
FIGURES = {"p": "p_value", "p below": "p_below", "q": "q_value"}
WHY_FRACTIONS = (
    "ν* shares each vertex among the images that use it: "
    "the 4 triangles of a 4-clique weigh 1/3 each, so 4 images give a support of 4/3."
)

Fact = tuple[str, str]  # a heading and its text


def pattern_table(rows: list[Row], options: Mapping[str, Any]) -> list[str]:
    """Where rows were tested, the support and the count each head a block with their own test."""
    supports = {measure_name(rows): [support_text(row) + "?" * row.undecided for row in rows]}
    counts = {"images": [count_text(row) for row in rows]}
    blocks = [supports | _test_columns(rows, ""), counts | _test_columns(rows, "count_")]
    is_tested = any(row.significance for row in rows)
    columns = []
    for block in blocks if measure_name(rows) else blocks[1:]:
        columns += [[head, *cells] for head, cells in block.items()]
        columns += [["|"] * (1 + len(rows))] * is_tested
    words = [["id", *(row.id for row in rows)]]
    if any(row.name for row in rows):
        words += [["name", *(row.name or "" for row in rows)]]
    words += [["pattern", *(str(row.pattern) for row in rows)]]
    lines = aligned(list(zip(*columns, *words, strict=True)), numbers=len(columns))
    return [null_line(null_model(options))] * is_tested + lines


def measure_name(rows: Sequence[Row]) -> str:
    """The name of the rows' measure, or nothing in a census that has none."""
    measure = next((row.measure for row in rows if row.measure), "")
    return NAMES.get(measure, measure)


def null_line(null: str) -> str:
    return printable(f"Against --null {null}, which keeps {KEPT.get(null, 'something else')}.")


def _test_columns(rows: list[Row], prefix: str) -> dict[str, list[str]]:
    cells = [_test_cells(row, prefix) for row in rows]
    columns = {head: [line[head] for line in cells] for head in cells[0]}
    return {head: column for head, column in columns.items() if any(column)}


def _test_cells(row: Row, prefix: str) -> dict[str, str]:
    """The figures of the test whose fields start with `prefix`, under their headings."""
    test = row.significance._asdict() if row.significance else {}
    mean, deviation = (figure(test.get(f"{prefix}null_{one}")) for one in ("mean", "deviation"))
    return {
        "null mean": f"{mean} ± {deviation}" if deviation else mean,
        "z": figure(z_score(row, prefix)),
        **{head: figure(test.get(prefix + field)) for head, field in FIGURES.items()},
    }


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


def aligned(table: Sequence[Sequence[str]], numbers: int) -> list[str]:
    """Lay out cells, of which the first `numbers` columns go right. No cell is cut or wrapped."""
    table = [list(map(printable, cells)) for cells in table]
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    return [
        "  "
        + "  ".join(
            cell.rjust(width) if at < numbers else cell.ljust(width)
            for at, (cell, width) in enumerate(zip(cells, widths, strict=True))
        ).rstrip()
        for cells in table
    ]


def support_facts(row: Row, no_count: str) -> tuple[list[Fact], list[Fact]]:
    """What `gminer support` says of a row's support, and what of its count."""
    value = support_text(row)
    fraction = Fraction(row.support or 0).limit_denominator(100)
    if fraction.denominator > 1 and float(fraction) == row.support == row.upper:
        value += f" = {fraction}"
    value += " (undecided)" * row.undecided + " (exact)" * row.exact
    images = (
        no_count
        if row.images is None
        else f"{row.images:,} ({counted(row.embeddings or 0, 'embedding')})"
    )
    return (
        [(measure_name([row]), value), *_test_facts(row, "")],
        [("images", images), *_test_facts(row, "count_")],
    )


def _test_facts(row: Row, prefix: str) -> list[Fact]:
    figures = [f"{head} {cell}" for head, cell in _test_cells(row, prefix).items() if cell]
    return [("", ", ".join(figures))] if figures else []


def threshold_lines(threshold: float, population: int, of_what: str) -> Iterator[str]:
    share = 100 * threshold / population
    yield f"Threshold: a support of {threshold:,.10g} ({share:.3g}% of the {of_what})."
    if threshold <= 1:
        yield (
            "At a threshold of 1 or less, everything that occurs is frequent. "
            f"Try --minsup {max(2, round(population / 50))}."
        )


def size_text(size: int, timed: bool) -> str:
    """A level of a run: of vertices or, with time, of events."""
    return counted(size, "event") if timed else counted(size, "vertex", "vertices")


def census_size(options: Mapping[str, Any]) -> str:
    vertices = f"{options['size']} vertices"
    events = options.get("edges")
    return f"{counted(events, 'event')} on at most {vertices}" if events else vertices
