"""Runs a program on each listed image of a core, and so counts the ways to place all the rest.

A step makes a sparse vector over the vertices, or a number. Its level is the last vertex of the
core that it depends on, so an image that begins like the one before it runs only the last steps.
"""

from typing import NamedTuple

import numpy as np

from gminer.compiled import inner, kernel, signed, unsigned
from gminer.counting.kernels.arithmetic import (
    Arithmetic,
    as_number,
    plus_product,
    product,
    reduced,
)
from gminer.matching.kernels.adjacency import Adjacency, bisect

# Steps that make a vector. u and v are vectors, and d is a depth of the core.
ARCS = 0  # (-, -, d, channel): the arcs of the core's vertex
MEET = 1  # (u, -, d, channel): u times those arcs
PUSH = 2  # (u, -, -, channel): for each head, the sum of u over its tails
PULL = 3  # (u, v, -, channel): for each tail that v has, the sum of u over its heads
TIMES = 4  # (u, v, -, -)
SCALE = 5  # (u, -, -, table): u times a table
# Steps that make a number. x, y and z are numbers.
SUM = 6  # (u, -, -, -)
ENTRY = 7  # (u, -, d, -): u at the core's vertex
LOOK_UP = 8  # (-, -, d, table): a table at the core's vertex
CONSTANT = 9  # (-, -, -, value)
PLUS_PRODUCT = 10  # (x, y, z, -): x + y * z
# Steps that add to a table of the output.
CREDIT = 11  # (x, -, d, output): x, at the core's vertex
CREDIT_ALL = 12  # (x, u, -, output): x times u

BISECT_FROM = 24  # arcs for each vertex that is sought among them


class Machine(NamedTuple):
    """Steps that make vectors come first in the numbering of results."""

    steps: np.ndarray  # (steps, 6) code, result, and the four arguments; by rising level
    first_step: np.ndarray  # (core,) of each level
    adjacency: Adjacency  # with a slot for each channel
    ways: np.ndarray  # (arcs,) what each counts for, or empty if that is 1
    tables: np.ndarray  # (tables, vertices)
    arithmetic: Arithmetic
    stop: np.ndarray


class Memory(NamedTuple):
    """One thread's."""

    entries: np.ndarray  # (vectors, vertices)
    members: np.ndarray  # (vectors, vertices + 1) uint32, those whose entries are not 0
    numbers: np.ndarray  # (results,) a number, or how many members a vector has
    output: np.ndarray  # (outputs, vertices)


@kernel
def evaluate(machine: Machine, memory: Memory, cores: np.ndarray) -> None:
    """cores: (images, core) the vertex at each depth."""
    _evaluate(machine, memory, cores)


@inner
def _evaluate(machine: Machine, memory: Memory, cores: np.ndarray) -> None:
    steps, numbers, arithmetic = machine.steps, memory.numbers, machine.arithmetic
    for row in range(len(cores)):
        if machine.stop[0]:
            return
        core, level = cores[row], 0
        while row and core[level] == cores[row - 1, level]:
            level += 1
        for step in range(unsigned(machine.first_step[level]), unsigned(len(steps))):
            code, result, extra = steps[step, 0], unsigned(steps[step, 1]), steps[step, 5]
            a, b, c = unsigned(steps[step, 2]), unsigned(steps[step, 3]), unsigned(steps[step, 4])
            if code == PLUS_PRODUCT:
                numbers[result] = plus_product(arithmetic, numbers[a], numbers[b], numbers[c])
            elif code == ENTRY:
                numbers[result] = as_number(arithmetic, memory.entries[a, unsigned(core[c])])
            elif code == CREDIT:
                _credit(arithmetic, memory.output[extra], unsigned(core[c]), numbers[a], 1)
            elif code < SUM:
                numbers[result] = _vector(machine, memory, code, result, a, b, core[c], extra)
            elif code == SUM:
                total = 0
                for at in range(unsigned(numbers[a])):
                    total += memory.entries[a, memory.members[a, at]]
                numbers[result] = as_number(arithmetic, total)
            elif code == LOOK_UP:
                numbers[result] = machine.tables[extra, core[c]]
            elif code == CONSTANT:
                numbers[result] = extra
            else:
                for at in range(unsigned(numbers[b])):
                    vertex = memory.members[b, at]
                    entry = as_number(arithmetic, memory.entries[b, vertex])
                    _credit(arithmetic, memory.output[extra], vertex, numbers[a], entry)


