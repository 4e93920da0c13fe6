"""Hands graphs with sets of labels to gminer, and reads them back."""

import brute
import inputs


def as_graph(graph):
    return inputs.as_graph(([sorted(its) for its in graph[0]], *graph[1:]))


def labels_of(graph):
    return {
        name: {graph.vertex_labels[label] for label in graph.sets.members(code)}
        for name, code in zip(graph.ids.to_pylist(), graph.vertex_codes, strict=True)
    }


def as_naive(graph):
    names = graph.edge_labels or (None,)
    edges = zip(graph.sources.tolist(), graph.targets.tolist(), graph.edge_codes, strict=True)
    labels = tuple(map(frozenset, labels_of(graph).values()))
    return labels, frozenset((a, b, names[code]) for a, b, code in edges), graph.directed


def by_form(rows, directed):
    found = {brute.form_of_row(row.to_dict(), directed): row for row in rows}
    assert len(found) == len(rows)
    return found
