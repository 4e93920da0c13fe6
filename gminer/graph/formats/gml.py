"""GML. igraph's reader turns 7 into 7.0, and aborts the interpreter on a Latin-1 byte."""

import html
import re
from collections.abc import Iterator
from typing import Any

from gminer.config.graph import GraphOptions
from gminer.errors import InputError
from gminer.graph.formats.records import Records, named_by
from gminer.graph.listing import Listing
from gminer.tables.lines import Source

_GAP = r"(?:\s++|#[^\n]*+)*+"
_ITEM = re.compile(rf'{_GAP}(?:(\])|([^\s\[\]"#]++){_GAP}("[^"]*+"|\[|[^\s\[\]"]++)|\Z)')
_ENTITY = re.compile(r"&(#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|\w+);")
MAX_DEPTH = 200


def read_gml(source: Source, options: GraphOptions) -> Listing:
    records, directed, n_graphs = Records(source.origin), False, 0
    for path, values, line in _blocks(source):
        if path == ["graph"]:
            directed, n_graphs = values.get("directed", "0").lower() in ("1", "true"), n_graphs + 1
            if n_graphs > 1:
                raise source.error(line, "a second graph starts here. Save one graph in a file.")
        elif path == ["graph", "node"]:
            records.vertices.append((_pop(source, line, values, "id"), values, line))
        elif path == ["graph", "edge"]:
            start, end = (_pop(source, line, values, key) for key in ("source", "target"))
            records.edges.append((start, end, values, line))
    if not n_graphs:
        raise InputError(f"{source.origin}: a GML file has a `graph [ ... ]`. Check --format.")
    # NetworkX keeps the user's ids in `label`, and igraph in `name`.
    return named_by(records.listing(directed), ("label", "name"), options, as_ids=True)


def _blocks(source: Source) -> Iterator[tuple[list[str], dict[str, str], int]]:
    """Yield each bracketed block as it closes: the keys that lead to it, its values, its line."""
    text = source.utf8.decode()
    path: list[str] = []
    opened: list[tuple[dict[str, Any], int]] = [({}, 1)]
    position, line, counted_to = 0, 1, 0
    while True:
        item = _ITEM.match(text, position)
        if item is None or (item[1] and not path):
            start = len(text) - len(text[position:].lstrip())
            raise source.error(
                text.count("\n", 0, start) + 1, "a key and its value are expected here. Mend it."
            )
        position, (closes, key, value) = item.end(), item.groups()
        if closes:
            yield (path, *opened.pop())
            path.pop()
        elif value == "[":
            line, counted_to = line + text.count("\n", counted_to, item.start(2)), item.start(2)
            if len(path) >= MAX_DEPTH:
                raise source.error(line, f"lists are nested over the limit of {MAX_DEPTH} deep.")
            path.append(key.lower())
            opened.append(({}, line))
        elif key:
            values, given = opened[-1][0], _text(value)
            if path[-1:] == ["node"] and key != "id" and values.get(key, given) != given:
                values[key] = _appended(values[key], given)
            else:
                values[key] = given
        elif path:
            raise source.error(opened[-1][1], "this [ is never closed. Get the whole file.")
        else:
            return


def _appended(earlier: str | list[str], value: str) -> list[str]:
    """A repeated key makes a list. NetworkX starts one of a single value with a mark."""
    if isinstance(earlier, str):
        earlier = [] if earlier == "_networkx_list_start" else [earlier]
    earlier.append(value)
    return earlier


def _text(value: str) -> str:
    if not value.startswith('"'):
        return "" if value.lower() == "nan" else value
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), value[1:-1])


def _pop(source: Source, line: int, values: dict[str, str], key: str) -> str:
    if key not in values:
        raise source.error(line, f"this block has no {key!r}. Add it.")
    return values.pop(key)
