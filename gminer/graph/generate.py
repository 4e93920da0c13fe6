"""Random graphs to test and measure with."""

import random
from array import array
from itertools import combinations

import numpy as np

from gminer.errors import InputError
from gminer.graph.build import connect, with_vertex_labels
from gminer.graph.model import Graph
from gminer.tables.arrays import numerals

MAX_EDGES = 100_000_000


def barabasi(vertices: int, edges_per_vertex: int = 5, labels: int = 4, seed: int = 0) -> Graph:
    """Return a Barabási–Albert graph whose vertices have labels 0, 1, ... drawn uniformly.

    It starts as a clique of `edges_per_vertex` vertices (two, at least). Each further vertex joins
    that many earlier ones, chosen in proportion to their degrees. `labels=0` gives no labels.
    """
    clique = max(edges_per_vertex, 2)
    if edges_per_vertex < 1 or not 0 <= labels < 2**31 or seed < 0:
        raise InputError("Give --edges-per-vertex 1 or more, and --labels and --seed 0 or more.")
    if vertices < clique:
        raise InputError(
            f"The graph starts from {clique} vertices. Give --vertices {clique} or more."
        )
    if vertices * edges_per_vertex > MAX_EDGES:
        raise InputError(f"That is over the limit of {MAX_EDGES:,} edges. Give fewer --vertices.")
    generator = np.random.default_rng(seed)
    sources, targets = _attach(vertices, edges_per_vertex, clique, random.Random(seed))
    graph = connect(numerals(np.arange(vertices)), sources, targets, None, directed=False)
    if not labels:
        return graph
    drawn = numerals(generator.integers(labels, size=vertices))
    return with_vertex_labels(graph, np.arange(vertices), drawn)


def _attach(
    vertices: int, each: int, clique: int, generator: random.Random
) -> tuple[np.ndarray, np.ndarray]:
    """Return the ends of the edges.

    A vertex stands in `ends` once for each of its edges, so a uniform pick from there is a pick by
    degree. igraph has this process too, but only through a global generator that can be replaced
    and not read, so a caller's own could not be put back.
    """
    ends = array("i", (end for pair in combinations(range(clique), 2) for end in pair))
    draw = generator.random  # the one method whose sequence Python promises to keep
    for vertex in range(clique, vertices):
        size = len(ends)
        chosen: dict[int, None] = {}
        while len(chosen) < each:
            chosen[ends[int(draw() * size)]] = None
        for target in chosen:
            ends.append(target)
            ends.append(vertex)
    pairs = np.frombuffer(ends, np.int32)
    return pairs[::2], pairs[1::2]
