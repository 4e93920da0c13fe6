"""Graphs written as .lg, as an edge list with its labels file, or as Parquet."""

import hashlib
import json
import os
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gminer.errors import InputError
from gminer.files import refuse_to_overwrite
from gminer.graph.annotations import labels_path
from gminer.graph.formats.detect import SUFFIXES
from gminer.graph.formats.edgelist import PARQUET_KEY
from gminer.graph.formats.lgkey import Key, key_path
from gminer.graph.label_cells import likely_mark
from gminer.graph.model import Graph
from gminer.tables.arrays import (
    contents,
    joined,
    matches,
    numerals,
    take,
    texts,
    to_numpy,
    whole_numbers,
)
from gminer.tables.fields import BLANKS, quoted
from gminer.tables.formulas import guarded
from gminer.tables.packing import plain_name, writing

_DELIMITERS = {".csv": ",", ".tsv": "\t", ".tab": "\t"}


class Written(NamedTuple):
    paths: list[Path]
    flags: list[str]  # the options that read the same graph back


def check_output(path: Path) -> str:
    """Return the format that the name of `path` asks for."""
    name = SUFFIXES.get(plain_name(path).suffix.lower())
    if name not in ("lg", "edgelist", "parquet"):
        raise InputError(f"{path}: end the name in .lg, .edgelist, .csv, .tsv or .parquet.")
    return name


def write_graph(graph: Graph, path: str | os.PathLike[str], fill_labels: bool = False) -> Written:
    """Write the graph, and the labels file or key that goes beside it, but never over its input.

    With `fill_labels`, a .lg file has the label 0 where the graph has none: many miners need one.
    """
    path = Path(path)
    name = check_output(path)
    if graph.timed:
        raise InputError("These formats have no events, so the times would be lost. Omit --time.")
    if name == "lg" and graph.has_several_labels:
        raise InputError(
            f"{path}: .lg has one label for each vertex, and some of these have several. "
            "Write .edgelist, .csv, .tsv or .parquet instead."
        )
    if name == "lg":
        beside, (main, side, flags) = key_path(path), _as_lg(graph, fill_labels)
    else:
        beside, (main, side, flags) = labels_path(path), _as_tables(graph, path, name)
    files = {path: main}
    if side is not None and (name == "lg" or not _holds_labels(beside, graph)):
        files[beside] = side
    for target in files:
        refuse_to_overwrite(target, graph.inputs)
    if side is None and name != "lg" and beside.exists():
        raise InputError(
            f"{beside} would be taken for this graph's labels. Move it, or give another --out."
        )
    if beside in files and name != "lg" and beside.exists() and not path.exists():
        raise InputError(
            f"{beside} would be overwritten by this graph's labels. Move it, or give another --out."
        )
    with ExitStack() as stack:  # both are written before either takes its place
        for target, data in files.items():
            stack.enter_context(writing(target)).write(data)
    if side is None and name == "lg":
        beside.unlink(missing_ok=True)  # the key of the file that was just replaced
    if likely_mark(texts(graph.vertex_labels)):
        flags += ["--label-separator", "none"]
    return Written(list(files), flags)


def _as_tables(graph: Graph, path: Path, name: str) -> tuple[bytes, bytes | None, list[str]]:
    edges = {"source": (graph.ids, graph.sources), "target": (graph.ids, graph.targets)}
    if graph.edge_labels:
        edges["label"] = texts(graph.edge_labels), graph.edge_codes
    degrees = np.bincount(np.append(graph.sources, graph.targets), minlength=graph.n_vertices)
    has_isolated = not degrees.all()
    by_graph = []
    if graph.parts is not None and graph.n_parts > 1:
        if (
            has_isolated
            or graph.classes
            or not np.bincount(graph.parts, minlength=graph.n_parts).all()
        ):
            raise InputError(
                f"{path}: a table of edges can't keep the classes of many graphs, or their "
                "vertices that have no edge. Write .lg instead."
            )
        edges["graph"] = texts(graph.part_ids), graph.parts[graph.sources]
        by_graph = ["--graph-column", str(len(edges))]
    delimiter = _DELIMITERS.get(plain_name(path).suffix.lower(), BLANKS)
    side = _as_labels(graph, delimiter) if graph.vertex_labels or has_isolated else None
    if name == "parquet":
        stated = {"directed": graph.directed, "keep_isolated": has_isolated}
        return _as_parquet(edges, stated), side, by_graph
    needs = {
        "--directed": graph.directed,
        "--edge-label 3": graph.edge_labels,
        "--keep-isolated": has_isolated,
    }
    flags = [word for flag, needed in needs.items() if needed for word in flag.split()]
    return _as_text(edges, delimiter), side, flags + by_graph