@inner
def _credit(arithmetic: Arithmetic, table: np.ndarray, vertex: int, one: int, other: int) -> None:
    table[vertex] = plus_product(arithmetic, table[vertex], one, other)


@inner
def _vector(
    machine: Machine, memory: Memory, code: int, result: int, u: int, v: int, tail: int, extra: int
) -> int:
    """Make a vector in place of its last value, and return how many members it has."""
    entries, members = memory.entries[result], memory.members[result]
    for at in range(unsigned(memory.numbers[result])):
        entries[members[at]] = 0
    if code == PUSH:
        return _push(machine, memory, entries, members, u, extra)
    arithmetic, heads, size = machine.arithmetic, machine.adjacency.neighbours, 0
    if code == ARCS or code == MEET:  # noqa: SIM109 (a tuple compiles to a loop)
        begin, end = _arcs(machine, tail, extra)
        # The arcs are chosen first, and with no branch, as it could not be predicted.
        if code == ARCS:
            for at in range(begin, end):
                members[unsigned(size)] = at
                size += 1
        elif signed(end - begin) > BISECT_FROM * memory.numbers[u]:
            for at in range(unsigned(memory.numbers[u])):
                arc = _arc_to(heads, begin, end, memory.members[u, at])
                members[unsigned(size)] = arc
                size += arc >= 0
        else:
            for at in range(begin, end):
                members[unsigned(size)] = at
                size += memory.entries[u, heads[at]] != 0
        for at in range(unsigned(size)):
            head = heads[members[at]]
            entry = 1 if code == ARCS else memory.entries[u, head]
            if len(machine.ways):
                entry = product(arithmetic, entry, machine.ways[members[at]])
            entries[head], members[at] = entry, head
        return size
    if code == TIMES and memory.numbers[u] < memory.numbers[v]:
        u, v = v, u
    over = u if code == SCALE else v
    other = machine.tables[extra] if code == SCALE else memory.entries[u]
    for at in range(unsigned(memory.numbers[over])):
        vertex = memory.members[over, at]
        if code == PULL:
            entry = reduced(arithmetic, _pull(machine, memory, u, vertex, extra))
        else:
            entry = product(arithmetic, memory.entries[over, vertex], other[vertex])
        entries[vertex], members[unsigned(size)] = entry, vertex
        size += entry != 0
    return size


@inner
def _push(
    machine: Machine, memory: Memory, entries: np.ndarray, members: np.ndarray, u: int, channel: int
) -> int:
    heads, size = machine.adjacency.neighbours, 0
    for at in range(unsigned(memory.numbers[u])):
        tail = memory.members[u, at]
        entry = share = memory.entries[u, tail]
        for arc in range(*_arcs(machine, tail, channel)):
            if len(machine.ways):
                share = product(machine.arithmetic, entry, machine.ways[arc])
            head = heads[arc]
            before = entries[head]
            entries[head], members[unsigned(size)] = before + share, head
            size += before == 0
    for at in range(unsigned(size)):
        entries[members[at]] = reduced(machine.arithmetic, entries[members[at]])
    return size


@inner
def _pull(machine: Machine, memory: Memory, u: int, tail: int, channel: int) -> int:
    heads, entries, total = machine.adjacency.neighbours, memory.entries[u], 0
    begin, end = _arcs(machine, tail, channel)
    if len(machine.ways):
        for arc in range(begin, end):
            total += product(machine.arithmetic, entries[heads[arc]], machine.ways[arc])
    elif signed(end - begin) > BISECT_FROM * memory.numbers[u]:
        for at in range(unsigned(memory.numbers[u])):
            head = memory.members[u, at]
            total += entries[head] * (_arc_to(heads, begin, end, head) >= 0)
    else:
        for arc in range(begin, end):
            total += entries[heads[arc]]
    return total


@inner
def _arcs(machine: Machine, tail: int, channel: int) -> tuple[int, int]:
    start, slot = machine.adjacency.start, signed(tail) * machine.adjacency.slots + channel
    return unsigned(start[unsigned(slot)]), unsigned(start[unsigned(slot + 1)])


@inner
def _arc_to(heads: np.ndarray, begin: int, end: int, head: int) -> int:
    """The arc of a range that has this head, or -1."""
    arc = bisect(heads, signed(begin), signed(end), signed(head))
    return arc if arc < signed(end) and heads[unsigned(arc)] == head else -1
