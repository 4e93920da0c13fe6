"""How often `features --classes` makes a discovery, beside Fisher's test on all the vertices.

Each graph is sparse and random, with groups planted in it. A discovery is any q ≤ 0.05.
"""

import random
from itertools import combinations

import igraph
from scipy import stats

import gminer
from benchmarks.commands import check, line, table

VERTICES, EDGES = 2000, 2400
PATTERNS = [
    "a -- b -- c",
    "a -- b -- c -- a",
    "a -- b -- c -- a -- d",
    "a -- b -- c -- d -- a",
    "a -- b -- c -- d -- a -- c, b -- d",
]
TRIALS = 200


def clique(vertices):
    return combinations(vertices, 2)


def ring(vertices):
    return zip(vertices, vertices[1:] + vertices[:1], strict=True)


# The groups' shape, number and size, the chance that one is flagged, and that any other vertex is.
CASES = {
    "5% of the vertices, at random": (clique, 0, 0, 0, 0.05),
    "one clique of 8": (clique, 1, 8, 1, 0),
    "one clique of 30": (clique, 1, 30, 1, 0),
    "one clique of 30, and 1% of the rest": (clique, 1, 30, 1, 0.01),
    "20% of 20 cliques of 10, and of the rest, at random": (clique, 20, 10, 0.2, 0.2),
    "10 rings of 4, and 1% of the rest": (ring, 10, 4, 1, 0.01),
    "half of 40 rings of 3, and 5% of the rest": (ring, 40, 3, 0.5, 0.05),
}


def discoveries(case, trials):
    """In how many trials gminer finds something, and in how many the plain test does."""
    shape, groups, size, of_groups, of_the_rest = CASES[case]
    ours = naive = 0
    for trial in range(trials):
        random.seed(f"{case} {trial}")
        graph = igraph.Graph.Erdos_Renyi(VERTICES, m=EDGES)
        flags = [random.random() < of_the_rest for _ in range(VERTICES)]
        for first in (group * size for group in range(groups)):
            graph.add_edges(shape(list(range(first, first + size))))
            flags[first : first + size] = [random.random() < of_groups] * size
        rows = gminer.features(graph, PATTERNS, classes=flags, jobs=1).tests
        ours += min(row.q_value for row in rows) <= 0.05
        sizes = flags.count(False), flags.count(True)
        tables = [
            [[n, of - n] for n, of in zip(r.classes.values(), sizes, strict=True)] for r in rows
        ]
        p_values = [stats.fisher_exact(cells).pvalue for cells in tables]
        naive += bool(min(stats.false_discovery_control(p_values)) <= 0.05)
    return ours, naive


def simulation(arguments=None):
    table("flagged", "gminer", "Fisher's test on all vertices")
    for case in CASES:
        ours, naive = discoveries(case, TRIALS)
        check("rings" in case or ours <= 0.05 * TRIALS, f"{case}: {ours} false discoveries")
        line(case, f"{ours / TRIALS:.1%}", f"{naive / TRIALS:.1%}")
