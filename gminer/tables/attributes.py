"""The `{'weight': 4}` that NetworkX writes at the end of a line, read as columns.

The text is taken apart by regular expressions and never run.
"""

import ast
import re
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gminer.tables.arrays import matches, take, text, texts, to_arrow, to_numpy
from gminer.tables.model import OnDemand, Table

_STRING = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_TOKEN = re.compile(rf"""{_STRING}|[][(){{}},:]|[^][(){{}},:'"]+""")
_NUMPY_VALUE = re.compile(r"np\.\w+\((.*)\)")
_ENDING = r"""^[^{]*[^"{]\{(['"\d].*:.*)?\}\s*$"""
_PAIR = r"^[(\[]([^()\[\]]*,[^()\[\]]*)[)\]],?\s*$"
_SINGLY_QUOTED = r"""(^|[\s,;])'([^'"=+@-][^'"]*)'\B"""
_TUPLES = r"^(\([^()\"]*,[^()\"]*\)) (\([^()\"]*\))"


def cut_attributes(lines: pa.Array, sample: list[str]) -> tuple[pa.Array, pa.Array | None]:
    """Return the lines without their dictionaries, and the text after each `{`, if any has one."""
    lines = _without_python_syntax(lines, sample)
    if not matches(texts(sample), _ENDING).any():
        return lines, None
    halves = pc.split_pattern(lines, "{", max_splits=1)
    offsets = to_numpy(halves.offsets)
    tails = take(halves.values, offsets[1:] - 1)
    ends_so = (np.diff(offsets) == 2) & to_numpy(
        pc.ends_with(pc.ascii_rtrim_whitespace(tails), "}")
    )
    has_one = to_arrow(ends_so)
    heads = pc.ascii_rtrim(take(halves.values, offsets[:-1]), " \t,;|")
    return pc.if_else(has_one, heads, lines), pc.if_else(has_one, tails, text("}"))


def _without_python_syntax(lines: pa.Array, sample: list[str]) -> pa.Array:
    """Rewrite what Python printed: `(1, 2)`, `'New York' 'Oslo'` and `(0, 1) (0, 2)`."""
    last = texts(sample[len(sample) // 2 :])  # below any title
    for pattern, plain in ((_TUPLES, r'"\1" "\2"'), (_PAIR, r"\1"), (_SINGLY_QUOTED, r'\1"\2"')):
        if sample and matches(last, pattern).all():
            lines, last = (
                pc.replace_substring_regex(some, pattern, plain) for some in (lines, last)
            )
    return lines


def with_attributes(table: Table, tails: pa.Array) -> Table:
    """Add a column for each key. `tails` has an entry for each line of the file."""
    tails = take(tails, table.lines - 1)
    # Lines that differ only in their numbers have the same keys, so few need to be parsed.
    shapes = pc.unique(pc.replace_substring_regex(pc.unique(tails), r"(: |\()[-+.\de]+", r"\10"))
    keys = list(dict.fromkeys(key for shape in shapes.to_pylist() for key in _items(shape)))
    n_plain = len(table.names)

    def column(position: int, rows: Any) -> pa.Array:
        if position < n_plain:
            return (table if isinstance(rows, slice) else table.pick(rows)).column(position)
        chosen = tails if isinstance(rows, slice) else take(tails, rows)
        key, encoded = keys[position - n_plain], pc.dictionary_encode(chosen)
        values = texts(_items(tail).get(key, "") for tail in encoded.dictionary.to_pylist())
        return values.take(encoded.indices)

    return replace(table, names=(*table.names, *keys), column=OnDemand(column))


def _items(tail: str) -> dict[str, str]:
    items, key, piece, depth = {}, None, "", 0
    for token in _TOKEN.findall(tail):
        if depth == 0 and token == ":" and key is None:
            key, piece = _value(piece), ""
        elif depth == 0 and token in (",", "}"):
            if key is not None:
                items[key] = _value(piece)
            key, piece = None, ""
        else:
            depth += (token in ("(", "[", "{")) - (token in (")", "]", "}"))
            piece += token
    return items


def _value(written: str) -> str:
    written = written.strip()
    if wrapped := _NUMPY_VALUE.fullmatch(written):
        written = wrapped[1]
    if not re.fullmatch(_STRING, written):
        return "" if written == "None" else written
    try:
        return str(ast.literal_eval(written)) if "\\" in written else written[1:-1]
    except (SyntaxError, ValueError):
        return written[1:-1]
