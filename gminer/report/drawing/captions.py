"""Labels as they are drawn: wrapped, measured, and never two alike."""

import html
import textwrap
import unicodedata
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from gminer.text import printable

LINE_CHARACTERS = 16
LINE_HEIGHT = 14


class Caption(NamedTuple):
    label: str
    lines: list[str]
    width: float

    def markup(self, x: float) -> str:
        """The lines around the point (x, 0), with the whole label as a tooltip."""
        top = 4.2 - LINE_HEIGHT * (len(self.lines) - 1) / 2
        return f"<title>{escaped(self.label)}</title>" + "".join(
            f'<text x="{x:g}" y="{top + LINE_HEIGHT * at:g}">{escaped(line)}</text>'
            for at, line in enumerate(self.lines)
        )


def captions(labels: Iterable[str], most_lines: int) -> dict[str, Caption]:
    """Labels that would look the same once they are wrapped and cut get a number."""
    wrapped = {label: _wrapped(label, most_lines) for label in sorted(labels)}
    uses = Counter(map(tuple, wrapped.values()))
    numbered: Counter[tuple[str, ...]] = Counter()
    found = {}
    for label, lines in wrapped.items():
        if uses[key := tuple(lines)] > 1:
            numbered[key] += 1
            lines = [*lines[:-1], f"{lines[-1]} ({numbered[key]})"]
        found[label] = Caption(label, lines, max(map(text_width, lines)))
    return found


def shown(label: str) -> str:
    """A label that shows something even if it is empty or blank."""
    return printable(label) if label.strip() else f'"{printable(label)}"'


def escaped(text: str) -> str:
    return html.escape(printable(text))


def text_width(text: str) -> float:
    """About the width in pixels of 12-pixel Helvetica or Arial, and rather more than less."""
    return sum(map(_width, text))


def _wrapped(label: str, most_lines: int) -> list[str]:
    text = " ".join(shown(label).split())
    if len(text) <= LINE_CHARACTERS:
        return [text]
    lines = textwrap.wrap(text[: (most_lines + 1) * LINE_CHARACTERS], LINE_CHARACTERS)
    if len(lines) <= most_lines:
        return lines
    # Long labels tend to differ at their ends.
    return [*lines[: most_lines - 1], "…" + text[1 - LINE_CHARACTERS :].lstrip()]


def _width(character: str) -> float:
    if character in "ijlI.,:;'|! ":
        return 3.4
    if character in 'frt-()[]/\\"':
        return 4.3
    if character in "mwMW@%…" or unicodedata.east_asian_width(character) in "WF":
        return 11.4 if character.isascii() else 13
    return 8.7 if character.isupper() or character == "&" else 6.8
