"""Arrangements of a small connected simple graph. Nothing here is random.

A point is a complex number, with y pointing down. Neighbours lie about 1 apart.
"""

import cmath
import math
from itertools import combinations

import numpy as np
from igraph import GraphBase

from gminer.report.drawing.rings import Points, grown, is_tidy

Pairs = tuple[tuple[int, int], ...]

SMALL = 6  # shapes of up to this many vertices are not drawn as molecules
MOST_BONDS, MOST_BONDS_OF_A_VERTEX = 4, 1.5
MOST_PAIRS_OF_A_VERTEX = 2.25  # springs make a knot of anything denser
SPRING_MOVES = 25  # for each vertex
EASING_MOVES, ELBOW_ROOM, FAR = 25, 0.7, 1e6
GRAZING = 0.3  # a vertex this near to an edge seems to lie on it


def is_like_a_molecule(size: int, pairs: Pairs) -> bool:
    """Whether a graph is large and thin. A tree must have no hub: layers suit that better."""
    if len(pairs) < size:
        return size > SMALL and GraphBase(size, pairs).maxdegree() <= MOST_BONDS
    return size > SMALL and len(pairs) <= MOST_BONDS_OF_A_VERTEX * size


def as_a_molecule(size: int, pairs: Pairs) -> Points:
    """Where regular rings can't lie side by side, as in a cage, springs ease them apart."""
    graph = GraphBase(size, pairs)
    if is_tidy(points := grown(graph), graph):
        side = points[pairs[0][0]] - points[pairs[0][1]]
        return _levelled([point / side for point in points], pairs, math.pi / 6)
    # Points that coincide would feel the same forces for ever.
    parted = [point + 0.1 * cmath.rect(1, vertex) for vertex, point in enumerate(points)]
    choices = _springs(graph, parted), _springs(graph, ring(size, pairs))
    return _eased(min(choices, key=lambda points: _clutter(points, pairs)), pairs)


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
    if is_like_a_molecule(size, pairs):
        points = as_a_molecule(size, pairs)
    elif _clutter(circle, pairs) < _clutter(points := _springs(graph, circle), pairs):
        return [circle]
    return [points, _turned(points)]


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


def _offsets_from_edges(places: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """Return (edges, vertices) vectors from an edge's nearest point. Its own ends count as far."""
    start, end = places[ends[:, :1]], places[ends[:, 1:]]
    side = np.where(start == end, 1e-9, end - start)
    offsets = places - start - ((places - start) / side).real.clip(0, 1) * side
    offsets[np.arange(len(ends))[:, None], ends] = FAR
    return offsets


def distances_to_edges(points: Points, pairs: Pairs) -> np.ndarray:
    return abs(_offsets_from_edges(np.array(points), np.array(pairs, int).reshape(-1, 2)))


def _eased(points: Points, pairs: Pairs) -> Points:
    """Push vertices off the edges that they graze, while no edge gets much shorter than 1."""
    places, ends = np.array(points), np.array(pairs)
    for _ in range(EASING_MOVES):
        offsets = _offsets_from_edges(places, ends) + 1e-6j
        if (distances := abs(offsets)).min() > 1.5 * GRAZING:
            break
        pushes = offsets * (ELBOW_ROOM / distances - 1).clip(0) / 3
        sides = places[ends[:, 0]] - places[ends[:, 1]] + 1e-6
        stretches = sides * (1 / abs(sides) - 1).clip(0) / 3
        places += pushes.sum(axis=0)
        np.add.at(places, ends, np.outer(stretches, (1, -1)) - pushes.sum(axis=1)[:, None] / 2)
    return places.tolist()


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
    """Kamada–Kawai."""
    found = graph.layout_kamada_kawai(
        maxiter=SPRING_MOVES * len(start), seed=[[point.real, point.imag] for point in start]
    )
    return _levelled([complex(x, y) for x, y in found], graph.get_edgelist())


def _levelled(points: Points, pairs: Pairs, notch: float = 0) -> Points:
    """Turn the long axis level, in whole notches if any: a symmetric shape then looks it."""
    sides = [points[a] - points[b] for a, b in pairs]
    centre, unit = sum(points) / len(points), sum(map(abs, sides)) / len(sides)
    points = [(point - centre) / unit for point in points]
    moment = sum([point * point for point in points])
    is_round = abs(moment) < 0.05 * sum([abs(point) ** 2 for point in points])
    angle = cmath.phase(max(sides, key=abs)) if is_round else cmath.phase(moment) / 2
    turn = cmath.rect(1, -notch * round(round(angle / notch, 4)) if notch else -angle)
    return [point * turn for point in points]


def _turned(points: Points) -> Points:
    return [complex(point.imag, point.real) for point in points]


def _clutter(points: Points, pairs: Pairs) -> int:
    """Crossings, and the far worse vertices that seem to lie on an edge that is not theirs."""
    edges = [(points[a], points[b]) for a, b in pairs]
    grazed = int((distances_to_edges(points, pairs) < GRAZING).sum())
    crossed = sum(
        _parts(one, other) and _parts(other, one) for one, other in combinations(edges, 2)
    )
    return 4 * grazed + crossed


def _parts(edge: tuple[complex, complex], ends: tuple[complex, complex]) -> bool:
    """Whether the line through an edge has one of `ends` on each side."""
    across = (edge[1] - edge[0]).conjugate()
    return ((ends[0] - edge[0]) * across).imag * ((ends[1] - edge[0]) * across).imag < -1e-9
