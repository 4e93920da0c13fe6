"""Plans the count of a shape's maps, block by block.

Whatever hangs from a single vertex is counted first, into a table that is a factor of that vertex.
What is left is a block: it has no such vertex. The search lists a core of the block that leaves a
forest, and the trees are counted from their leaves inwards, with vectors.
"""

from collections import Counter
from collections.abc import Iterator
from functools import reduce
from itertools import combinations
from math import factorial

from gminer.counting.columns import NO_ROLE
from gminer.counting.program import NOTHING, Job, Listing, Program, choices
from gminer.counting.shapes import Shape, components, members, partitions, quotient
from gminer.counting.tables import Tables

MOST_CORES = 40  # of each size, that are grown further
MOST_CELLS = 10_000  # of the matrices of ties, over all the orders that are tried
STEPS_OF_A_TOP = 200_000  # to plan and run one more case of a cycle
SHARE_BELOW_THE_TOP = 0.1  # a guess at how much of the work is left there


class Blocks:
    """Equal blocks, of any shapes, are planned once."""

    def __init__(self, tables: Tables) -> None:
        self.tables, self.conditions = tables, tables.conditions
        self.costs: dict[int, float] = {}  # what each table added to the work planned before it
        self._tables: dict[Shape, int] = {}

    def maps(self, shape: Shape) -> int:
        """The table of a shape's maps by the vertex in its role, or else by any one of theirs."""
        neighbours, everything = shape.neighbours(), (1 << shape.size) - 1
        if shape.role == NO_ROLE:
            inner = _densest_block(neighbours)
            return self.table(self._weighted(shape, neighbours, everything, inner))
        factors = self._hanging(shape, neighbours, everything, shape.role)
        if len(factors) == 1:
            return factors[0]
        return self.table(shape.part([shape.role])._replace(factors=(factors,)))

    def table(self, block: Shape) -> int:
        if block not in self._tables:
            form = block.canonical()
            if form not in self._tables:
                jobs: list[Job] = []
                if self._is_a_dear_cycle(form):
                    cost = sum(self._plan_from_the_top(*case, jobs) for case in self._tops(form))
                else:
                    cost = sum(self._plan(*case, jobs) for case in self._with_twins_in_order(form))
                self._tables[form] = table = self.tables.add(form, jobs)
                self.costs[table] = cost
            self._tables[block] = self._tables[form]
        return self._tables[block]

    def _hanging(
        self, shape: Shape, neighbours: list[int], within: int, root: int
    ) -> tuple[int, ...]:
        """The tables of the branches that meet at a vertex."""
        factors = list(shape.factors[root])
        for branch in components(neighbours, within & ~(1 << root)):
            block = _block_at(neighbours, branch, root)
            rooted = shape._replace(role=root)
            weighted = self._weighted(rooted, neighbours, branch | 1 << root, block)
            factors.append(self.table(weighted))
        return tuple(sorted(factors))

    def _weighted(self, shape: Shape, neighbours: list[int], within: int, block: int) -> Shape:
        """A block, with the rest of `within` as factors. The vertex in the role gets none."""
        outside = components(neighbours, within & ~block)
        factors = []
        for vertex in members(block):
            hanging = sum(part for part in outside if part & neighbours[vertex])
            is_root = vertex == shape.role
            factors.append(() if is_root else self._hanging(shape, neighbours, hanging, vertex))
        return shape.part(members(block))._replace(factors=tuple(factors))

    def _with_twins_in_order(self, block: Shape) -> Iterator[tuple[Shape, int]]:
        """Joined vertices that can swap places are counted only in the order of their ranks.

        Arcs towards higher degrees are few, even at a hub. A role may be any of its twins.
        """
        twins: list[list[int]] = []
        for vertex in range(block.size):
            group = next((group for group in twins if _are_twins(block, group[0], vertex)), None)
            twins.append([vertex]) if group is None else group.append(vertex)
        rising, times, roles = {}, 1, [block.role]
        for group in twins if block.size > 2 else ():
            for a, b in combinations(group, 2):
                rising[a, b] = self.conditions.sloped(block.ties[a][b], 1)
            times *= factorial(len(group) - (block.role in group))
            roles = group if block.role in group else roles
        ordered = block.tied(rising, self.conditions)
        return ((ordered._replace(role=role), times) for role in roles)

    def _is_a_dear_cycle(self, block: Shape) -> bool:
        """Any vertex of a cycle will do as its core, so that may be the one of highest rank."""
        is_cycle = block.size > 3 and all(near.bit_count() == 2 for near in block.neighbours())
        if not is_cycle:
            return False
        job = self._job(block, 1, 1)
        work = sum(job.program.costs[step] for step in job.program.needs(job.results))
        return work > STEPS_OF_A_TOP * 2**block.size

    def _tops(self, block: Shape) -> Iterator[tuple[Shape, int]]:
        """Sort the maps by the vertices that go to their highest rank, and make those vertex 0.

        No search then passes through a vertex of higher degree than its root's.
        """
        cases: Counter[Shape] = Counter()
        neighbours, everything = block.neighbours(), (1 << block.size) - 1
        for top in range(1, everything):
            self.tables.meter.charge(0)
            if not any(neighbours[vertex] & top for vertex in members(top)):
                groups = [members(top), *([vertex] for vertex in members(everything ^ top))]
                if merged := quotient(block, groups, self.conditions):
                    cases[merged.canonical(first=1)] += 1
        return iter(cases.items())

    def _plan_from_the_top(self, block: Shape, times: int, jobs: list[Job]) -> float:
        jobs.append(job := self._job(block, 1, times, Listing((0,), from_the_top=True)))
        cost = job.program.cost(job.results) * SHARE_BELOW_THE_TOP
        job.program.booked |= job.program.needs(job.results)
        return cost

    def _plan(self, block: Shape, times: int, jobs: list[Job]) -> float:
        """Add the jobs of the cheapest core, book their steps, and return what that costs."""
        best: tuple[float, Shape, int] | None = None
        for order, size in self._cores(block):
            self.tables.meter.charge(0)
            job = self._job(moved := block.part(order), size, times)
            cost = job.program.cost(job.results)
            if best is None or cost < best[0]:
                best = cost, moved, size
        assert best is not None
        cost, block, size = best
        # The search keeps a core's vertices apart, so the maps in which they meet are added.
        for groups in partitions(block, size, self.conditions):
            if merged := quotient(block, groups, self.conditions):
                jobs.append(job := self._job(merged, size - block.size + merged.size, times))
                job.program.booked |= job.program.needs(job.results)
        return cost

    def _cores(self, block: Shape) -> Iterator[tuple[list[int], int]]:
        """Yield orders of the vertices that begin with a smallest core, and that core's size."""
        neighbours, everything = block.neighbours(), (1 << block.size) - 1
        cycles = {1 << v: _cycles(neighbours, everything ^ 1 << v) for v in range(block.size)}
        while min(cycles.values()):
            self.tables.meter.charge(0)
            grown = {
                core | 1 << vertex
                for core in sorted(cycles, key=cycles.__getitem__)[:MOST_CORES]
                for vertex in members(everything ^ core)
                if neighbours[vertex] & core
            }
            cycles = {core: _cycles(neighbours, everything ^ core) for core in sorted(grown)}
        cores = [core for core, left in cycles.items() if not left]
        most = max(MOST_CELLS // (block.size**2 * cores[0].bit_count()), 2)
        for core in cores[:most]:
            for first in members(core)[:most]:
                order = [first]
                while frontier := [
                    vertex
                    for vertex in members(core)
                    if vertex not in order and any(block.ties[a][vertex] for a in order)
                ]:
                    order.append(
                        min(frontier, key=lambda v: choices(block, v, order, self.conditions))
                    )
                yield order + members(everything ^ core), len(order)

    def _job(self, block: Shape, size: int, times: int, listing: Listing | None = None) -> Job:
        """The first `size` vertices are the core."""
        program, neighbours = self.tables.program(block, size, listing), block.neighbours()
        numbers, vector = [program.constant(times), *program.of_the_core(block)], NOTHING
        for tree in components(neighbours, (1 << block.size) - (1 << size)):
            trees = _Tree(program, block, neighbours, tree)
            if block.role in members(tree):
                vector = trees.vector(block.role, NOTHING)
            else:
                sums = [program.sum(trees.vector(root, NOTHING)) for root in members(tree)]
                numbers.append(min(sums, key=lambda total: program.cost([total])))
        depth = max(block.role, 0) if vector == NOTHING else NOTHING
        return Job(program, program.product(numbers), depth, vector)


class _Tree:
    """Vectors that count the maps of a part of a tree, by where its top vertex goes."""

    def __init__(self, program: Program, block: Shape, neighbours: list[int], tree: int) -> None:
        self.program, self.block = program, block
        self.neighbours = {vertex: members(neighbours[vertex] & tree) for vertex in members(tree)}
        self._vectors: dict[tuple[int, int], int] = {}

    def vector(self, vertex: int, parent: int) -> int:
        if (vertex, parent) not in self._vectors:
            self._vectors[vertex, parent] = self._made(vertex, parent)
        return self._vectors[vertex, parent]

    def _made(self, vertex: int, parent: int) -> int:
        program, block = self.program, self.block
        below = [(self.vector(v, vertex), v) for v in self.neighbours[vertex] if v != parent]
        among = program.arcs(block, vertex)
        parts = [] if among == NOTHING else [among]
        for vector, child in sorted(below, key=lambda pair: program.sizes[pair[0]]):
            ways = list(program.pushes(vector, block, child, vertex))
            if parts:
                ways += program.pulls(vector, parts[0], block, vertex, child)
            parts.append(min(ways, key=lambda way: program.cost([way, *parts])))
        parts.sort(key=program.levels.__getitem__)
        return program.scaled(reduce(program.times, parts), block.factors[vertex])


def _are_twins(shape: Shape, a: int, b: int) -> bool:
    mine, theirs = list(shape.ties[a]), shape.ties[b]
    mine[a], mine[b] = mine[b], mine[a]
    is_alike = (shape.domains[a], shape.factors[a]) == (shape.domains[b], shape.factors[b])
    return bool(shape.ties[a][b]) and is_alike and tuple(mine) == theirs


def _cycles(neighbours: list[int], vertices: int) -> int:
    """How many edges among these vertices are too many for a forest."""
    edges = sum((neighbours[vertex] & vertices).bit_count() for vertex in members(vertices)) // 2
    return edges - vertices.bit_count() + len(components(neighbours, vertices))


def _block_at(neighbours: list[int], branch: int, root: int) -> int:
    """The root, and the vertices of its branch that no single other one cuts off from it."""
    block = branch | 1 << root
    for cut in members(branch):
        for part in components(neighbours, branch ^ 1 << cut):
            if not part & neighbours[root]:
                block &= ~part
    return block


def _densest_block(neighbours: list[int]) -> int:
    everything = (1 << len(neighbours)) - 1
    blocks = [
        _block_at(neighbours, branch, root)
        for root in range(len(neighbours))
        for branch in components(neighbours, everything ^ 1 << root)
    ]
    return max(blocks, key=lambda block: (_cycles(neighbours, block), block.bit_count()), default=1)
