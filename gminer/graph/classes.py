"""The class of each vertex or graph, from a file, a column or an object in Python."""

import os
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gminer.config.graph import GraphOptions
from gminer.errors import InputError
from gminer.files import PathLike
from gminer.graph.annotations import read_annotations
from gminer.graph.build import number_ids
from gminer.graph.listing import Listing, Scope
from gminer.graph.load import load_graph
from gminer.graph.model import Graph
from gminer.graph.parts import member_ids
from gminer.tables import Layout, Table, read_table
from gminer.tables.arrays import as_text, blank, matches, positions_in, take, take_or_blank, texts
from gminer.tables.lines import is_file, open_source
from gminer.tables.model import table_of
from gminer.tables.spelling import respelled
from gminer.tables.typed import is_table
from gminer.text import counted, listed

MOST_CLASSES = 1000
MOST_COLUMNS = 20  # that are looked at for a heading
CLASS_WORDS = ("class", "classes", "label", "labels")
LISTED, THE_REST = "listed", "other"


class NoSuchColumn(InputError):
    pass


class Classes(NamedTuple):
    codes: np.ndarray  # (members,) places among the names, and -1 for no class
    names: list[str]
    notes: list[str]

    def tally(self, members: np.ndarray | slice) -> list[int]:
        """How many of these members each class has."""
        return np.bincount(self.codes[members] + 1, minlength=len(self.names) + 1)[1:].tolist()

    def are_labels_of(self, graph: Graph) -> bool:
        """Whether the classes are the vertex labels over again, under any names."""
        known = self.codes >= 0
        labels = graph.vertex_codes[known].astype(np.int64)
        pairs = np.unique(labels * len(self.names) + self.codes[known])
        return len(pairs) == len(self.names) == len(np.unique(labels))


