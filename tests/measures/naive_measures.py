"""Every measure and notion of overlap, straight from the definitions. No code is gminer's.

An image is (vertices, edges), and graphs and patterns are those of `brute`.
"""

from itertools import combinations

import brute
import networkx as nx
import numpy as np
from scipy.optimize import LinearConstraint, linprog, milp
from threadpoolctl import ThreadpoolController


def is_induced(graph, image):
    vertices, edges = image
    return all(edge in edges for edge in graph[1] if set(edge[:2]) <= vertices)


def embeddings(graph, pattern, induced=False):
    found = brute.embeddings(graph, pattern)
    return [(m, e) for m, e in found if not induced or is_induced(graph, (set(m), e))]


def images(graph, pattern, induced=False):
    return list({(frozenset(m), frozenset(e)) for m, e in embeddings(graph, pattern, induced)})


def distances(graph):
    plain = nx.Graph([edge[:2] for edge in graph[1]])
    plain.add_nodes_from(range(len(graph[0])))
    return dict(nx.all_pairs_shortest_path_length(plain))


def resources(graph, found, overlap):
    """The set that each image uses."""
    kind, _, rest = overlap.partition(":")
    if kind == "distance":
        far, limit = distances(graph), int(rest) - 1
        # With every edge cut in two, the points whose ball of radius limit / 2 meets the image.
        points = [(v, v) for v in far] if limit % 2 == 0 else [edge[:2] for edge in graph[1]]
        return [
            {frozenset(p) for p in points for v in vs for w in p if far[v].get(w, 99) <= limit // 2}
            for vs, _ in found
        ]
    of_image = {
        "vertex": lambda vs, es: set(vs),
        "edge": lambda vs, es: set(es),
        "two-vertex": lambda vs, es: set(map(frozenset, combinations(vs, 2))),
        "two-edge": lambda vs, es: set(map(frozenset, combinations(es, 2))),
        "label": lambda vs, es: (
            {v for v in vs if graph[0][v] in rest.split(",")}
            | {edge for edge in es if edge[2] in rest.split(",")}
        ),
    }[kind]
    return [of_image(*image) for image in found]


def overlap_graph(items, overlap=lambda one, other: one & other):
    graph = nx.empty_graph(len(items))
    graph.add_edges_from(
        (i, j) for i, j in combinations(range(len(items)), 2) if overlap(items[i], items[j])
    )
    return graph


def _matrix(sets):
    """A row for each resource, and one more for each set that has none."""
    sets = [one or {object()} for one in sets]
    return np.array([[key in one for one in sets] for key in set().union(*sets)], float)


def nu(sets):
    if len(sets) < 2:
        return len(sets)
    matrix = _matrix(sets)
    return -linprog(-np.ones(len(sets)), A_ub=matrix, b_ub=np.ones(len(matrix))).fun


def mis(sets):
    if len(sets) < 2:
        return len(sets)
    limits = LinearConstraint(_matrix(sets), ub=1)
    return round(-milp(-np.ones(len(sets)), constraints=limits, integrality=1).fun)


def msc(sets):
    if len(sets) < 2:
        return len(sets)
    matrix = _matrix(sets)
    limits = LinearConstraint(matrix.T, lb=1)
    return round(milp(np.ones(len(matrix)), constraints=limits, integrality=1).fun)


def mcp(sets):
    cliques = list(nx.find_cliques(overlap_graph(sets)))
    return msc([{c for c, clique in enumerate(cliques) if v in clique} for v in range(len(sets))])


def independence(graph):
    return nx.max_weight_clique(nx.complement(graph), None)[1]


@ThreadpoolController().wrap(limits=1)  # on busy cores, threads only wait for each other
def theta(sets, nonnegative=False):
    """The program of the definition, by alternating directions. It is good to about 1e-5."""
    n = len(sets)
    if n < 2:
        return n
    is_edge = nx.to_numpy_array(overlap_graph(sets)) > 0
    cone, dual = np.eye(n) / n, np.zeros((n, n))
    for _ in range(30_000):
        flat = cone - dual + 1 / n**2
        diagonal = flat.diagonal() + (1 - flat.trace()) / n
        flat = np.where(is_edge, 0, np.maximum(flat, 0) if nonnegative else flat)
        np.fill_diagonal(flat, diagonal)
        values, vectors = np.linalg.eigh(flat + dual)
        before, cone = cone, (vectors * np.maximum(values, 0)) @ vectors.T
        dual += flat - cone
        if max(abs(flat - cone).sum(), abs(cone - before).sum()) < 1e-6:
            break
    return flat.sum()


def schrijver(sets):
    return theta(sets, nonnegative=True)


def harmful(maps):
    def is_harmful(one, other):
        common = set(one) & set(other)
        return any(x in common and y in common for x, y in zip(one, other, strict=True))

    return independence(overlap_graph(list(set(maps)), is_harmful))


def mni(maps):
    return min((len(set(column)) for column in zip(*maps, strict=True)), default=0)


OF_SETS = {"nu": nu, "mis": mis, "msc": msc, "mcp": mcp, "theta": theta, "schrijver": schrijver}
OF_MAPS = {"harmful": harmful, "mni": mni}


def support(graph, pattern, measure, overlap="vertex", induced=False):
    if measure in OF_MAPS:
        return OF_MAPS[measure]([m for m, _ in embeddings(graph, pattern, induced)])
    return OF_SETS[measure](resources(graph, images(graph, pattern, induced), overlap))
