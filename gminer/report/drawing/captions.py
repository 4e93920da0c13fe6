"""Labels as they are drawn: wrapped, measured, and never two alike."""

import html
import re
import textwrap
import unicodedata
from collections import Counter
from collections.abc import Iterable
from itertools import pairwise
from os.path import commonprefix
from typing import NamedTuple

from gminer.text import printable

LINE_CHARACTERS = 16
LINE_HEIGHT = 14
LEAD_IN = 6  # the most characters that are shown before the one that tells a label apart


class _Wrapper(textwrap.TextWrapper):
    """Labels such as Cell_Function and paths have their words' ends in other marks too."""

    wordsep_re = re.compile(r"( |(?<=[^\W_][-_/:])(?=[^\W_]))")


class Caption(NamedTuple):
    label: str
    lines: list[str]
    width: float
    is_cut: bool

    def markup(self, x: float) -> str:
        """The lines around the point (x, 0), with the whole label as a tooltip."""
        top = 4.2 - LINE_HEIGHT * (len(self.lines) - 1) / 2
        return f"<title>{escaped(self.label)}</title>" + "".join(
            f'<text x="{x:g}" y="{top + LINE_HEIGHT * at:g}">{escaped(line)}</text>'
            for at, line in enumerate(self.lines)
        )


def captions(labels: Iterable[str], most_lines: int) -> dict[str, Caption]:
    """A label that is cut keeps its start, and the part where it leaves the label most like it.

    Any that still look the same get a number.
    """
    texts = {label: " ".join(shown(label).split()) for label in sorted(labels)}
    shared = dict.fromkeys(texts.values(), 0)
    for pair in pairwise(sorted(shared)):
        for text in pair:
            shared[text] = max(shared[text], len(commonprefix(pair)))  # noqa: RUF071
    wrapped = {label: _wrapped(text, shared[text], most_lines) for label, text in texts.items()}
    uses = Counter(tuple(lines) for lines, _ in wrapped.values())
    numbered: Counter[tuple[str, ...]] = Counter()
    found = {}
    for label, (lines, is_cut) in wrapped.items():
        if uses[key := tuple(lines)] > 1:
            numbered[key] += 1
            lines = [*lines[:-1], f"{lines[-1]} ({numbered[key]})"]
        found[label] = Caption(label, lines, max(map(text_width, lines)), is_cut)
    return found


def shown(label: str) -> str:
    """A label that shows something even if it is empty or blank."""
    return printable(label) if label.strip() else f'"{printable(label)}"'


def escaped(text: str) -> str:
    return html.escape(printable(text))


def text_width(text: str) -> float:
    """About the width in pixels of 12-pixel Helvetica or Arial, and rather more than less."""
    return sum(map(_width, text))


def _wrapped(text: str, shared: int, most_lines: int) -> tuple[list[str], bool]:
    """Return the lines, and whether they leave anything out. Another label starts as `shared`."""
    if len(text) <= LINE_CHARACTERS:
        return [text], False
    lines = _Wrapper(LINE_CHARACTERS).wrap(text[: (most_lines + 1) * LINE_CHARACTERS + 1])
    if len(lines) <= most_lines:
        return lines, False
    head, room = lines[: most_lines - 1], LINE_CHARACTERS - 1
    start = max(shared - LEAD_IN, 0)
    if word := re.search(r"(?<=[\W_])[^\W_]*$", text[start:shared]):
        start += word.start()
    if shared < sum(map(len, head)) or start + room >= len(text):
        return [*head, "…" + text[-room:].lstrip()], True
    return [*head, "…" * bool(start) + text[start : start + room - 1].strip() + "…"], True


def _width(character: str) -> float:
    if character in "ijlI.,:;'|! ":
        return 3.4
    if character in 'frt-()[]/\\"':
        return 4.3
    if character in "mwMW@%…" or unicodedata.east_asian_width(character) in "WF":
        return 11.4 if character.isascii() else 13
    return 8.7 if character.isupper() or character == "&" else 6.8