class ClassReader:
    """`source`, `options` and `labels` are what the graph was loaded from."""

    def __init__(
        self, graph: Graph, per_vertex: bool, source: Any, options: GraphOptions, labels: Any
    ) -> None:
        self.graph, self.per_vertex, self.ids = graph, per_vertex, member_ids(graph, per_vertex)
        self.source, self.options, self.labels = source, options, labels
        self.member = ("vertex", "vertices") if per_vertex else ("graph", "graphs")
        self.notes: list[str] = []

    def read(self, given: Any) -> Classes:
        cells = self._cells(given)
        is_blank = blank(cells)
        distinct, (known,) = number_ids([take(cells, np.flatnonzero(~is_blank))])
        names, codes = distinct.to_pylist(), np.full(len(cells), -1)
        codes[~is_blank] = known
        without = counted(int(is_blank.sum()), *self.member)
        if len(names) == 1 and is_blank.any():  # a list of the flagged
            codes[is_blank] = 1
            names.append(THE_REST if names != [THE_REST] else f"not {THE_REST}")
            self.notes.append(f"One class is given, so {names[1]!r} is that of the {without} left.")
        elif is_blank.any():
            self.notes.append(f"The shares and tests leave out {without} without a class.")
        if len({name.strip(" .").casefold() for name in names}) < len(names):
            self.notes.append(f"Warning: some classes differ only in spelling: {listed(names)}.")
        if not 2 <= len(names) <= MOST_CLASSES:
            raise InputError(
                f"--classes gives {counted(len(names), 'class', 'classes')}. "
                f"Give from 2 to {MOST_CLASSES:,}, such as flagged and clean."
            )
        return Classes(codes, names, self.notes)

    def _cells(self, given: Any) -> pa.Array:
        """Return a text for each member."""
        if is_column(given):
            return self._of_column(given)
        if isinstance(given, str | os.PathLike):
            return self._of_file(given)
        if isinstance(given, set | frozenset):
            return self._of_table(dict.fromkeys(given, LISTED))
        # A Series that has only pandas' own row numbers is a list, though graphs may count from 1.
        is_numbered = type(getattr(given, "index", None)).__name__ == "RangeIndex"
        is_list = is_numbered and not self.per_vertex and given.shape == (len(self.ids),)
        if isinstance(given, Mapping) or (is_table(given) and not is_list):
            return self._of_table(given)
        if np.ndim(given) != 1 or len(given) != len(self.ids):
            raise InputError(
                f"classes needs one item for each of the {counted(len(self.ids), *self.member)}, "
                "or a mapping from their ids."
            )
        if self.per_vertex and self.ids.to_pylist() != [*map(str, range(len(self.ids)))]:
            raise InputError("These vertices have no order of their own. Map their ids to classes.")
        return texts(map(as_text, given.to_numpy(object, na_value=None) if is_numbered else given))

    def _of_file(self, path: PathLike) -> pa.Array:
        is_input = os.path.realpath(path) in map(os.path.realpath, self.graph.inputs)
        if is_input and not self.per_vertex and re.search("graph.label", Path(path).name):
            return texts(self.graph.classes)  # a collection's own file, which has no ids
        source = open_source(path, self.options.encoding)
        bare = read_table(source, Layout(header=False))
        if len(bare.names) == 1 and 2 * len(bare.column(0).unique()) < len(bare):
            raise InputError(f"{path} has classes but no ids. Put a column of ids first.")
        scope = self._listing().scope
        known = pa.concat_arrays([self.ids, *([scope.bare] if scope else [])])
        return self._of_table(source, heading=_heading(bare, known))

    def _listing(self) -> Listing:
        """What lets a table give ids as they were written: 7 for user:7, or for 12:7."""
        vertices = table_of("", {"id": self.ids}, np.zeros(len(self.ids), int))
        listing, options = Listing(vertices, vertices=vertices), self.options
        is_scoped = self.per_vertex and (options.bipartite or options.graph_column)
        if not is_scoped or not matches(self.ids, ":").all():
            return listing
        pieces = pc.split_pattern(self.ids, ":", max_splits=1)
        owners, bare = (pc.list_element(pieces, at) for at in (0, 1))
        sides = () if options.graph_column else tuple(owners.unique().to_pylist())
        return replace(listing, scope=Scope(bare, owners, sides, options.graph_column or ""))

    def _of_table(
        self, given: Any, column: str | None = None, heading: str | None = None
    ) -> pa.Array:
        """With a `column`, it is the table of labels."""
        options = msgspec.structs.replace(self.options, vertex_label=column or heading)
        key = options.id_column if column else None
        found = read_annotations(given, self.ids, self._listing(), options, key)
        table = found.table
        if column:
            cells = table.column(table.find(column, "--classes"))
        else:
            cells = _class_column(table, found.others)
        first = positions_in(found.ids, found.ids)
        codes = positions_in(cells, cells)
        table.refuse(found.key, codes[first] != codes, "has two classes. Keep one.")
        strays = int((positions_in(found.ids.unique(), self.ids) < 0).sum())
        if strays and not column:  # the graph's own notes tell of the labels'
            self.notes.append(f"Ignored {counted(strays, 'id')} found only in {table.origin}.")
        return take_or_blank(cells, positions_in(self.ids, found.ids))

    def _of_column(self, column: str) -> pa.Array:
        graph = self.graph
        if graph.classes and not self.per_vertex and column.lower() in CLASS_WORDS:
            return texts(graph.classes)
        labels = self.options.labels if self.labels is None else self.labels
        if self.per_vertex and labels is not None and self.options.labels != "-":
            return self._of_table(labels, column)
        if self.per_vertex:
            read = self._labelled_by(column, "vertex")
            return take(texts(read.vertex_labels or [""]), read.vertex_codes)
        if self.options.graph_column:
            with suppress(NoSuchColumn):
                return self._of_each_graph(column, "edge")
        return self._of_each_graph(column, "vertex")

    def _labelled_by(self, column: str, kind: str) -> Graph:
        """Read the graph again, as any column that could give labels can give classes."""
        problem = f"--classes {column} is neither a file nor a column"
        if self.graph.classes and not self.per_vertex:
            problem += " (for the graphs' own, give --classes class)"
        if isinstance(self.source, Graph) or "-" in (self.graph.source, self.options.labels):
            raise InputError(f"{problem} that can still be read. Give a file of ids and classes.")
        chosen = {"vertex_label": "none", "edge_label": "none", f"{kind}_label": column}
        options = msgspec.structs.replace(self.options, bin=None, label_separator=None, **chosen)
        try:
            read = load_graph(self.source, options, self.labels)
        except InputError as error:
            cause = str(error).replace(f" for --{kind}-label", "")
            raise NoSuchColumn(f"{problem}: {cause}") from None
        if read.has_several_labels:
            raise InputError(f"--classes {column} gives some vertex several classes. Keep one.")
        return read

    def _of_each_graph(self, column: str, kind: str) -> pa.Array:
        read = self._labelled_by(column, kind)
        owners = read.part_of
        codes, names = read.vertex_codes, read.vertex_labels
        if kind == "edge":
            owners, codes, names = owners[read.sources], read.edge_codes, read.edge_labels
        cells = texts(names or [""])
        is_given = ~blank(cells)[codes]
        owners, codes, of_graphs = owners[is_given], codes[is_given], np.full(read.n_parts, -1)
        of_graphs[owners] = codes
        for owner in owners[of_graphs[owners] != codes][:1]:
            raise InputError(
                f"--classes {column} differs within the graph {self.ids[owner].as_py()!r}. "
                "Give a column with one value for each graph, or --per vertex."
            )
        return take_or_blank(cells, of_graphs)


def is_column(classes: Any) -> bool:
    return isinstance(classes, str) and classes != "-" and not is_file(classes)


def _heading(bare: Table, ids: pa.Array) -> str | None:
    """Classes repeat, so a cell that doesn't is their heading, if it stands in a row of no id."""
    columns = [bare.column(at) for at in range(min(len(bare.names), MOST_COLUMNS))]
    if any((positions_in(respelled(cells, ids)[:1], ids) >= 0).any() for cells in columns):
        return None
    for cells in columns:
        times = np.bincount(positions_in(cells, cells))
        if len(times) > 1 and times[0] == 1 and not (times[1:] == 1).any():
            return str(cells[0].as_py())
    return None


def _class_column(table: Table, others: list[int]) -> pa.Array:
    if not others:
        return texts([LISTED] * len(table))
    named = [i for i in others if table.names[i].lower() in CLASS_WORDS]
    if len(others) > 1 and len(named) != 1:
        raise InputError(
            f"{table.origin}: {listed([table.title(i) for i in others], word='or')} could be the "
            "class. Call one class, or give the file as --labels and the column as --classes."
        )
    return table.column((named or others)[0])
