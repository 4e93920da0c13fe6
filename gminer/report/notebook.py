"""How rows, results and graphs look in a notebook. There is no script and no style sheet."""

from collections.abc import Sequence

from gminer.graph.model import Graph
from gminer.patterns.pattern import Pattern
from gminer.report.drawing.captions import escaped
from gminer.report.drawing.svg import LINES_OF_A_FILE, Artist, to_svg
from gminer.report.gallery import LINES_OF_A_LABEL
from gminer.report.loading import load_summary
from gminer.report.terms import support_phrase
from gminer.results import Row
from gminer.text import counted

# A card has its own colours, as the drawings' ink would be lost in a dark theme.
CARD = (
    "display:flex;flex-direction:column;gap:6px;margin:4px;padding:8px;border:1px solid #d5dae0;"
    "border-radius:6px;background:#fff;color:#17202b;font-size:12px;text-align:center;"
    "overflow-x:auto"
)
IN_A_CARD = "margin:auto;flex:none;max-width:none"  # a notebook would shrink it, labels and all


def summary(graph: Graph) -> str:
    return _lines(load_summary(graph))


def on_paper(pattern: Pattern) -> str:
    return _styled(to_svg(pattern), "background:#fff")


def gallery(rows: Sequence[Row], *heading: str, n_graphs: int | None = None) -> str:
    artist = Artist(
        [row.pattern for row in rows], LINES_OF_A_LABEL if rows[1:] else LINES_OF_A_FILE
    )
    cards = [
        f'<div style="{CARD}" title="{escaped(str(row.pattern))}">'
        f"{_styled(''.join(artist.pieces(row.pattern)), IN_A_CARD)}"
        f"{_lines(_caption(row, n_graphs))}</div>"
        for row in rows
    ]
    return f"{_lines(heading)}<div style='display:flex;flex-wrap:wrap'>{''.join(cards)}</div>"


def _styled(svg: str, style: str) -> str:
    return svg.replace("<svg ", f'<svg style="{style}" ', 1)


def _caption(row: Row, n_graphs: int | None) -> list[str]:
    return [
        row.name or "",
        support_phrase(row, n_graphs) + ", undecided" * row.undecided,
        "" if row.images is None else counted(row.images, "image"),
        "" if row.q_value is None else f"q = {row.q_value:.2g}",
        "" if row.count_q_value is None else f"q of the count = {row.count_q_value:.2g}",
        row.id,
    ]


def _lines(lines: Sequence[str]) -> str:
    """The classes keep MathJax from taking a label's dollar signs for a formula."""
    text = "<br>".join(escaped(line) for line in lines if line)
    return f'<div class="tex2jax_ignore mathjax_ignore">{text}</div>'
