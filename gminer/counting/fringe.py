"""Plans a count of embeddings that lists all but the fringe: vertices with no tie among them.

This serves where there are too many quotients, as in large patterns. The choices of the fringe
multiply. Those of its vertices that could coincide are corrected by inclusion and exclusion, for
each image of the core. With no fringe, this is a plain listing on all the threads.
"""

from collections import Counter
from collections.abc import Iterator
from functools import cache, reduce
from itertools import product
from math import comb, prod

from gminer.counting.blocks import Blocks
from gminer.counting.columns import NO_ROLE
from gminer.counting.conditions import IMPOSSIBLE, Conditions
from gminer.counting.program import Job, Listing, Program, choices
from gminer.counting.sampling import best_order
from gminer.counting.shapes import Shape, components, members, moebius, rivals_of
from gminer.patterns.canonical import symmetry_order

MOST_TERMS = 2000  # of the correction for one group of rivals


def plan_fringe(shape: Shape, induced: bool, blocks: Blocks) -> tuple[int, int, float]:
    """Return a table, what it must be multiplied by to give embeddings, and its estimated cost."""
    conditions = blocks.conditions
    shape = shape if induced else _pruned(shape, blocks)
    fringe = [] if induced else _fringe(shape, conditions)
    core, images = best_order(
        shape, [v for v in range(shape.size) if v not in fringe], conditions, blocks.tables.meter
    )
    shape, size = shape.part(core + fringe), len(core)
    lower = [0] * size
    for low, high in symmetry_order(shape.as_pattern(apart=(1 << size) - 1), 0):
        if high < size:
            lower[high] |= 1 << low
    mates = [1 + below.bit_count() for below in lower]
    images = [found / prod(mates[:depth]) for depth, found in enumerate(images)]
    program = blocks.tables.program(shape, size, Listing(tuple(lower), induced, tuple(images)))
    numbers = program.of_the_core(shape)
    for rivals in components(rivals_of(shape, conditions), (1 << shape.size) - (1 << size)):
        numbers.append(_placings(program, shape, members(rivals)))
    job = Job(program, program.product(numbers), max(shape.role, 0))
    return blocks.tables.add(shape, [job]), prod(mates), program.cost(job.results)


def _pruned(shape: Shape, blocks: Blocks) -> Shape:
    """Make a factor of each leaf that has no rival, until there is none."""
    rivals, neighbours = rivals_of(shape, blocks.conditions), shape.neighbours()
    factors, left = list(shape.factors), list(range(shape.size))
    while leaves := [
        vertex
        for vertex in left
        if neighbours[vertex].bit_count() == 1 and not rivals[vertex] and vertex != shape.role
    ]:
        leaf = leaves[0]
        stem = neighbours[leaf].bit_length() - 1
        edge = shape.part([stem, leaf])._replace(factors=((), factors[leaf]), role=0)
        factors[stem] = tuple(sorted((*factors[stem], blocks.table(edge))))
        neighbours[stem] ^= 1 << leaf
        left.remove(leaf)
    return shape._replace(factors=tuple(factors)).part(left)


def _fringe(shape: Shape, conditions: Conditions) -> list[int]:
    """Take the vertices with the most choices first, while the core stays in one piece."""
    neighbours, rivals = shape.neighbours(), rivals_of(shape, conditions)
    everything, fringe = (1 << shape.size) - 1, 0
    if shape.size == 1:
        return []
    # A vertex counts as placed twice, so that it is taken to have the degree of one that is met.
    gain = [choices(shape, v, [*range(shape.size), v], conditions) for v in range(shape.size)]
    for vertex in sorted(
        range(shape.size), key=lambda v: (neighbours[v].bit_count() > 1, -gain[v])
    ):
        grown = fringe | 1 << vertex
        if vertex == shape.role or neighbours[vertex] & fringe:
            continue
        group = next(part for part in components(rivals, grown) if part >> vertex & 1)
        alike = Counter((shape.ties[v], shape.domains[v], shape.factors[v]) for v in members(group))
        terms = prod(comb(twins + 2, 2) for twins in alike.values())
        if terms <= MOST_TERMS and len(components(neighbours, everything ^ grown)) == 1:
            fringe = grown
    return members(fringe)


def _placings(program: Program, shape: Shape, rivals: list[int]) -> int:
    """The number of ways to give rivals places of their own, outside the core.

    The first rival shares its place with some group of the others, which leaves a smaller case.
    Rivals with the same vector are told apart only by how many there are.
    """
    conditions, size = program.conditions, len(program.images)
    vectors = {v: program.scaled(program.arcs(shape, v), shape.factors[v]) for v in rivals}
    twins = Counter(sorted(vectors.values(), key=lambda v: -program.levels[v]))
    example = {vector: vertex for vertex, vector in vectors.items()}

    @cache
    def together(group: tuple[int, ...]) -> int:
        """The places that a group could share."""
        chosen = [vector for vector, many in zip(twins, group, strict=True) for _ in range(many)]
        domain = shape.domains[example[chosen[0]]]
        for vector in chosen:
            domain = conditions.intersection(domain, shape.domains[example[vector]])
            if domain == IMPOSSIBLE:
                return program.zero
        common = reduce(program.times, reversed(chosen))
        total = program.sum(common)
        for depth in range(size):
            is_tied = any(shape.ties[depth][example[vector]] for vector in chosen)
            if not is_tied and conditions.intersection(domain, shape.domains[depth]) != IMPOSSIBLE:
                total = program.plus_product(
                    total, program.entry(common, depth), program.constant(-1)
                )
        return total

    @cache
    def apart(left: tuple[int, ...]) -> int:
        total = program.zero if any(left) else program.one
        for group, ways in _groups_of_the_first(left):
            if (shared := together(group)) != program.zero:
                rest = apart(tuple(a - b for a, b in zip(left, group, strict=True)))
                weighted = program.product([rest, program.constant(ways * moebius([sum(group)]))])
                total = program.plus_product(total, shared, weighted)
        return total

    return apart(tuple(twins.values()))


def _groups_of_the_first(left: tuple[int, ...]) -> Iterator[tuple[tuple[int, ...], int]]:
    """Yield how many of each kind a group with the first rival has, and how many such there are."""
    first = next((at for at, many in enumerate(left) if many), NO_ROLE)
    others = [many - (at == first) for at, many in enumerate(left)]
    for taken in product(*(range(many + 1) for many in others)) if any(left) else ():
        group = tuple(many + (at == first) for at, many in enumerate(taken))
        yield group, prod(map(comb, others, taken))
