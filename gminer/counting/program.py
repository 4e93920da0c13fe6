"""Programs for the kernel `evaluate`, with an estimate of what each step costs.

All the counts that list the same core share one program, in which equal steps are one step.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from gminer import costs
from gminer.counting.conditions import Channel, Conditions
from gminer.counting.kernels import evaluate as op
from gminer.counting.shapes import Shape

NOTHING = -1
CLOSURE = 0.3  # a guess at how often two neighbours of a vertex are joined
CLOSURE_AGAIN = 0.7  # and at how often a vertex with two of a core's ties has a further one


class Listing(NamedTuple):
    """What a plan may add to the listing of its core."""

    lower: tuple[int, ...]  # for each vertex, those that must have a lower rank
    induced: bool = False
    images: tuple[float, ...] = ()  # estimates up to each depth, if a sample gave some
    from_the_top: bool = False  # whether all else must rank below the core, which is one vertex


class Core(NamedTuple):
    """What the search lists: a shape in the order of placing, with no two vertices the same."""

    shape: Shape
    listing: Listing


class Step(NamedTuple):
    code: int
    inputs: tuple[int, ...] = ()  # earlier steps
    depth: int = NOTHING
    extra: Channel | int = 0  # or a table, or a constant
    reach: int = op.ALL


class Job(NamedTuple):
    """What each image of a core adds to a table: a number at one of its vertices, or a vector."""

    program: "Program"
    number: int
    depth: int = NOTHING
    vector: int = NOTHING

    @property
    def results(self) -> list[int]:
        return [self.number] if self.vector == NOTHING else [self.number, self.vector]


class Program:
    def __init__(self, core: Core, conditions: Conditions) -> None:
        self.core, self.conditions = core, conditions
        self.images = core.listing.images or _images(core.shape, conditions)
        self.steps: list[Step] = []
        self.levels: list[int] = []
        self.sizes: list[float] = []  # estimates of how many members a vector has
        self.costs: list[float] = []
        self.booked: set[int] = set()  # steps that will run anyway
        self._numbers: dict[Step, int] = {}
        self._reach = op.BELOW_THE_ROOT if core.listing.from_the_top else op.ALL
        self.zero, self.one = self.constant(0), self.constant(1)

    def needs(self, results: Iterable[int]) -> set[int]:
        return with_inputs(results, self.steps)

    def cost(self, results: Iterable[int]) -> float:
        """The steps of work that these results add to what is booked."""
        listing = 0 if self.booked else costs.CORE_IMAGE * sum(self.images)
        return listing + sum(self.costs[step] for step in self.needs(results) - self.booked)

    def arcs(self, shape: Shape, vertex: int, depths: int = 0) -> int:
        """The vector of a vertex's ties to the core, or to its first `depths`."""
        vector = NOTHING
        for depth in range(depths or len(self.images)):
            if shape.ties[depth][vertex]:
                channel = shape.channel(depth, vertex)
                fan = self.conditions.fan(shape.domains[depth], channel)
                size = fan.met if len(self.images) > 1 else fan.mean
                if vector == NOTHING:
                    vector = self._add(Step(op.ARCS, (), depth, channel, self._reach), size, 0)
                else:
                    is_first = self.steps[vector].code == op.ARCS
                    fewest = min(size, self.sizes[vector], self.conditions.lower_degree)
                    kept = (CLOSURE if is_first else CLOSURE_AGAIN) * fewest
                    step = Step(op.MEET, (vector,), depth, channel)
                    vector = self._add(step, kept, costs.MEET * size)
        return vector

    def pushes(self, vector: int, shape: Shape, tail: int, head: int) -> Iterator[int]:
        """Yield steps that sum a vector over a tie, and agree wherever the head may be."""
        channel = shape.channel(tail, head)
        for lists, reach, fan in self._routes(vector, shape, tail, head):
            arcs = self.sizes[vector] * fan
            size = min(arcs * CLOSURE, self.conditions.sizes[channel.domain])
            inputs = (vector, vector, *lists) if lists else (vector,)
            step = Step(op.PUSH, inputs, NOTHING, channel, reach)
            yield self._add(
                step, min([size, *map(self.sizes.__getitem__, lists)]), costs.PUSH * arcs
            )

    def pulls(self, vector: int, among: int, shape: Shape, tail: int, head: int) -> Iterator[int]:
        """The same from the other end, for the members of `among` only."""
        channel, size = shape.channel(tail, head), self.sizes[among]
        for lists, reach, fan in self._routes(vector, shape, tail, head):
            step = Step(op.PULL, (vector, among, *lists), NOTHING, channel, reach)
            yield self._add(step, size, size * (costs.LIST + costs.PULL * fan))

    def _routes(
        self, vector: int, shape: Shape, tail: int, head: int
    ) -> Iterator[tuple[tuple[int, ...], int, float]]:
        """Yield ways to follow a tie: any step that they need, their reach, and a tail's arcs.

        Where both ends are the root's neighbours, the arcs among those are worth picking out once.
        """
        channel = shape.channel(tail, head)
        fan = self.conditions.fan(shape.domains[tail], channel).met
        yield (), self._reach, fan
        is_near = shape.ties[0][tail] and shape.ties[0][head]
        if is_near and self.levels[vector] and not self.conditions.is_weighted(channel.tie):
            ends = tuple(self.arcs(shape, end, depths=1) for end in (tail, head))
            size = self.sizes[ends[0]]
            lists = self._add(Step(op.NARROW, ends, extra=channel), size, costs.MEET * size * fan)
            yield (lists,), op.NARROWED, CLOSURE * fan

    def times(self, one: int, other: int) -> int:
        if one == other and self._is_a_set(one):
            return one
        for pulled, among in (one, other), (other, one):
            step = self.steps[pulled]
            if step.code == op.PULL and step.inputs[1] == among and self._is_a_set(among):
                return pulled
        size = min(self.sizes[one], self.sizes[other])
        return self._add(Step(op.TIMES, (min(one, other), max(one, other))), size, 0)

    def scaled(self, vector: int, tables: Iterable[int]) -> int:
        for table in tables:
            vector = self._add(Step(op.SCALE, (vector,), extra=table), self.sizes[vector], 0)
        return vector

    def sum(self, vector: int) -> int:
        return self._add(Step(op.SUM, (vector,)), 0, costs.PULL * self.sizes[vector])

    def entry(self, vector: int, depth: int) -> int:
        return self._add(Step(op.ENTRY, (vector,), depth), 0, 0)

    def constant(self, value: int) -> int:
        return self._add(Step(op.CONSTANT, extra=value), 0, 0)

    def plus_product(self, total: int, one: int, other: int) -> int:
        if total == self.zero and self.one in (one, other):
            return one + other - self.one
        return self._add(Step(op.PLUS_PRODUCT, (total, min(one, other), max(one, other))), 0, 0)

    def product(self, numbers: Iterable[int]) -> int:
        """Those of low levels come first, so that their product is kept while the others change."""
        result = self.one
        for number in sorted(numbers, key=lambda number: (self.levels[number], number)):
            result = self.plus_product(self.zero, result, number)
        return result

    def of_the_core(self, shape: Shape) -> list[int]:
        """What an image of the core counts for: its factors, and its choices of edges."""
        numbers = []
        for depth in range(len(self.images)):
            for table in shape.factors[depth]:
                numbers.append(self._add(Step(op.LOOK_UP, (), depth, table), 0, 0))
            for earlier in range(depth):
                if (tie := shape.ties[earlier][depth]) and self.conditions.is_weighted(tie):
                    channel = shape.channel(earlier, depth)
                    size = self.conditions.fan(shape.domains[earlier], channel).met
                    arcs = self._add(Step(op.ARCS, (), earlier, channel), size, 0)
                    numbers.append(self.entry(arcs, depth))
        return numbers

    def _is_a_set(self, vector: int) -> bool:
        """Whether its entries are all 0 or 1."""
        code, inputs, _, extra, _ = self.steps[vector]
        if code not in (op.ARCS, op.MEET, op.TIMES):
            return False
        is_weighted = isinstance(extra, Channel) and self.conditions.is_weighted(extra.tie)
        return not is_weighted and all(map(self._is_a_set, inputs))

    def _add(self, step: Step, size: float, work: float) -> int:
        number = self._numbers.setdefault(step, len(self.steps))
        if number == len(self.steps):
            level = max([0, step.depth, *[self.levels[earlier] for earlier in step.inputs]])
            self.steps.append(step)
            self.levels.append(level)
            self.sizes.append(size)
            each = costs.vector(size) + work
            if not level and len(self.images) > 1:  # sizes are those that the next level meets
                each *= self.conditions.usual.mean / self.conditions.usual.met
            self.costs.append(self.images[level] * each)
        return number


def with_inputs(wanted: Iterable[int], nodes: Sequence[Any]) -> set[int]:
    """The numbers of some steps or tables, and of all their `inputs`, direct or not."""
    found, waiting = set(), list(wanted)
    while waiting:
        if (node := waiting.pop()) not in found:
            found.add(node)
            waiting += nodes[node].inputs
    return found


def choices(shape: Shape, vertex: int, placed: Iterable[int], conditions: Conditions) -> float:
    """An estimate of how many vertices fit a place, given the vertices in others."""
    placed = list(placed)
    fans = [
        conditions.fan(shape.domains[other], shape.channel(other, vertex))
        for other in placed
        if shape.ties[other][vertex]
    ]
    if len(placed) == 1:
        return fans[0].mean
    if len(fans) == 1:
        return fans[0].met
    fewest = min(conditions.lower_degree, *(fan.met for fan in fans))
    return fewest * CLOSURE * CLOSURE_AGAIN ** (len(fans) - 2)


def _images(shape: Shape, conditions: Conditions) -> tuple[float, ...]:
    images = [float(conditions.sizes[shape.domains[0]])]
    for depth in range(1, shape.size):
        images.append(images[-1] * choices(shape, depth, range(depth), conditions))
    return tuple(images)