def _as_labels(graph: Graph, delimiter: str) -> bytes:
    places, codes = graph.sets.spread(graph.vertex_codes)
    vertices = {"id": (graph.ids, np.arange(graph.n_vertices)[places])}
    vertices["label"] = texts(graph.vertex_labels or [""]), codes
    return _as_text(vertices, delimiter)


def _holds_labels(path: Path, graph: Graph) -> bool:
    """NAME.edgelist and NAME.csv share NAME.labels, whichever of them it was written for."""
    old = path.read_bytes() if path.is_file() else b""
    delimiter = {b"id,": ",", b"id\t": "\t"}.get(old[:3], BLANKS)
    return bool(old) and old == _as_labels(graph, delimiter)


Columns = dict[str, tuple[pa.Array, np.ndarray]]  # distinct texts, and the one that each row has


def _as_text(columns: Columns, delimiter: str) -> bytes:
    pieces: list[pa.Array | str] = []
    for values, rows in columns.values():
        if delimiter != BLANKS:
            values = guarded(values)
        elif matches(values, r"\n").any():
            raise InputError("An id or a label holds a line break. Write .csv or .lg instead.")
        pieces += [take(quoted(values, delimiter), rows), delimiter]
    header = delimiter.join(columns) + "\n"
    if delimiter == BLANKS:
        # Other programs expect no header. Above text it is a comment, so that none is guessed.
        is_plain = whole_numbers(next(iter(columns.values()))[0]) is not None
        header = "" if is_plain else f"# {header}"
    return header.encode() + contents(joined(*pieces[:-1], "\n"))


def _as_parquet(columns: Columns, stated: dict[str, bool]) -> bytes:
    import pyarrow.parquet as pq

    arrays = [take(values, rows) for values, rows in columns.values()]
    metadata = {PARQUET_KEY: json.dumps(stated)}
    sink = pa.BufferOutputStream()
    pq.write_table(pa.Table.from_arrays(arrays, list(columns), metadata=metadata), sink)
    return bytes(sink.getvalue())


def _as_lg(graph: Graph, fill_labels: bool) -> tuple[bytes, bytes | None, list[str]]:
    """Return the file, with numbers throughout as other miners want them, and its key."""
    parts = graph.part_of
    order = np.argsort(parts, kind="stable")
    if graph.parts is not None:  # keep 0:2 before 0:10
        order = np.lexsort((to_numpy(pc.binary_length(graph.ids)), parts))
    local = np.empty(graph.n_vertices, int)
    local[order] = np.arange(len(order)) - np.searchsorted(parts[order], parts[order])
    numbers = numerals(local)
    vertex_fields, vertex_key = _label_fields(graph.vertex_labels, fill_labels)
    edge_fields, edge_key = _label_fields(graph.edge_labels, fill_labels)
    lines = [
        joined("t # ", numerals(np.arange(graph.n_parts)), "\n"),
        take(joined("v ", numbers, take(vertex_fields, graph.vertex_codes), "\n"), order),
        joined(
            *("e ", take(numbers, graph.sources), " ", take(numbers, graph.targets)),
            *(take(edge_fields, graph.edge_codes), "\n"),
        ),
    ]
    if graph.n_parts > 1:
        owners = np.concatenate([np.arange(graph.n_parts), parts[order], parts[graph.sources]])
        lines = [take(pa.concat_arrays(lines), np.argsort(owners, kind="stable"))]
    data = b"".join(map(contents, lines))

    as_read = numbers if graph.n_parts == 1 else joined(numerals(parts), ":", numbers)
    ids = None if as_read.equals(graph.ids) else take(graph.ids, order).to_pylist()
    key = Key(hashlib.sha256(data).hexdigest(), graph.directed, ids, vertex_key, edge_key)
    if graph.part_ids != tuple(map(str, range(len(graph.part_ids)))):
        key.graph_ids = list(graph.part_ids)
    key.classes = list(graph.classes) or None
    return data, None if key == Key(key.sha256) else msgspec.json.encode(key) + b"\n", []


def _label_fields(labels: tuple[str, ...], fill: bool) -> tuple[pa.Array, list[str] | None]:
    """Return what ends a line for each label, and the labels if those numbers stand for them."""
    if not labels:
        return (texts([" 0"]), [""]) if fill else (texts([""]), None)
    numbers = whole_numbers(texts(labels))
    if numbers is not None and numbers.max() < 2**31:
        return joined(" ", texts(labels)), None
    return joined(" ", numerals(np.arange(len(labels)))), list(labels)
