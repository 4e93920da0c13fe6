"""The text notation: `a:government -- b:tvshow -[2004]- c:tvshow, a -- c`."""

import json
import re
from typing import NoReturn

from gminer.errors import InputError
from gminer.patterns.draft import Draft
from gminer.patterns.pattern import Label, Pattern

EXAMPLE = "a:red -- b:blue -[2004]- c, a -- c"

_PLAIN = r"[\w.+]+(?:-[\w.+]+)*"
_TEXT = rf"""(?:"(?:[^"\\]|\\.)*"|'[^']*'|{_PLAIN})"""
_VERTEX = re.compile(rf"\s*({_TEXT})(?:\s*:\s*({_TEXT}|\*))?\s*")
_EDGE = re.compile(rf"(<?)(?:-\[\s*(-?{_PLAIN}|{_TEXT}|\*)\s*\]-|--?)(>?)")
_IS_PLAIN = re.compile(_PLAIN).fullmatch


def to_text(pattern: Pattern) -> str:
    """Write a pattern as chains of edges. A vertex shows its label where it first appears."""
    names = [_quoted(name) for name in pattern.names]
    unseen = {
        at: f":{_quoted(label)}" for at, label in enumerate(pattern.labels) if label is not None
    }
    left = list(pattern.edges)
    if not left:
        return names[0] + unseen.get(0, "")
    chains = []
    while left:
        here = left[0][0]
        chain = [names[here] + unseen.pop(here, "")]
        while onward := [
            e for e in left if e[0] == here or (e[1] == here and not pattern.directed)
        ]:
            left.remove(onward[0])
            a, b, label = onward[0]
            here = b if a == here else a
            shaft = "-" if label is None else f"-[{_quoted(label)}]-"
            chain.append(shaft + (">" if pattern.directed else "-" if label is None else ""))
            chain.append(names[here] + unseen.pop(here, ""))
        chains.append(" ".join(chain))
    return ", ".join(chains)


def in_reading_order(pattern: Pattern) -> Pattern:
    """Renumber the vertices depth first from an end, so that the notation reads a, b, c, …"""
    degrees = pattern.degrees()
    neighbours: list[list[tuple[bool, int, int]]] = [[] for _ in degrees]
    entered = [False] * len(degrees)
    for a, b, _ in pattern.edges:
        neighbours[a].append((False, -degrees[b], b))
        neighbours[b].append((pattern.directed, -degrees[a], a))
        entered[b] = pattern.directed
    stack = [min(range(len(degrees)), key=lambda vertex: (entered[vertex], degrees[vertex]))]
    place: dict[int, int] = {}
    while stack:
        if (vertex := stack.pop()) not in place:
            place[vertex] = len(place)
            stack += [far for _, _, far in sorted(neighbours[vertex], reverse=True)]
    return pattern.moved([place[vertex] for vertex in range(len(degrees))])


def is_bare_word(text: str) -> bool:
    """`triangle` and `a-b-c` can be read as one vertex, but nobody means that."""
    return len(word := text.strip()) > 1 and bool(_IS_PLAIN(word))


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


def _quoted(text: str) -> str:
    if _IS_PLAIN(text):
        return text
    return json.dumps(text, ensure_ascii=not text.isprintable())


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
