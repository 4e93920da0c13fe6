"""Patterns as users give them: a file of one or many, the text notation, or a Python object."""

import json
import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from gminer.config.files import anchored
from gminer.config.search import SupportOptions
from gminer.errors import InputError, located
from gminer.files import expanded, read_text
from gminer.graph.formats.lg import read_lg_parts
from gminer.patterns import notation, spellings
from gminer.patterns.draft import Draft
from gminer.patterns.pattern import Pattern

MAX_BYTES = 256 << 20
_BLANK = re.compile(r"\s*")
_LOOKS_LIKE_A_FILE = re.compile(r"(?!.*(--|->|<-|-\[|:[^\\/])).*(\.[A-Za-z]\w*|[/\\].*)", re.S)
_LG_LINE = re.compile(r"^[tv][ \t]+[#\w]", re.M)


def read_patterns(source: Any) -> list[Draft]:
    """Return the patterns in a path, a text, a Pattern, a result row, or parsed JSON."""
    if isinstance(source, Draft):
        return [source]
    source = getattr(source, "pattern", source)
    if isinstance(source, Pattern):
        return [Draft.of(source)]
    if not isinstance(source, str | os.PathLike):
        return spellings.from_json(spellings.as_json(source))
    text = os.fspath(source)
    if text == "-":
        if len(text := sys.stdin.read(MAX_BYTES + 1)) > MAX_BYTES:
            raise InputError(f"The patterns are over the limit of {MAX_BYTES >> 20} MiB.")
        return _from_text(text.removeprefix("\ufeff"), "standard input")
    is_json = text.lstrip().startswith(("{", "["))
    named = not isinstance(source, str) or (not is_json and _LOOKS_LIKE_A_FILE.fullmatch(text))
    if named or os.path.isfile(text):  # noqa: PTH113 (Path raises for a long notation)
        return _from_file(Path(expanded(text)))
    return _from_text(text, "") if is_json else [_from_notation(text)]


def _from_notation(text: str) -> Draft:
    if notation.is_bare_word(text):
        raise InputError(
            f"{text.strip()[:40]!r} is neither a file nor a pattern. "
            f"Write a pattern like {notation.EXAMPLE}, or a single vertex like a:red."
        )
    return notation.from_text(text)


def _from_file(path: Path) -> list[Draft]:
    if path.suffix.lower() == ".parquet":
        raise InputError(
            f"{path}: patterns are not read from Parquet. "
            f"Type: gminer export {path.parent} --out patterns.jsonl"
        )
    text = read_text(path, MAX_BYTES)
    drafts = _from_lg(path) if _LG_LINE.search(text) else _from_text(text, str(path))
    for draft in drafts:
        draft.options = anchored(draft.options, SupportOptions, path.parent)
        draft.file = path
    return drafts


def _from_text(text: str, name: str) -> list[Draft]:
    drafts = []
    is_json = text.lstrip().startswith(("{", "[", "//", "/*"))
    for line, value in _json_values(text, name) if is_json else _lines(text):
        with located(place := f"{name}:{line}" if name else ""):
            found = spellings.from_json(value) if is_json else [_from_notation(value)]
        for draft in found:
            draft.source = place
        drafts += found
    if not drafts:
        raise InputError(f"{name}: there is no pattern. Write one, such as {spellings.EXAMPLE}")
    return drafts


def _lines(text: str) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(text.splitlines(), 1):
        if line.strip() and not line.lstrip().startswith("#"):
            yield number, line


def _json_values(text: str, name: str) -> Iterator[tuple[int, Any]]:
    """Yield each of the values that follow one another, with its first line."""
    # Numbers stay as they were typed: they are names and labels, so 1.50 is not 1.5.
    decoder = json.JSONDecoder(parse_int=str, parse_float=str, object_pairs_hook=_without_repeats)
    counted, line, end = 0, 1, 0
    while (at := _BLANK.match(text, end).end()) < len(text):  # type: ignore[union-attr]
        line, counted = line + text.count("\n", counted, at), at
        try:
            with located(f"{name}:{line}" if name else ""):
                value, end = decoder.raw_decode(text, at)
        except json.JSONDecodeError as error:
            raise InputError(
                f"{name or 'pattern'}:{error.lineno}: not valid JSON at column {error.colno}: "
                f"{error.msg}. Write it like {spellings.EXAMPLE}"
            ) from None
        except RecursionError:
            raise InputError(
                f"{name}:{line}: the JSON is nested too deeply for a pattern."
            ) from None
        yield line, value


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in pairs:
        if found.setdefault(key, value) is not value and found[key] != value:
            raise InputError(f"The key {key!r} stands twice. Keep one.")
    return found


def _from_lg(path: Path) -> list[Draft]:
    drafts = []
    for part in read_lg_parts(path):
        draft = Draft()
        draft.filler = "0"  # other miners need a label, and write this where there is none
        draft.source, draft.arrows = f"{path}:{part.line}", part.directed or None
        with located(draft.source):
            for name, label in part.vertices:
                draft.add_vertex(name, label or None)
            for source, target, label in part.edges:
                draft.add_edge(source, target, label or None)
        drafts.append(draft)
    return drafts
