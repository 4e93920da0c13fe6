"""Brute force, straight from the definitions. It shares no code with gminer.

A graph or a pattern is (labels, edges, directed): a list of labels and a set of (a, b, label).
"""

import random
from functools import cache
from itertools import permutations, product

import numpy as np
from scipy.optimize import linprog


def random_graph(seed, n, m, n_labels=1, n_edge_labels=1, directed=False):
    """Parallel edges and mutual arcs arise by chance."""
    rng = random.Random(seed)
    labels = [rng.choice("xyz"[:n_labels]) if n_labels > 1 else None for _ in range(n)]
    edges = set()
    for _ in range(m):
        a, b = rng.sample(range(n), 2)
        label = rng.choice("pqr"[:n_edge_labels]) if n_edge_labels > 1 else None
        edges.add((a, b, label) if directed or a < b else (b, a, label))
    return labels, edges, directed


def form(labels, edges, directed):
    """The least relabelling of a pattern, which isomorphic patterns share."""
    return _form(tuple(labels), frozenset(edges), directed)


@cache
def _form(labels, edges, directed):
    def signature(v):
        ends = [(directed and a == v, label or "") for a, b, label in edges if v in (a, b)]
        return labels[v] or "", sorted(ends)

    classes = {}
    for v in sorted(range(len(labels)), key=signature):
        classes.setdefault(repr(signature(v)), []).append(v)
    forms = []
    for parts in product(*map(permutations, classes.values())):
        order = [v for part in parts for v in part]
        moved = [(order.index(a), order.index(b), label or "") for a, b, label in edges]
        moved = [e if directed or e[0] < e[1] else (e[1], e[0], e[2]) for e in moved]
        forms.append((tuple(labels[v] or "" for v in order), tuple(sorted(moved))))
    return min(forms)


def form_of_row(row, directed):
    """The form of a result row, given as JSON."""
    names = list(row["vertices"])
    edges = {(names.index(e[0]), names.index(e[1]), e[2] if e[2:] else None) for e in row["edges"]}
    return form(list(row["vertices"].values()), edges, directed)


def subgraphs_by_form(graph, max_vertices):
    """Every connected subgraph, as (vertices, edges), under the form of its pattern."""
    labels, edges, directed = graph
    layer = {(frozenset([v]), frozenset()) for v in range(len(labels))}
    found = {}
    while layer:
        for vertices, used in layer:
            order = sorted(vertices)
            local = {(order.index(a), order.index(b), label) for a, b, label in used}
            key = form([labels[v] for v in order], local, directed)
            found.setdefault(key, []).append((vertices, used))
        layer = {
            (vertices | {a, b}, used | {(a, b, label)})
            for vertices, used in layer
            for a, b, label in edges - used
            if vertices & {a, b} and len(vertices | {a, b}) <= max_vertices
        }
    return found


def embeddings(graph, pattern):
    """Each (vertex map, edges used), where None in the pattern is a wildcard."""
    (labels, edges, directed), (wanted, links, _) = graph, pattern
    between = {}
    for edge in edges:
        between.setdefault(edge[:2], []).append(edge)
        if not directed:
            between.setdefault((edge[1], edge[0]), []).append(edge)
    found = []
    for image in permutations(range(len(labels)), len(wanted)):
        if all(label in (None, labels[v]) for label, v in zip(wanted, image, strict=True)):
            choices = [
                [e for e in between.get((image[a], image[b]), []) if label in (None, e[2])]
                for a, b, label in links
            ]
            found += [(image, used) for used in product(*choices) if len(set(used)) == len(used)]
    return found


def images(graph, pattern):
    return {(frozenset(image), frozenset(used)) for image, used in embeddings(graph, pattern)}


def nu_star(images):
    sets = list({vertices for vertices, _ in images})
    if len(sets) < 2:
        return float(len(sets))
    loads = np.array([[v in s for s in sets] for v in set().union(*sets)], float)
    return -linprog(-np.ones(len(sets)), A_ub=loads, b_ub=np.ones(len(loads))).fun


def mni(graph, pattern):
    maps = [image for image, _ in embeddings(graph, pattern)]
    return min(len({image[role] for image in maps}) for role in range(len(pattern[0])))


def pattern_of_form(key, directed):
    labels, edges = key
    return [x or None for x in labels], {(a, b, x or None) for a, b, x in edges}, directed
