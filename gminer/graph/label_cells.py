"""Cells that hold several labels: lists, and texts with a separator."""

import ast
import re
import shlex

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gminer.errors import InputError
from gminer.graph.label_sets import LabelSets, Places
from gminer.graph.vocabulary import is_none
from gminer.tables import Table
from gminer.tables.arrays import blank, matches, positions_in, take, texts, to_arrow, to_numpy

MARKS_OF_NEO4J = {":LABEL": ";", "_labels": ":"}
NAMED_MARKS = {"tab": "\t", "\\t": "\t", "space": " "}
# The share of the parts that must be values too. The later marks are also common within names.
MARKS = {";": 0.0, "|": 0.0, ",": 0.5, "tab": 0.5, "/": 0.75, ":": 0.75, "+": 0.75, "space": 0.75}

_QUOTED = r"""(?:'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")"""
_ITEMS = rf"\s*{_QUOTED}(?:\s*,\s*{_QUOTED})*\s*,?\s*"
_LIST = rf"^\[{_ITEMS}\]$"  # as `as_text` writes one
_PRINTED = rf"^[\[({{]{_ITEMS}[\])}}]$"
_BRACKETS = r"^[\[({](.*)[\])}]$"


def split_labels(table: Table, cells: pa.Array, separator: str | None) -> tuple[Places, pa.Array]:
    """Return each label, after the row that it is from. With no separator, lists must be typed."""
    separator = separator or _stated_mark(table, cells)
    if is_none(separator):
        return slice(None), cells
    encoded = pc.dictionary_encode(cells)
    values = encoded.dictionary
    if separator is not None:
        parts = _parts(values, NAMED_MARKS.get(separator, separator))
    elif not table.delimiter and matches(values, _LIST).any():
        parts = _parts(values, None)
    elif found := likely_mark(values):
        mark, cell = found
        raise InputError(
            f"{table.origin}: the label {cell[:60]!r} looks like a list of labels. Give "
            f"--label-separator {shlex.quote(mark)} if it is, or else --label-separator none."
        )
    else:
        return slice(None), cells
    owners, labels = parts
    start = np.searchsorted(owners, np.arange(len(values) + 1))
    of_values = LabelSets(start, np.arange(len(labels)))
    rows, chosen = of_values.spread(to_numpy(encoded.indices))
    return rows, take(labels, chosen)


def _stated_mark(table: Table, cells: pa.Array) -> str | None:
    """Neo4j's columns of labels say by their names how they are separated."""
    for column, name in enumerate(table.names):
        if name in MARKS_OF_NEO4J and table.column(column).equals(cells):
            return MARKS_OF_NEO4J[name]
    return None


def likely_mark(values: pa.Array) -> tuple[str, str] | None:
    """If distinct values are plainly lists, of each other or as printed: the mark, and one."""
    is_printed = matches(values, _LIST)
    if is_printed.any():
        return ",", values[int(is_printed.argmax())].as_py()
    for name, least_share in MARKS.items():
        mark = NAMED_MARKS.get(name, name)
        marked = values.filter(pc.match_substring(values, mark))
        if len(marked):
            owners, parts = _parts(marked, mark)
            if _is_whole(owners).all():
                continue
            alone = pc.utf8_trim_whitespace(values)
            is_value = positions_in(parts, pa.concat_arrays([alone, _bare(alone, mark)])) >= 0
            if not least_share:
                is_value |= _change_places(owners, parts)
            is_list = np.bincount(owners, is_value) == np.maximum(np.bincount(owners), 2)
            if is_list.any() and is_value[~_is_whole(owners)].mean() >= least_share:
                return name, marked[int(is_list.argmax())].as_py()
    return None


def _change_places(owners: np.ndarray, parts: pa.Array) -> np.ndarray:
    """Flag the parts that stand at several places in lists of several lengths, as no field does."""
    same, places = (
        positions_in(parts, parts),
        np.arange(len(owners)) - np.searchsorted(owners, owners),
    )
    has_moved = np.bincount(same, places != places[same]) > 0
    return has_moved[same] & (np.ptp(np.bincount(owners)[owners]) > 0)


def _is_whole(owners: np.ndarray) -> np.ndarray:
    return np.bincount(owners)[owners] == 1


def _bare(values: pa.Array, mark: str) -> pa.Array:
    """The values that are lists of one label, such as Neo4j's `:Person`, as that label."""
    owners, parts = _parts(values, mark)
    return parts.filter(to_arrow(_is_whole(owners)))


def _parts(values: pa.Array, mark: str | None) -> tuple[np.ndarray, pa.Array]:
    """Return the labels in some values, after the value that each is from, in order."""
    is_printed = matches(values, _PRINTED if mark == "," else _LIST) | matches(values, r"^\[\]$")
    lists = [_items(cell) for cell in values.filter(to_arrow(is_printed)).to_pylist()]
    owners = np.repeat(np.flatnonzero(is_printed), [len(items) for items in lists])
    others, plain = values.filter(to_arrow(~is_printed)), np.flatnonzero(~is_printed)
    if mark is not None:
        if (matches(others, _BRACKETS) | blank(others)).all():
            others = pc.replace_substring_regex(others, _BRACKETS, r"\1")
        pieces = pc.split_pattern(others, mark)
        plain = np.repeat(plain, np.diff(to_numpy(pieces.offsets)))
        others = pc.utf8_trim_whitespace(pieces.flatten())
    labels = pa.concat_arrays([texts(item for items in lists for item in items), others])
    owners = np.append(owners, plain)
    order = np.argsort(owners, stable=True)
    order = order[~blank(labels)[order]]
    return owners[order], take(labels, order)


def _items(cell: str) -> list[str]:
    return [_unquoted(item) for item in re.findall(_QUOTED, cell)]


def _unquoted(item: str) -> str:
    try:
        return str(ast.literal_eval(item)) if "\\" in item else item[1:-1]
    except (SyntaxError, ValueError):
        return item[1:-1]
