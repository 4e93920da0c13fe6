"""The class of each vertex or graph, from a file, a column or an object in Python."""

import os
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, NamedTuple

import msgspec
import numpy as np
import pyarrow as pa

from gminer.config.graph import GraphOptions
from gminer.errors import InputError
from gminer.graph.annotations import read_annotations
from gminer.graph.build import number_ids
from gminer.graph.listing import Listing
from gminer.graph.load import load_graph
from gminer.graph.model import Graph
from gminer.graph.parts import member_ids
from gminer.tables import Layout, Table, read_table
from gminer.tables.arrays import as_text, blank, positions_in, take, take_or_blank, texts
from gminer.tables.lines import is_file
from gminer.tables.model import table_of
from gminer.tables.typed import is_table
from gminer.text import counted, listed

MOST_CLASSES = 1000
CLASS_WORDS = ("class", "classes", "label", "labels")
THE_REST = "other"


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
        if not 2 <= len(names) <= MOST_CLASSES:
            raise InputError(
                f"--classes gives {counted(len(names), 'class', 'classes')}. "
                f"Give from 2 to {MOST_CLASSES:,}, such as flagged and clean."
            )
        return Classes(codes, names, self.notes)

    def _cells(self, given: Any) -> pa.Array:
        """Return a text for each member."""
        if isinstance(given, str) and not is_file(given) and given != "-":
            return self._of_column(given)
        if isinstance(given, str | os.PathLike):
            if self.graph.classes and not self.per_vertex and self._is_own_file(given):
                return texts(self.graph.classes)
            return self._of_table(given)
        if isinstance(given, Mapping) or is_table(given):
            return self._of_table(given)
        if isinstance(given, set | frozenset):
            return self._of_table(dict.fromkeys(given, "listed"))
        if np.ndim(given) != 1 or len(given) != len(self.ids):
            raise InputError(
                f"classes needs one item for each of the {counted(len(self.ids), *self.member)}, "
                "or a mapping from their ids."
            )
        if self.per_vertex and self.ids.to_pylist() != [*map(str, range(len(self.ids)))]:
            raise InputError("These vertices have no order of their own. Map their ids to classes.")
        return texts(map(as_text, given))

    def _is_own_file(self, path: Any) -> bool:
        """A collection's file of classes has no ids."""
        return os.path.realpath(path) in map(os.path.realpath, self.graph.inputs)

    def _of_table(self, given: Any) -> pa.Array:
        options = GraphOptions(encoding=self.options.encoding)
        if isinstance(given, str | os.PathLike) and given != "-":
            bare = read_table(given, Layout(header=False), encoding=options.encoding)
            if len(bare.names) == 1 and len(bare) - len(bare.column(0).unique()) > len(bare) / 2:
                raise InputError(f"{given} has classes but no ids. Put a column of ids first.")
        nothing = Listing(table_of("", {}, np.zeros(0, int)))
        found = read_annotations(given, self.ids, nothing, options, None)
        table = found.table
        cells = _class_column(table, found.others)
        first = positions_in(found.ids, found.ids)
        codes = positions_in(cells, cells)
        table.refuse(found.key, codes[first] != codes, "has two classes. Keep one.")
        if strays := int((positions_in(found.ids.unique(), self.ids) < 0).sum()):
            self.notes.append(f"Ignored {counted(strays, 'id')} found only in {table.origin}.")
        return take_or_blank(cells, positions_in(self.ids, found.ids))

    def _of_column(self, column: str) -> pa.Array:
        graph = self.graph
        if graph.classes and not self.per_vertex and column.lower() in CLASS_WORDS:
            return texts(graph.classes)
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
        rule = self.options.bins.get(column)
        chosen = {"vertex_label": "none", "edge_label": "none", f"{kind}_label": column}
        options = msgspec.structs.replace(self.options, bin=rule and f"{column}:{rule}", **chosen)
        try:
            return load_graph(self.source, options, self.labels)
        except InputError as error:
            cause = str(error).replace(f" for --{kind}-label", "")
            raise NoSuchColumn(f"{problem}: {cause}") from None

    def _of_each_graph(self, column: str, kind: str) -> pa.Array:
        read = self._labelled_by(column, kind)
        owners = np.zeros(read.n_vertices, int) if read.parts is None else read.parts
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


def _class_column(table: Table, others: list[int]) -> pa.Array:
    if not others:
        return texts(["listed"] * len(table))
    named = [i for i in others if table.names[i].lower() in CLASS_WORDS]
    if len(others) > 1 and len(named) != 1:
        raise InputError(
            f"{table.origin}: {listed([table.title(i) for i in others], word='or')} could be the "
            "class. Call one class, or give the file as --labels and the column as --classes."
        )
    return table.column((named or others)[0])
