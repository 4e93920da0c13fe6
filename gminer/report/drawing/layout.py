"""Arrangements of a small connected simple graph. Nothing here is random.

A point is a complex number, with y pointing down. Neighbours lie about 1 apart.
"""

import cmath
import math
from itertools import combinations

from igraph import GraphBase

Pairs = tuple[tuple[int, int], ...]
Points = list[complex]

MOST_PAIRS_OF_A_VERTEX = 2.25  # springs make a knot of anything denser
SPRING_MOVES = 25  # for each vertex
GRAZING = 0.3  # a vertex this near to an edge seems to lie on it


def arrangements(size: int, pairs: Pairs) -> list[Points]:
    """Return the tidy arrangements, the preferred one first."""
    graph = GraphBase(size, pairs)
    if len(pairs) < size:
        layers = _layers(graph)
        if size == 2:
            return [_turned(layers), layers]
        bushy = graph.maxdegree() > 4
        return [layers, _turned(layers), *([_springs(graph, ring(size, pairs))] if bushy else [])]
    circle = ring(size, pairs)
    is_dense = len(pairs) >= min(MOST_PAIRS_OF_A_VERTEX * size, math.comb(size, 2))
    if graph.maxdegree() == 2 or is_dense:
        return [circle]
    springs = _springs(graph, circle)
    if _clutter(circle, pairs) < _clutter(springs, pairs):
        return [circle]
    return [springs, _turned(springs)]


def ring(size: int, pairs: Pairs) -> Points:
    """A regular polygon on a level base, in depth-first order, so a cycle runs round it."""
    neighbours: list[list[int]] = [[] for _ in range(size)]
    for a, b in pairs:
        neighbours[a].append(b)
        neighbours[b].append(a)
    order: dict[int, int] = {}
    stack = [min(range(size), key=lambda vertex: len(neighbours[vertex]))]
    while stack:
        if (vertex := stack.pop()) not in order:
            order[vertex] = len(order)
            stack += sorted(neighbours[vertex], key=lambda far: -len(neighbours[far]))
    corners = polygon(size)
    return [corners[order[vertex]] for vertex in range(size)]


def polygon(size: int) -> Points:
    radius = 0.5 / math.sin(math.pi / max(size, 2))
    first = -math.pi / 2 - (0 if size % 2 else math.pi / size)
    return [cmath.rect(radius, first + math.tau * corner / size) for corner in range(size)]


def distance_to_edge(point: complex, start: complex, end: complex) -> float:
    if start == end:
        return abs(point - start)
    along = min(max(((point - start) / (end - start)).real, 0), 1)
    return abs(start + along * (end - start) - point)


def _layers(tree: GraphBase) -> Points:
    """A tree that hangs from its centre, with each vertex above the middle of its children."""
    reach, degrees = tree.eccentricity(), tree.degree()
    root = min(range(len(reach)), key=lambda vertex: (reach[vertex], -degrees[vertex]))
    points = [0j] * len(reach)
    leaves = 0

    def hang(vertex: int, parent: int, depth: int) -> float:
        nonlocal leaves
        below = [hang(far, vertex, depth + 1) for far in tree.neighbors(vertex) if far != parent]
        across = (below[0] + below[-1]) / 2 if below else leaves
        leaves += not below
        points[vertex] = complex(across, depth)
        return across

    hang(root, root, 0)
    return points


def _springs(graph: GraphBase, start: Points) -> Points:
    """Kamada–Kawai, turned so that its long axis is level: a symmetric shape then looks it."""
    found = graph.layout_kamada_kawai(
        maxiter=SPRING_MOVES * len(start), seed=[[point.real, point.imag] for point in start]
    )
    points = [complex(x, y) for x, y in found]
    sides = [points[a] - points[b] for a, b in graph.get_edgelist()]
    centre, unit = sum(points) / len(points), sum(map(abs, sides)) / len(sides)
    points = [(point - centre) / unit for point in points]
    moment = sum(point * point for point in points)
    is_round = abs(moment) < 0.05 * sum(abs(point) ** 2 for point in points)
    angle = cmath.phase(max(sides, key=abs)) if is_round else cmath.phase(moment) / 2
    return [point * cmath.rect(1, -angle) for point in points]


def _turned(points: Points) -> Points:
    return [complex(point.imag, point.real) for point in points]


def _clutter(points: Points, pairs: Pairs) -> int:
    """Crossings, and the far worse vertices that seem to lie on an edge that is not theirs."""
    edges = [(points[a], points[b]) for a, b in pairs]
    grazed = sum(
        distance_to_edge(point, *edge) < GRAZING
        for edge in edges
        for point in points
        if point not in edge
    )
    crossed = sum(
        _parts(one, other) and _parts(other, one) for one, other in combinations(edges, 2)
    )
    return 4 * grazed + crossed


def _parts(edge: tuple[complex, complex], ends: tuple[complex, complex]) -> bool:
    """Whether the line through an edge has one of `ends` on each side."""
    across = (edge[1] - edge[0]).conjugate()
    return ((ends[0] - edge[0]) * across).imag * ((ends[1] - edge[0]) * across).imag < -1e-9
