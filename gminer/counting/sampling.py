"""Chooses the order in which a core is listed, by following a sample of its partial images.

Averages mislead here: hubs and clusters make the partial images of a large pattern anything from
a few to trillions. The sample only steers. No count depends on it.
"""

from typing import NamedTuple

import numpy as np

from gminer.counting.conditions import Conditions
from gminer.counting.kernels.sample import grow
from gminer.counting.program import choices
from gminer.counting.shapes import Shape
from gminer.work import Meter

SAMPLE = 200
VERTICES_FOR_A_ROOT = 3  # a core gets a further root tried for every so many vertices


class Order(NamedTuple):
    vertices: list[int]
    images: list[float]  # estimates, up to each depth


def best_order(shape: Shape, core: list[int], conditions: Conditions, meter: Meter) -> Order:
    neighbours = shape.neighbours()

    def promise(root: int) -> float:
        return conditions.sizes[shape.domains[root]] / max(neighbours[root].bit_count(), 1)

    roots = sorted(core, key=promise)[: 1 + len(core) // VERTICES_FOR_A_ROOT]
    orders = [_from_root(shape, core, root, conditions, meter) for root in roots]
    return min(orders, key=lambda order: sum(order.images))


def _from_root(
    shape: Shape, core: list[int], root: int, conditions: Conditions, meter: Meter
) -> Order:
    """The vertex with the fewest choices comes next."""
    roots = conditions.members(shape.domains[root])
    sample = roots[np.linspace(0, len(roots) - 1, SAMPLE).astype(int), None]
    order = Order([root], [float(len(roots))])
    while frontier := [
        vertex
        for vertex in core
        if vertex not in order.vertices and any(shape.ties[a][vertex] for a in order.vertices)
    ]:
        meter.charge(0)
        tries = [(*_grown(shape, order.vertices, v, sample, conditions), v) for v in frontier]
        more, sample, vertex = min(tries, key=lambda attempt: attempt[0])
        order.vertices.append(vertex)
        order.images.append(order.images[-1] * more)
    return order


def _grown(
    shape: Shape, placed: list[int], vertex: int, sample: np.ndarray, conditions: Conditions
) -> tuple[float, np.ndarray]:
    if not len(sample):
        return choices(shape, vertex, placed, conditions), sample
    tied = [at for at, other in enumerate(placed) if shape.ties[other][vertex]]
    fits = np.array([conditions.fits(shape.ties[placed[at]][vertex]) for at in tied])
    domain = conditions.domains[shape.domains[vertex]][None]
    more, grown = grow(conditions.pairs, sample, np.array(tied), fits, domain)
    return more or 0.5 / SAMPLE, grown
