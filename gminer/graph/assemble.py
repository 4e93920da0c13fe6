"""From a Listing to a Graph: the options choose the rows, the labels and the direction."""

from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gminer.config.graph import GraphOptions
from gminer.errors import InputError, suggest
from gminer.graph import advice
from gminer.graph.annotations import Annotations, read_annotations
from gminer.graph.build import connect, number_ids, with_vertex_labels
from gminer.graph.events import offer_time, with_events
from gminer.graph.label_advice import on_several_labels
from gminer.graph.label_cells import split_labels
from gminer.graph.listing import Listing, required_ids
from gminer.graph.model import Graph
from gminer.graph.scopes import with_graph_column, with_sides
from gminer.graph.vocabulary import chosen, is_none, value_columns
from gminer.tables import Table
from gminer.tables.arrays import blank, positions_in, take, take_or_blank, texts, to_arrow, to_numpy
from gminer.tables.bins import binned
from gminer.tables.lines import is_file
from gminer.tables.where import passing_rows
from gminer.text import counted, listed

FEW_MATCHES = 0.5  # of the vertices


def assemble(listing: Listing, options: GraphOptions, labels: Any = None) -> Graph:
    """`labels` is the path, table or mapping that describes the vertices, if there is one."""
    if options.time is not None:  # an answer is not the same event as what it answers
        listing = replace(listing, unless_mutual=False)
    return _Assembly(_scoped(_filtered(listing, options), options), options).graph(labels)


def _filtered(listing: Listing, options: GraphOptions) -> Listing:
    edges, two_way = listing.edges, listing.two_way
    if options.where is None or not len(edges):
        return listing
    rows = np.flatnonzero(passing_rows(edges, options))
    if not len(rows):
        raise InputError(
            f"{edges.origin}: no edge passes --where {options.where!r}. Loosen the test."
        )
    kept = replace(
        listing,
        edges=edges.pick(rows),
        rows=rows,
        two_way=None if two_way is None else two_way[rows],
        directed=listing.directed and not (listing.unless_mutual and _is_mutual(listing)),
        unless_mutual=False,  # a test must not decide the direction
    )
    return kept.noting(f"--where kept {len(rows):,} of {counted(len(edges), 'row')}.")


def _is_mutual(listing: Listing) -> bool:
    ids, ends = number_ids([listing.edges.column(end) for end in listing.ends])
    graph = connect(ids, ends[0], ends[1], None, directed=False)
    return graph.opposed == graph.n_edges


def _scoped(listing: Listing, options: GraphOptions) -> Listing:
    edges, is_table = listing.edges, listing.vertices is None
    for flag, is_given in (
        ("--bipartite", options.bipartite and not listing.sides),
        ("--graph-column", options.graph_column),
    ):
        if is_given and not is_table:
            raise InputError(f"{edges.origin}: {flag} is for a table of edges. Leave it out.")
    if not len(edges):
        return listing
    if is_table and (listing.sides or options.bipartite):
        source, target = listing.sides or map(edges.title, listing.ends)
        listing = with_sides(listing, (source, target))
    if options.graph_column is not None:
        listing = with_graph_column(listing, edges.find(options.graph_column, "--graph-column"))
    return listing


