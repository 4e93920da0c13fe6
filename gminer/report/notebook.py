"""How rows, results and graphs look in a notebook. There is no script and no style sheet."""

from collections.abc import Sequence

from gminer.graph.model import Graph
from gminer.patterns.pattern import Pattern
from gminer.report.digits import support_text
from gminer.report.drawing.captions import escaped
from gminer.report.drawing.svg import Artist, to_svg
from gminer.report.gallery import LINES_OF_A_LABEL
from gminer.report.loading import load_summary
from gminer.report.terminal import measure_name
from gminer.results import Row
from gminer.text import counted

# A card has its own colours, as the drawings' ink would be lost in a dark theme.
CARD = (
    "display:inline-block;vertical-align:top;margin:4px;padding:8px;border:1px solid #d5dae0;"
    "border-radius:6px;background:#fff;color:#17202b;font-size:12px;text-align:center"
)


def to_html(shown: Row | Graph) -> str:
    return _lines(load_summary(shown)) if isinstance(shown, Graph) else gallery([shown])


def on_paper(pattern: Pattern) -> str:
    return to_svg(pattern).replace("<svg ", '<svg style="background:#fff" ', 1)


def gallery(rows: Sequence[Row], *heading: str) -> str:
    artist = Artist([row.pattern for row in rows], LINES_OF_A_LABEL)
    cards = [
        f'<div style="{CARD}" title="{escaped(str(row.pattern))}">'
        f"{''.join(artist.pieces(row.pattern))}{_lines(_caption(row))}</div>"
        for row in rows
    ]
    return f"{_lines(heading)}<div>{''.join(cards)}</div>"


def _caption(row: Row) -> list[str]:
    return [
        row.name or "",
        f"{measure_name([row])} {support_text(row)}".strip(),
        "" if row.images is None else counted(row.images, "image"),
        "" if row.q_value is None else f"q = {row.q_value:.2g}",
        "" if row.count_q_value is None else f"q of the count = {row.count_q_value:.2g}",
        row.id,
    ]


def _lines(lines: Sequence[str]) -> str:
    """The classes keep MathJax from taking a label's dollar signs for a formula."""
    text = "<br>".join(escaped(line) for line in lines if line)
    return f'<div class="tex2jax_ignore mathjax_ignore">{text}</div>'
