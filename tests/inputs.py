"""Hands the brute force's graphs and patterns to gminer, as a user would."""

from itertools import combinations

import igraph

import gminer


def as_graph(graph):
    """Vertex v gets the id str(v)."""
    labels, edges, directed = graph
    edges = sorted(edges, key=repr)
    made = igraph.Graph(len(labels), [edge[:2] for edge in edges], directed=directed)
    options = {}
    if any(labels):
        made.vs["kind"], options["vertex_label"] = labels, "kind"
    if any(edge[2] for edge in edges):
        made.es["kind"], options["edge_label"] = [edge[2] for edge in edges], "kind"
    return gminer.read_graph(made, **options)


def as_json(pattern):
    labels, edges, _ = pattern
    names = [f"v{v}" for v in range(len(labels))]
    return {
        "vertices": dict(zip(names, labels, strict=True)),
        "edges": [[names[a], names[b], label] for a, b, label in sorted(edges, key=repr)],
    }


def plain(pairs):
    """An unlabelled, undirected graph."""
    pairs = list(pairs)
    n = 1 + max(map(max, pairs))
    return as_graph(([None] * n, {(min(pair), max(pair), None) for pair in pairs}, False))


def clique(n):
    return plain(combinations(range(n), 2))


def cycle(n):
    return plain((v, (v + 1) % n) for v in range(n))
