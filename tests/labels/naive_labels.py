"""Brute force where a vertex has a set of labels. It shares no code with gminer."""

import random
from functools import cache
from itertools import permutations, product

import brute
from measures import naive_measures

KINDS = {  # vertices, edges, edge labels, whether directed, and the size of the patterns
    "plain": (9, 18, 1, False, 4),
    "directed": (8, 18, 1, True, 3),
    "parallel": (7, 15, 2, False, 3),
    "everything": (7, 18, 2, True, 3),
}


@cache
def graph_of(kind, seed=0):
    """Labels x and y mostly go together, z is rarer, and "" is that of a vertex with none."""
    n, m, n_edge_labels, directed, _ = KINDS[kind]
    rng = random.Random(f"{kind}{seed}")
    sets = ["xy", "xy", "xyz", "x", "y", "xz", "xy", "xyz", [""]][-n:]
    rng.shuffle(sets)
    edges = brute.random_graph(rng.random(), n, m, 1, n_edge_labels, directed)[1]
    return tuple(map(frozenset, sets)), frozenset(edges), directed


@cache
def subgraphs_by_form(graph, size):
    """Each connected subgraph stands once under every pattern that it fits."""
    labels, edges, directed = graph
    found = {}
    for its in brute.subgraphs_by_form(([None] * len(labels), edges, directed), size).values():
        for vertices, used in its:
            order = sorted(vertices)
            local = {(order.index(a), order.index(b), label) for a, b, label in used}
            for chosen in product(*(labels[v] for v in order)):
                found.setdefault(brute.form(chosen, local, directed), set()).add((vertices, used))
    return found


def pattern_of(form, directed):
    return form[0], frozenset((a, b, label or None) for a, b, label in form[1]), directed


@cache
def _maps(n, edges, directed, k, links):
    return brute.embeddings(([None] * n, edges, directed), ([None] * k, links, directed))


def embeddings(graph, pattern, induced=False):
    (labels, edges, directed), (wanted, links, _) = graph, pattern
    return [
        (image, used)
        for image, used in _maps(len(labels), edges, directed, len(wanted), frozenset(links))
        if all(x is None or x in labels[v] for x, v in zip(wanted, image, strict=True))
        and (not induced or naive_measures.is_induced(graph, (set(image), used)))
    ]


def images(graph, pattern, induced=False):
    return {(frozenset(m), frozenset(used)) for m, used in embeddings(graph, pattern, induced)}


def orbit(pattern, role):
    labels, links, directed = pattern

    def moved(order):
        edges = {(order[a], order[b], x) for a, b, x in links}
        return {e if directed or e[0] < e[1] else (e[1], e[0], e[2]) for e in edges}

    same = moved(range(len(labels)))
    return {
        order[role]
        for order in permutations(range(len(labels)))
        if [labels[v] for v in order] == list(labels) and moved(order) == same
    }


def support(graph, pattern, measure="nu", overlap="vertex", induced=False):
    if measure in naive_measures.OF_MAPS:
        return naive_measures.OF_MAPS[measure]([m for m, _ in embeddings(graph, pattern, induced)])
    found = list(images(graph, pattern, induced))
    if overlap.startswith("label:"):
        named = set(overlap[6:].split(","))
        used = [
            {v for v in vertices if graph[0][v] & named} | {e for e in edges if e[2] in named}
            for vertices, edges in found
        ]
    else:
        used = naive_measures.resources(graph, found, overlap)
    return _value(measure, tuple(sorted(map(frozenset, used), key=hash)))


@cache
def _value(measure, used):
    return naive_measures.OF_SETS[measure](list(used))
