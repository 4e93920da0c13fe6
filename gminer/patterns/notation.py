"""Reads the text notation: `a:government -- b:tvshow -[2004]- c:tvshow, a -- c`."""

import json
import re
from typing import NoReturn

from gminer.errors import InputError
from gminer.patterns.draft import Draft
from gminer.patterns.pattern import PLAIN, Label, is_plain

EXAMPLE = "a:red -- b:blue -[2004]- c, a -- c"

_TEXT = rf"""(?:"(?:[^"\\]|\\.)*"|'[^']*'|{PLAIN})"""
_VERTEX = re.compile(rf"\s*({_TEXT})(?:\s*:\s*({_TEXT}|\*))?\s*")
_EDGE = re.compile(rf"(<?)(?:-\[\s*(-?{PLAIN}|{_TEXT}|\*)\s*\]-|--?)(>?)")


def is_bare_word(text: str) -> bool:
    """`triangle` and `a-b-c` can be read as one vertex, but nobody means that."""
    return len(word := text.strip()) > 1 and bool(is_plain(word))


def from_text(text: str) -> Draft:
    draft = Draft()
    at, arrow, previous = 0, None, ""
    while True:
        vertex = _VERTEX.match(text, at) or _expected("a vertex", text, at)
        name = _unquoted(vertex[1]) or ""
        draft.add_vertex(name, _unquoted(vertex[2]))
        if arrow:
            ends = (name, previous) if arrow[1] else (previous, name)
            draft.add_edge(*ends, _unquoted(arrow[2]))
            if arrow[1] and arrow[3]:
                draft.add_edge(*ends[::-1], _unquoted(arrow[2]))
                draft.timed = False
            if draft.arrows not in (None, bool(arrow[1] or arrow[3])):
                raise InputError("The pattern mixes -- and ->. Use one kind, as the graph does.")
            draft.arrows = bool(arrow[1] or arrow[3])
        previous, at = name, vertex.end()
        if text[at:].strip() in ("", ",", ";"):
            return draft
        if text[at] in ",;":
            at, arrow = at + 1, None
        else:
            arrow = _EDGE.match(text, at) or _expected("an edge or a comma", text, at)
            at = arrow.end()


def _expected(what: str, text: str, at: int) -> NoReturn:
    found = repr(text[at : at + 20]) if text[at:].strip() else "the end"
    raise InputError(
        f"The pattern needs {what} at character {at + 1}, not {found}. "
        f'Write it like {EXAMPLE}, and quote odd labels: a:"GO:0006915".'
    )


def _unquoted(token: str | None) -> Label:
    if token is None or token == "*":
        return None
    if token[0] != '"':
        return token.strip("'")
    try:
        return json.loads(token, strict=False)
    except ValueError:
        raise InputError(
            f"The pattern has a bad escape in {token[:40]}. Write \\ as \\\\."
        ) from None
