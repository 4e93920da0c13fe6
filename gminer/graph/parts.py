"""Many graphs as one Graph, and as a list of them."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from gminer.errors import InputError
from gminer.graph.label_sets import number_sets
from gminer.graph.model import Graph
from gminer.tables.arrays import numerals, places_by_code, take, texts


def member_ids(graph: Graph, per_vertex: bool) -> pa.Array:
    """The user's ids of the vertices, or of the graphs."""
    if per_vertex:
        return graph.ids
    return texts(graph.part_ids) if graph.part_ids else numerals(np.arange(graph.n_parts))


def split_graph(graph: Graph) -> list[Graph]:
    """Return each of many graphs as a Graph of its own, in the order of `graph.classes`."""
    if graph.parts is None:
        return [graph]
    _refuse_times([graph])
    vertices = places_by_code(graph.parts, graph.n_parts)
    edges = places_by_code(graph.parts[graph.sources], graph.n_parts)
    place = np.empty(graph.n_vertices, np.int32)
    for own in vertices:
        place[own] = np.arange(len(own))
    graphs = []
    for at, (own, links) in enumerate(zip(vertices, edges, strict=True)):
        bearers, labels = _vertex_labels(graph, own)
        codes, names = _used(*labels)
        codes, label_sets = number_sets(bearers, codes)
        part = Graph(
            take(graph.ids, own),
            codes,
            names,
            place[graph.sources[links]],
            place[graph.targets[links]],
            *_used(graph.edge_codes[links], graph.edge_labels),
            graph.directed,
            names=None if graph.names is None else take(graph.names, own),
            label_sets=label_sets,
            part_ids=graph.part_ids[at : at + 1],
            classes=graph.classes[at : at + 1],
        )
        graphs.append(part)
    return graphs


def join_graphs(graphs: Sequence[Graph]) -> Graph:
    """Return the graphs as the parts of one, whose vertices are numbered throughout."""
    if any(graph.n_parts > 1 for graph in graphs):
        raise InputError("An item of the list holds many graphs. Part them with split_graph.")
    _refuse_times(graphs)
    directions = {graph.directed for graph in graphs if graph.n_edges}
    if len(directions) > 1:
        raise InputError("Only some of the graphs are directed. Read them all alike.")
    sizes = [graph.n_vertices for graph in graphs]
    firsts = np.cumsum([0, *sizes], dtype=np.int32)
    shift = np.repeat(firsts[:-1], [graph.n_edges for graph in graphs])
    labelled = [_vertex_labels(graph, np.arange(graph.n_vertices)) for graph in graphs]
    bearers = [own + first for (own, _), first in zip(labelled, firsts, strict=False)]
    codes, names = _merged([labels for _, labels in labelled])
    codes, label_sets = number_sets(np.concatenate(bearers), codes)
    return Graph(
        numerals(np.arange(firsts[-1])),
        codes,
        names,
        np.concatenate([graph.sources for graph in graphs]) + shift,
        np.concatenate([graph.targets for graph in graphs]) + shift,
        *_merged([(graph.edge_codes, graph.edge_labels) for graph in graphs]),
        any(directions) if directions else graphs[0].directed,
        label_sets=label_sets,
        parts=np.repeat(np.arange(len(graphs), dtype=np.int32), sizes),
        n_parts=len(graphs),
    )


Labels = tuple[np.ndarray, tuple[str, ...]]  # codes, and the texts that they stand for


def _refuse_times(graphs: Sequence[Graph]) -> None:
    if any(graph.timed for graph in graphs):
        raise InputError("A list holds graphs without time. Read them without the option time.")


def _vertex_labels(graph: Graph, vertices: np.ndarray) -> tuple[np.ndarray, Labels]:
    """Each label of each of the vertices, after the place of its vertex among them."""
    places, codes = graph.sets.spread(graph.vertex_codes[vertices])
    return np.arange(len(vertices))[places], (codes, graph.vertex_labels)


def _used(codes: np.ndarray, labels: tuple[str, ...]) -> Labels:
    used, codes = np.unique(codes, return_inverse=True)
    names = tuple(labels[code] for code in used) if labels else ()
    return codes.astype(np.int32), () if names == ("",) else names


def _merged(pieces: list[Labels]) -> Labels:
    """A graph without labels has the label "" beside those that have some."""
    names = sorted({"", *(label for _, labels in pieces for label in labels)})
    place = {name: at for at, name in enumerate(names)}
    codes = [np.array([place[one] for one in labels or [""]])[codes] for codes, labels in pieces]
    return _used(np.concatenate(codes), tuple(names))