class _Assembly:
    def __init__(self, listing: Listing, options: GraphOptions) -> None:
        self.listing, self.options = listing, options
        self.notes = list(listing.notes)
        self.bins = options.bins  # those that have not been used yet

    def graph(self, labels: Any) -> Graph:
        listing, options, edges = self.listing, self.options, self.listing.edges
        columns = listing.end_ids()
        attributes = None
        if listing.vertices is not None:
            declared = required_ids(listing.vertices, 0, "a vertex needs an id", is_vertex=True)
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
                if listing.parts is not None and (positions_in(described.ids, ids) < 0).any():
                    raise InputError("--keep-isolated can't add to many graphs. Leave it out.")
                ids, (renumbered, _) = number_ids([ids, described.ids])
                numbers = [renumbered[column] for column in numbers]
        elif options.id_column is not None:
            raise InputError("--id-column picks a column of the labels file. Give --labels too.")

        graph = self._connect(ids, numbers[0], numbers[1])
        if described is not None:
            graph = self._label_from_file(graph, described)
        else:
            graph = self._label_from_attributes(graph, attributes, numbers[-1])
        for column in self.bins:
            raise InputError(
                f"--bin makes labels, but {column!r} is no column, or another one gives the labels."
                + (suggest(column, set(edges.names) - {column}) or " Mend it, or leave it out.")
            )
        if options.label_separator and not is_none(options.label_separator):
            self._check_separator(graph)
        self.notes += advice.on_labels(graph) + on_several_labels(graph)
        if listing.is_open:
            self.notes += advice.on_fillers(graph) + advice.on_direction(graph, options)
            if listing.vertices is None:
                self.notes += advice.on_sides(graph, numbers[0], numbers[1])
        if listing.parts is not None:
            parts = np.zeros(len(ids), np.int32)
            parts[numbers[2]] = listing.parts
            graph = replace(graph, parts=parts, n_parts=len(listing.part_ids))
        return replace(
            graph,
            part_ids=listing.part_ids,
            classes=listing.classes,
            names=self._names(ids, [table for table in (described, attributes) if table]),
            notes=tuple(self.notes),
        )

    def _check_separator(self, graph: Graph) -> None:
        if not graph.vertex_labels:
            raise InputError(
                "--label-separator splits the labels of vertices, and the graph has none. "
                "Name them with --labels or --vertex-label."
            )
        if not graph.has_several_labels:
            mark = self.options.label_separator
            self.notes.append(f"Warning: --label-separator {mark!r} gave no vertex two labels.")

    def _connect(self, ids: pa.Array, sources: np.ndarray, targets: np.ndarray) -> Graph:
        listing, options, edges = self.listing, self.options, self.listing.edges
        column, labels = self._labels(edges, "edge", listing.edge_label)
        named = [*value_columns(options), *chosen(options.graph_column)]
        used = {*listing.ends, column, *map(edges.position, named)}
        unused = [i for i in range(len(edges.names)) if i not in used]
        if not is_none(options.edge_label):
            self.notes += advice.offer(edges, unused, "edge")
        directed = listing.directed if options.directed is None else options.directed
        if listing.unless_mutual and options.directed is None:
            undirected = connect(ids, sources, targets, labels, directed=False)
            if undirected.opposed == undirected.n_edges or (
                labels is not None and _is_mutual(listing)
            ):
                return undirected
        if directed and options.directed is None and listing.vertices is None:
            self.notes.append("The edges are directed by the input. --undirected ignores that.")
        if directed and listing.two_way is not None:
            back = np.flatnonzero(listing.two_way & (sources != targets))
            if len(back) and options.time is not None:
                raise edges.error(
                    back[0], "this event has no direction, and others have. Add --undirected."
                )
            sources, targets = np.append(sources, targets[back]), np.append(targets, sources[back])
            labels = None if labels is None else pa.concat_arrays([labels, take(labels, back)])
            self.notes.append(f"Read {counted(len(back), 'undirected edge')} as arcs both ways.")
        graph = connect(ids, sources, targets, labels, directed)
        if options.time is not None:
            return with_events(graph, listing, (sources, targets), labels, options)
        self.notes += offer_time(edges, unused, graph)
        return graph

    def _labels(self, table: Table, owner: str, default: int | None) -> tuple[int | None, pa.Array]:
        """Return the column that labels the vertices or edges, and its cells or their ranges."""
        wanted, options = getattr(self.options, f"{owner}_label"), self.options
        names = [name for name in self.bins if owner == "vertex" or name != options.vertex_label]
        bins = {table.position(name): name for name in names if table.position(name) is not None}
        if wanted is None:
            column = next(iter(bins), default)
        else:
            column = None if is_none(wanted) else table.find(wanted, f"--{owner}-label")
        if column is None:
            return None, None
        if column in bins:
            return column, binned(table, column, self.bins.pop(bins[column]), options)
        return column, table.column(column)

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
        table = attributes.table
        column, labels = self._labels(table, "vertex", self.listing.vertex_label)
        if not is_none(wanted):
            others = [i for i in attributes.others if i != column]
            unused = [i for i in others if i > 9 or not table.column(i).equals(attributes.ids)]
            self.notes += advice.offer(table, unused, "vertex")
        if column is None:
            return graph
        _refuse_two_labels(table, labels, vertices, attributes.ids)
        return self._labelled(graph, table, labels, vertices)

    def _labelled(self, graph: Graph, table: Table, cells: pa.Array, vertices: np.ndarray) -> Graph:
        rows, labels = split_labels(table, cells, self.options.label_separator)
        return with_vertex_labels(graph, vertices[rows], labels)

    def _label_from_file(self, graph: Graph, described: Annotations) -> Graph:
        table, wanted = described.table, self.options.vertex_label
        self.notes += [f"{table.origin}: {note[0].lower()}{note[1:]}" for note in table.notes]
        others = described.others
        if self.options.names is not None and (named := table.position(self.options.names)):
            others = [i for i in others if i != named]
        is_binned = any(table.position(name) in others for name in self.bins)
        if wanted is None and len(others) > 1 and not is_binned:
            titles = list(map(table.title, advice.label_choices(table, others)))
            raise InputError(
                f"{table.origin}: several columns could be the label. "
                f"Give --vertex-label with {listed(titles, most=12, word='or')}, or with none."
            )
        vertices = positions_in(described.ids, graph.ids)
        rows = np.flatnonzero(vertices >= 0)
        column, labels = self._labels(table.pick(rows), "vertex", others[0] if others else None)
        if column is None and wanted is None and len(table.names) == 1 and table.delimiter:
            self.notes.append(f"{table.origin} lists ids and no labels.")
        if n_ignored := len(described.ids.filter(to_arrow(vertices < 0)).unique()):
            self.notes.append(
                f"Ignored {counted(n_ignored, 'id')} found only in {table.origin}; "
                "--keep-isolated would make vertices of them."
            )
        if column is None:
            return graph
        self.notes += advice.offer(table, [i for i in others if i != column], "vertex")
        n_matched, total = int(np.count_nonzero(np.bincount(vertices[rows]))), graph.n_vertices
        if self.listing.sides and n_matched < total:
            labelled = self._labelled(graph, table.pick(rows), labels, vertices[rows])
            return self._with_sides_for_the_rest(labelled)
        if n_matched < FEW_MATCHES * total:
            self.notes.append(
                f"Warning: {table.origin} matches only {n_matched:,} of the graph's {total:,} "
                'ids, and the rest have the label "". Check their spelling, and --id-column.'
            )
        elif n_matched < total:
            missing = counted(total - n_matched, "vertex", "vertices")
            self.notes.append(f'{table.origin} lacks {missing}, labelled "" instead.')
        return self._labelled(graph, table.pick(rows), labels, vertices[rows])

    def _with_sides_for_the_rest(self, graph: Graph) -> Graph:
        sides = self.listing.vertices
        assert sides is not None
        places, codes = graph.sets.spread(graph.vertex_codes)
        vertices = np.arange(graph.n_vertices)[places]
        own = take(texts(graph.vertex_labels or [""]), codes)
        side = take_or_blank(sides.column(1), positions_in(graph.ids, sides.column(0))[places])
        bare = blank(own)
        self.notes.append(
            f"{counted(int(bare.sum()), 'vertex', 'vertices')} with no label took their side's."
        )
        return with_vertex_labels(graph, vertices, pc.if_else(to_arrow(bare), side, own))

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


def _refuse_two_labels(table: Table, cells: pa.Array, vertices: np.ndarray, ids: pa.Array) -> None:
    """A graph's own file declares a vertex once. Another row with its id is some other vertex."""
    last = np.zeros(vertices.max(initial=0) + 1, np.int64)
    last[vertices] = np.arange(len(vertices))
    differs = to_numpy(pc.not_equal(take(cells, last[vertices]), cells))
    if differs.any():
        first = int(differs.argmax())
        second = int(last[vertices[first]])
        raise table.error(
            first,
            f"vertex {ids[first].as_py()!r} has two labels, {cells[first].as_py()!r} and "
            f"{cells[second].as_py()!r} (on {table.unit} {table.lines[second]}). "
            "Keep one of them, or give both in a file with --labels.",
        )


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
