"""From a Listing to a Graph: the options choose the rows, the labels and the direction."""

import shlex
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa

from gminer.config.graph import GraphOptions
from gminer.errors import InputError, suggest
from gminer.graph.annotations import Annotations, read_annotations
from gminer.graph.build import TwoLabelsError, connect, number_ids, with_vertex_labels
from gminer.graph.listing import Listing
from gminer.graph.model import Graph
from gminer.graph.vocabulary import is_none
from gminer.tables import Table
from gminer.tables.arrays import blank, positions_in, take, take_or_blank, texts, to_arrow
from gminer.tables.lines import is_file
from gminer.tables.where import parse_where, passing_rows
from gminer.text import counted, listed

FEW_MATCHES = 0.5  # of the vertices
NEARLY_UNIQUE = 0.9  # labels for each vertex or edge
MIN_TO_JUDGE = 20  # a toy graph may well have a label for each vertex


def assemble(listing: Listing, options: GraphOptions, labels: Any = None) -> Graph:
    """`labels` is the path, table or mapping that describes the vertices, if there is one."""
    return _Assembly(listing, options).graph(labels)


class _Assembly:
    def __init__(self, listing: Listing, options: GraphOptions) -> None:
        self.listing, self.options = listing, options
        self.notes = list(listing.notes)

    def graph(self, labels: Any) -> Graph:
        listing, options = self.listing, self.options
        edges, two_way = self._passing_edges()
        columns = [_ids(edges, end, "an edge needs two ids") for end in listing.ends]
        attributes = None
        if listing.vertices is not None:
            declared = _ids(listing.vertices, 0, "a vertex needs an id")
            attributes = Annotations(listing.vertices, 0, declared)
            columns.append(declared)
        ids, numbers = number_ids(columns)
        if not len(ids) and (labels is None or not options.keep_isolated):
            has_header = edges.delimiter and any(edges.names)
            cure = ", or --no-header if the first line is one" if has_header else ""
            raise InputError(f"{edges.origin}: the graph is empty. Give at least one edge{cure}.")

        described = None
        if labels is not None:
            described = read_annotations(labels, ids, listing, options, options.id_column)
            if options.keep_isolated or listing.keep_isolated:
                ids, (renumbered, _) = number_ids([ids, described.ids])
                numbers = [renumbered[column] for column in numbers]
        elif options.id_column is not None:
            raise InputError("--id-column picks a column of the labels file. Give --labels too.")

        graph = self._connect(ids, numbers, edges, two_way)
        if described is not None:
            graph = self._label_from_file(graph, described)
        else:
            graph = self._label_from_attributes(graph, attributes, numbers[-1])
        self._judge("vertex", "vertices", len(graph.vertex_labels), graph.n_vertices)
        self._judge("edge", "edges", len(graph.edge_labels), graph.n_edges)
        if listing.parts is not None:
            parts = np.zeros(len(ids), np.int32)
            parts[numbers[2]] = listing.parts
            graph = replace(graph, parts=parts, n_parts=listing.n_parts)
        names = self._names(ids, [table for table in (described, attributes) if table])
        return replace(graph, names=names, notes=tuple(self.notes))

    def _passing_edges(self) -> tuple[Table, np.ndarray | None]:
        edges, two_way, test = self.listing.edges, self.listing.two_way, self.options.where
        if test is None or not len(edges):
            return edges, two_way
        rows = np.flatnonzero(passing_rows(edges, test))
        if not len(rows):
            raise InputError(f"{edges.origin}: no edge passes --where {test!r}. Loosen the test.")
        self.notes.append(f"--where kept {len(rows):,} of {counted(len(edges), 'row')}.")
        return edges.pick(rows), None if two_way is None else two_way[rows]

    def _connect(
        self, ids: pa.Array, numbers: list[np.ndarray], edges: Table, two_way: np.ndarray | None
    ) -> Graph:
        listing, options = self.listing, self.options
        column = _column(edges, options.edge_label, "--edge-label", listing.edge_label)
        labels = None if column is None else edges.column(column)
        if not is_none(options.edge_label):
            tested = parse_where(options.where) if options.where else []
            used = {*listing.ends, column, *(edges.position(each.column) for each in tested)}
            self._offer(edges, [i for i in range(len(edges.names)) if i not in used], "edge")
        directed = listing.directed if options.directed is None else options.directed
        sources, targets = numbers[:2]
        if directed and two_way is not None:
            back = np.flatnonzero(two_way & (sources != targets))
            sources, targets = np.append(sources, targets[back]), np.append(targets, sources[back])
            labels = None if labels is None else pa.concat_arrays([labels, take(labels, back)])
            self.notes.append(f"Read {counted(len(back), 'undirected edge')} as arcs both ways.")
        return connect(ids, sources, targets, labels, directed)

    def _label_from_attributes(
        self, graph: Graph, attributes: Annotations | None, vertices: np.ndarray
    ) -> Graph:
        wanted = self.options.vertex_label
        if attributes is None or len(attributes.table.names) < 2:
            if wanted is None or is_none(wanted):
                return graph
            raise InputError(
                f"{self.listing.edges.origin} has no vertex column {wanted!r}. "
                "Give the table that has it with --labels."
            )
        column = _column(attributes.table, wanted, "--vertex-label", self.listing.vertex_label)
        table = attributes.table
        if not is_none(wanted):
            others = [i for i in attributes.others if i != column]
            unused = [i for i in others if i > 9 or not table.column(i).equals(attributes.ids)]
            self._offer(table, unused, "vertex")
        return graph if column is None else _labelled(graph, table, column, vertices)

    def _label_from_file(self, graph: Graph, described: Annotations) -> Graph:
        table, wanted = described.table, self.options.vertex_label
        self.notes += [f"{table.origin}: {note[0].lower()}{note[1:]}" for note in table.notes]
        others = described.others
        if self.options.names is not None and (named := table.position(self.options.names)):
            others = [i for i in others if i != named]
        if wanted is None and len(others) > 1:
            choices = listed([table.title(i) for i in others], most=12, word="or")
            raise InputError(
                f"{table.origin}: several columns could be the label. "
                f"Give --vertex-label with {choices}, or with none."
            )
        column = _column(table, wanted, "--vertex-label", others[0] if others else None)
        if column is None and wanted is None and len(table.names) == 1 and table.delimiter:
            self.notes.append(f"{table.origin} lists ids and no labels.")
        vertices = positions_in(described.ids, graph.ids)
        if n_ignored := len(described.ids.filter(to_arrow(vertices < 0)).unique()):
            self.notes.append(
                f"Ignored {counted(n_ignored, 'id')} found only in {table.origin}; "
                "--keep-isolated would make vertices of them."
            )
        if column is None:
            return graph
        self._offer(table, [i for i in others if i != column], "vertex")
        rows = np.flatnonzero(vertices >= 0)
        n_matched, total = int(np.count_nonzero(np.bincount(vertices[rows]))), graph.n_vertices
        if n_matched < FEW_MATCHES * total:
            self.notes.append(
                f"Warning: {table.origin} matches only {n_matched:,} of the graph's {total:,} "
                'ids, and the rest have the label "". Check their spelling, and --id-column.'
            )
        elif n_matched < total:
            missing = counted(total - n_matched, "vertex", "vertices")
            self.notes.append(f'{table.origin} lacks {missing}, labelled "" instead.')
        return _labelled(graph, table.pick(rows), column, vertices[rows])

    def _names(self, ids: pa.Array, tables: list[Annotations]) -> pa.Array | None:
        listing, wanted = self.listing, self.options.names
        if is_none(wanted) or (wanted is None and listing.names is None):
            return None
        if wanted is None:
            return take_or_blank(listing.names, positions_in(ids, tables[-1].ids))
        for found in tables:
            if (column := found.table.position(wanted)) is not None:
                break
        else:
            if not is_file(wanted):
                columns = [name for found in tables for name in found.table.names]
                raise InputError(
                    f"--names {wanted} is neither a file nor a column of the labels."
                    + (suggest(wanted, columns) or " Check its spelling.")
                )
            found = read_annotations(wanted, ids, listing, self.options, None)
            column = _names_column(found)
        return take_or_blank(found.table.column(column), positions_in(ids, found.ids))

    def _offer(self, table: Table, unused: list[int], kind: str) -> None:
        if unused:
            titles = [table.title(i) for i in unused]
            self.notes.append(
                f"Unused {kind} column{'s' * (len(titles) > 1)}: {listed(titles, most=12)}. "
                f"For labels, give --{kind}-label "
                f"{shlex.quote(titles[0]) if len(titles) == 1 else 'COLUMN'}."
            )

    def _judge(self, one: str, many: str, n_labels: int, total: int) -> None:
        if total >= MIN_TO_JUDGE and n_labels >= NEARLY_UNIQUE * total:
            cure = "--names shows such text beside ids" if one == "vertex" else "--where filters"
            self.notes.append(
                f"Warning: nearly every {one} label is unique ({n_labels:,} for {total:,} {many}), "
                f"so few patterns can be frequent. Give another --{one}-label, or none; {cure}."
            )


def _ids(table: Table, position: int, need: str) -> pa.Array:
    ids = table.column(position) if len(table) else texts([])
    if (missing := blank(ids)).any():
        raise table.error(
            int(missing.argmax()),
            f"{need}, but one is missing. Add it, or delete the {table.unit}.",
        )
    return ids


def _column(table: Table, wanted: str | None, flag: str, default: int | None) -> int | None:
    if wanted is None:
        return default
    return None if is_none(wanted) else table.find(wanted, flag)


def _labelled(graph: Graph, table: Table, column: int, vertices: np.ndarray) -> Graph:
    try:
        return with_vertex_labels(graph, vertices, table.column(column))
    except TwoLabelsError as error:
        first, second = error.rows
        raise table.error(
            first, f"{error} (on {table.unit} {table.lines[second]}). Keep one of them."
        ) from None


def _names_column(found: Annotations) -> int:
    others = found.others
    for word in ("name", "label", "title", "symbol"):
        named = [i for i in others if word in found.table.names[i].lower()]
        if len(others) > 1 and len(named) == 1:
            return named[0]
    if len(others) != 1:
        raise InputError(
            f"{found.table.origin}: it is unclear which column holds the names. "
            "Give two columns, ids and names, or call one of them name."
        )
    return others[0]
