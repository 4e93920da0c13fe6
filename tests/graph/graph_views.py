"""A graph as plain Python values, to compare with what a test expects."""

from itertools import pairwise

import pyarrow as pa
import pytest

from gminer.errors import InputError
from gminer.graph.build import connect, number_ids, with_vertex_labels
from gminer.graph.load import read_graph
from gminer.tables.arrays import texts


def labels_of(graph):
    labels = graph.vertex_labels or ("",)
    return {
        i: labels[code] for i, code in zip(graph.ids.to_pylist(), graph.vertex_codes, strict=True)
    }


def edges_of(graph):
    ids, labels = graph.ids.to_pylist(), graph.edge_labels or ("",)
    rows = zip(graph.sources, graph.targets, graph.edge_codes, strict=True)
    return edge_set([(ids[s], ids[t], labels[code]) for s, t, code in rows], graph.directed)


def edge_set(edges, directed=False):
    """Each edge is two ids, and perhaps a label."""
    return {(*(edge[:2] if directed else sorted(edge[:2])), "".join(edge[2:])) for edge in edges}


def save(folder, name, content):
    path = folder / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def read(folder, content, name="graph.txt", **options):
    return read_graph(save(folder, name, content), **options)


def refusal(folder, content, name="graph.txt", **options):
    with pytest.raises(InputError) as caught:
        read(folder, content, name, **options)
    assert "\n" not in str(caught.value)
    return str(caught.value).replace(f"{folder}/", "")


def followed(error):
    """Return the first command that an error suggests, as keywords."""
    words = [*error.cures[0], "--"]
    options = {
        flag[2:].replace("-", "_"): value.startswith("--") or value
        for flag, value in pairwise(words)
        if flag.startswith("--")
    }
    return {"header": False} if "no_header" in options else options


def build_graph(
    sources, targets, *, edge_labels=None, vertices=(), vertex_labels=None, directed=False
):
    """The graph of these edges, and of `vertices`, which `vertex_labels` runs beside."""

    def arrow(values):
        return values if values is None or isinstance(values, pa.Array) else texts(values)

    ids, ends = number_ids([arrow(sources), arrow(targets), arrow(vertices)])
    graph = connect(ids, ends[0], ends[1], arrow(edge_labels), directed)
    if vertex_labels is None:
        return graph
    return with_vertex_labels(graph, ends[2], arrow(vertex_labels))
