"""Tables with a count for each vertex: what has been planned, and their exact values."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import count
from math import isqrt, prod
from typing import NamedTuple

import numpy as np

from gminer.counting.conditions import Conditions
from gminer.counting.cores import run
from gminer.counting.kernels.arithmetic import TOO_LARGE, Arithmetic
from gminer.counting.kernels.evaluate import SUM
from gminer.counting.program import Core, Job, Listing, Program, with_inputs
from gminer.counting.shapes import Shape
from gminer.matching.remainders import combined
from gminer.work import Meter

BYTES_OF_TABLES = 64 << 20  # that are made together, unless a single count needs more
BYTES_OF_VECTORS = 64 << 20  # on each thread
FEWEST_TABLES, MOST_TABLES = 64, 1024  # whatever their bytes: too few would share no work
FEWEST_VECTORS = 32


class Table(NamedTuple):
    shape: Shape
    jobs: list[Job]  # their sum

    @property
    def inputs(self) -> set[int]:
        return {table for factors in self.shape.factors for table in factors}


class Tables:
    """A table is known by its number, and depends only on tables with lower numbers."""

    def __init__(self, conditions: Conditions, meter: Meter, threads: int) -> None:
        self.conditions, self.meter, self.threads = conditions, meter, threads
        self.planned: list[Table] = []
        self._programs: dict[Core, Program] = {}
        self._n = conditions.index.n_vertices

    def program(self, shape: Shape, size: int, listing: Listing | None = None) -> Program:
        """The program of the core that the first `size` vertices of a shape make."""
        ties = tuple([row[:size] for row in shape.ties[:size]])
        bare = Shape(shape.domains[:size], ties, ((),) * size)
        core = Core(bare, listing or Listing((0,) * size))
        if core not in self._programs:
            self._programs[core] = Program(core, self.conditions)
        return self._programs[core]

    def add(self, shape: Shape, jobs: list[Job]) -> int:
        self.planned.append(Table(shape, jobs))
        return len(self.planned) - 1

    def needs(self, tables: Iterable[int]) -> set[int]:
        return with_inputs(tables, self.planned)

    def values(self, tables: Iterable[int]) -> Iterator[tuple[int, np.ndarray]]:
        """Yield each table with its exact values, in any order, holding few of them at a time."""
        most = min(max(BYTES_OF_TABLES // (8 * self._n), FEWEST_TABLES), MOST_TABLES)
        batch: list[int] = []
        held: set[int] = set()
        for table in tables:
            needed = self.needs([table])
            if batch and len(held) + len(needed - held) > most:
                yield from self._exact(batch)
                batch, held = [], set()
            batch.append(table)
            held |= needed
        yield from self._exact(batch)

    def _exact(self, tables: list[int]) -> Iterator[tuple[int, np.ndarray]]:
        """What 64 bits can't hold is made again modulo primes, and put together from those."""
        large = []
        for table, values in self._made(tables, 0):
            if values.max() < TOO_LARGE:
                yield table, values
            else:
                large.append(table)
        known = {table: np.zeros(self._n, object) for table in large}
        modulus, primes = 1, _primes()
        while known:
            prime = next(primes)
            for table, values in self._made(list(known), prime):
                known[table] = combined(known[table], modulus, values, prime)
                if modulus * prime > self._bound(table):
                    yield table, known.pop(table)
            modulus *= prime

    def _bound(self, table: int) -> int:
        """No entry is higher: each vertex has at most the choices that any neighbour gives it."""
        shape, conditions = self.planned[table].shape, self.conditions
        bound = prod(self._bound(factor) for factors in shape.factors for factor in factors)
        for head in range(shape.size):
            tails = [tail for tail in range(shape.size) if shape.ties[tail][head]]
            fans = [conditions.fan(shape.domains[t], shape.channel(t, head)) for t in tails]
            bound *= max([1, *(fan.most for fan in fans)])
            bound *= prod(max(conditions.ties[shape.ties[t][head]].ways) for t in tails if t < head)
        return bound

    def _made(self, wanted: list[int], prime: int) -> Iterator[tuple[int, np.ndarray]]:
        arithmetic = Arithmetic(prime, TOO_LARGE // (self._n + 1))
        waiting = sorted(self.needs(wanted))
        row = {table: at for at, table in enumerate(waiting)}
        values = np.zeros((len(row), self._n), np.int64)
        while waiting:
            unmade = set(waiting)
            ready = [table for table in waiting if not self.planned[table].inputs & unmade]
            # Single edges cost little, and with them done more of the dear tables run together.
            ready = [table for table in ready if self.planned[table].shape.size <= 2] or ready
            for jobs in self._batches(ready):
                run(jobs, values, row, arithmetic, self.meter, self.threads)
            waiting = sorted(unmade - set(ready))
        return ((table, values[row[table]]) for table in wanted)

    def _batches(self, tables: list[int]) -> Iterator[list[tuple[int, Job]]]:
        """Jobs that list the same core run together, as far as their vectors and outputs fit."""
        by_program: dict[Program, list[tuple[int, Job]]] = defaultdict(list)
        for table in tables:
            for job in self.planned[table].jobs:
                by_program[job.program].append((table, job))
        most = max(BYTES_OF_VECTORS // (12 * self._n), FEWEST_VECTORS)
        for program, jobs in by_program.items():
            batch: list[tuple[int, Job]] = []
            held: set[int] = set()
            for table, job in jobs:
                vectors = {s for s in program.needs(job.results) if program.steps[s].code < SUM}
                if batch and len(batch) + len(held | vectors) > max(most, 2 * len(vectors)):
                    yield batch
                    batch, held = [], set()
                batch.append((table, job))
                held |= vectors
            yield batch


def _primes() -> Iterator[int]:
    """The primes below 2**31, falling."""
    divisors = np.arange(2, isqrt(1 << 31) + 1)
    return (number for number in count((1 << 31) - 1, -2) if (number % divisors).all())
