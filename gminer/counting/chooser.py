"""Counts embeddings by the plan that is estimated to cost less: maps of quotients, or a fringe."""

from collections import defaultdict
from functools import cache

from gminer import costs
from gminer.counting.blocks import Blocks
from gminer.counting.columns import Counts, Owners, Question, Sum
from gminer.counting.conditions import Conditions
from gminer.counting.fringe import plan_fringe
from gminer.counting.shapes import (
    Shape,
    components,
    members,
    moebius,
    narrowed,
    open_pairs,
    partitions,
    quotient,
    rivals_of,
    shape_of,
    with_more_ties,
)
from gminer.counting.tables import Tables
from gminer.work import Meter

DOUBT = 2  # in favour of maps, whose blocks later patterns may share
MOST_QUOTIENTS = 200_000
NARROWED_FROM = 8  # vertices. Smaller patterns gain more from sharing their blocks

Sums = dict[int, int]  # tables, with their coefficients


class Chooser:
    """Plans questions one after another, each in the knowledge of what is already booked."""

    def __init__(self, conditions: Conditions, induced: bool, meter: Meter, threads: int) -> None:
        self.conditions, self.induced, self.meter = conditions, induced, meter
        self.tables = Tables(conditions, meter, threads)
        self.blocks = Blocks(self.tables)
        self._booked: set[int] = set()
        self._canonical = cache(Shape.canonical)
        self._embeddings: dict[Shape, Sums] = {}
        self._maps = cache(self.blocks.maps)

    def embeddings(self, questions: list[Question], owners: Owners) -> list[Counts]:
        sums = [Sum(owners.size) for _ in questions]
        users: dict[int, list[tuple[Sum, int]]] = defaultdict(list)
        for question, total in zip(questions, sums, strict=True):
            for table, coefficient in self._plan(question).items():
                users[table].append((total, coefficient))
        for table, values in self.tables.values(users):
            by_owner = Sum(owners.size)
            by_owner.add(Counts(owners.of_rank, values), 1)
            counts = by_owner.counts()
            for total, coefficient in users[table]:
                total.add(counts, coefficient)
        return [total.counts() for total in sums]

    def _plan(self, question: Question) -> Sums:
        self.meter.charge(0)
        shape = shape_of(question, self.induced, self.conditions)
        if shape and shape.size >= NARROWED_FROM:
            shape = narrowed(shape, self.conditions, self.meter)
        if shape is None:
            return {}
        table, times, cost = plan_fringe(shape, self.induced, self.blocks)
        sums = {table: times}
        if self._has_few_quotients(shape, DOUBT * cost):
            by_maps = self._induced(shape) if self.induced else self._by_maps(shape)
            new = self.tables.needs(by_maps) - self._booked
            if sum(self.blocks.costs[table] for table in new) < DOUBT * cost:
                sums = by_maps
        self._booked |= self.tables.needs(sums)
        return sums

    def _has_few_quotients(self, shape: Shape, steps: float) -> bool:
        """Whether they can be planned in so many steps. Groups of rivals multiply their numbers."""
        most = min(steps / costs.quotient(shape.size), MOST_QUOTIENTS)
        if self.induced:
            denser = 2.0 ** min(len(open_pairs(shape)), 64)
            most = (most - denser) / denser**0.5  # many are alike, and all have fewer quotients
        for rivals in components(rivals_of(shape, self.conditions), (1 << shape.size) - 1):
            part, ways = shape.part(members(rivals)), 0
            for _ in partitions(part, part.size, self.conditions):
                self.meter.charge(0)
                if (ways := ways + 1) > most:
                    return False
            most /= ways
        return True

    def _induced(self, shape: Shape) -> Sums:
        signs: dict[Shape, int] = defaultdict(int)
        for denser, sign in with_more_ties(shape, self.conditions):
            self.meter.charge(0)
            signs[self._canonical(denser)] += sign
        sums: Sums = defaultdict(int)
        for denser, sign in signs.items():
            for table, coefficient in self._by_maps(denser).items():
                sums[table] += sign * coefficient
        return {table: coefficient for table, coefficient in sums.items() if coefficient}

    def _by_maps(self, shape: Shape) -> Sums:
        if shape not in self._embeddings:
            sums: Sums = defaultdict(int)
            for groups in partitions(shape, shape.size, self.conditions):
                self.meter.charge(0)
                if merged := quotient(shape, groups, self.conditions):
                    sums[self._maps(self._canonical(merged))] += moebius([len(g) for g in groups])
            self._embeddings[shape] = {table: c for table, c in sums.items() if c}
        return self._embeddings[shape]
