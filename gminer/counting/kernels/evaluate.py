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

# Steps that make a vector. u, v and w are vectors, and d is a depth of the core.
NARROW = 0  # (u, v, -, channel): for each tail that u has, a list of its heads that v has
ARCS = 1  # (-, -, d, channel): the arcs of the core's vertex
MEET = 2  # (u, -, d, channel): u times those arcs
PUSH = 3  # (u, -, w, channel): for each head, the sum of u over its tails
PULL = 4  # (u, v, w, channel): for each tail that v has, the sum of u over its heads
TIMES = 5  # (u, v, -, -)
SCALE = 6  # (u, -, -, table): u times a table
# Steps that make a number. x, y and z are numbers.
SUM = 7  # (u, -, -, -)
ENTRY = 8  # (u, -, d, -): u at the core's vertex
LOOK_UP = 9  # (-, -, d, table): a table at the core's vertex
CONSTANT = 10  # (-, -, -, value)
PLUS_PRODUCT = 11  # (x, y, z, -): x + y * z
# Steps that add to a table of the output.
CREDIT = 12  # (x, -, d, output): x, at the core's vertex
CREDIT_ALL = 13  # (x, u, -, output): x times u

# Which of a channel's arcs a step follows: all, those to lower ranks than the core's first vertex,
# or those that the step w has kept.
ALL, BELOW_THE_ROOT, NARROWED = 0, 1, 2

CODE, RESULT, FIRST, SECOND, THIRD, EXTRA, REACH = range(7)
BISECT_FROM = 24  # arcs for each vertex that is sought among them


class Machine(NamedTuple):
    """In the numbering of results, those of NARROW come first, and then the other vectors."""

    steps: np.ndarray  # (steps, 7) by rising level
    first_step: np.ndarray  # (core,) of each level
    adjacency: Adjacency  # with a slot for each channel
    ways: np.ndarray  # (arcs,) what each counts for, or empty if that is 1
    tables: np.ndarray  # (tables, vertices)
    arithmetic: Arithmetic
    stop: np.ndarray


class Memory(NamedTuple):
    """One thread's."""

    entries: np.ndarray  # (vectors, vertices). NARROW's are ranges of `lists`, 32 bits an end
    members: np.ndarray  # (vectors, vertices + 1) uint32, those whose entries are not 0
    lists: np.ndarray  # (narrowings, arcs + 1) uint32
    numbers: np.ndarray  # (results,) a number, or how many members a vector has
    output: np.ndarray  # (outputs, vertices)


class Arcs(NamedTuple):
    """The arcs that a step follows."""

    heads: np.ndarray
    ranges: np.ndarray  # (vertices,) if they are NARROWED
    reach: int
    channel: int
    root: int


@kernel
def evaluate(machine: Machine, memory: Memory, cores: np.ndarray) -> None:
    """cores: (images, core) the vertex at each depth."""
    _evaluate(machine, memory, cores)


@inner
def _evaluate(machine: Machine, memory: Memory, cores: np.ndarray) -> None:
    numbers, arithmetic = memory.numbers, machine.arithmetic
    for row in range(len(cores)):
        if machine.stop[0]:
            return
        core, level = cores[row], 0
        while row and core[level] == cores[row - 1, level]:
            level += 1
        for line in range(unsigned(machine.first_step[level]), unsigned(len(machine.steps))):
            step = machine.steps[line]
            code, result, extra = step[CODE], unsigned(step[RESULT]), step[EXTRA]
            a, b, c = unsigned(step[FIRST]), unsigned(step[SECOND]), unsigned(step[THIRD])
            if code == PLUS_PRODUCT:
                numbers[result] = plus_product(arithmetic, numbers[a], numbers[b], numbers[c])
            elif code == ENTRY:
                numbers[result] = as_number(arithmetic, memory.entries[a, unsigned(core[c])])
            elif code == CREDIT:
                _credit(arithmetic, memory.output[extra], unsigned(core[c]), numbers[a], 1)
            elif code < SUM:
                numbers[result] = _vector(machine, memory, step, core)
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
def _vector(machine: Machine, memory: Memory, step: np.ndarray, core: np.ndarray) -> int:
    """Make a vector in place of its last value, and return how many members it has."""
    code, result = step[CODE], unsigned(step[RESULT])
    u, v, w = unsigned(step[FIRST]), unsigned(step[SECOND]), unsigned(step[THIRD])
    entries, members = memory.entries[result], memory.members[result]
    for at in range(unsigned(memory.numbers[result])):
        entries[members[at]] = 0
    arcs = Arcs(machine.adjacency.neighbours, entries, step[REACH], step[EXTRA], signed(core[0]))
    if arcs.reach == NARROWED:
        arcs = Arcs(memory.lists[w], memory.entries[w], NARROWED, 0, 0)
    if code == NARROW:
        return _narrow(machine, memory, arcs, result, u, v)
    if code == PUSH:
        return _push(machine, memory, arcs, result, u)
    arithmetic, size = machine.arithmetic, 0
    if code <= MEET:
        begin, end = _range(machine, arcs, core[w])
        if code == MEET:
            size = _common(memory, u, arcs.heads, begin, end, members)
        else:
            size = signed(end - begin)
        for at in range(unsigned(size)):
            arc = unsigned(members[at]) if code == MEET else begin + at
            entry = memory.entries[u, arcs.heads[arc]] if code == MEET else 1
            if len(machine.ways):
                entry = product(arithmetic, entry, machine.ways[arc])
            entries[arcs.heads[arc]], members[at] = entry, arcs.heads[arc]
        return size
    if code == TIMES and memory.numbers[u] < memory.numbers[v]:
        u, v = v, u
    over = u if code == SCALE else v
    other = machine.tables[step[EXTRA]] if code == SCALE else memory.entries[u]
    for at in range(unsigned(memory.numbers[over] if memory.numbers[u] else 0)):
        vertex = memory.members[over, at]
        if code == PULL:
            entry = reduced(arithmetic, _pull(machine, memory, arcs, u, vertex))
        else:
            entry = product(arithmetic, memory.entries[over, vertex], other[vertex])
        entries[vertex], members[unsigned(size)] = entry, vertex
        size += entry != 0
    return size


@inner
def _common(
    memory: Memory, u: int, heads: np.ndarray, begin: int, end: int, found: np.ndarray
) -> int:
    """Write the arcs of a range whose heads u has, with no branch, as none could be predicted."""
    size = 0
    if signed(end - begin) > BISECT_FROM * memory.numbers[u]:
        for at in range(unsigned(memory.numbers[u])):
            arc = _arc_to(heads, begin, end, memory.members[u, at])
            found[unsigned(size)] = arc
            size += arc >= 0
    else:
        for at in range(begin, end):
            found[unsigned(size)] = at
            size += memory.entries[u, heads[at]] != 0
    return size


@inner
def _narrow(machine: Machine, memory: Memory, arcs: Arcs, result: int, u: int, v: int) -> int:
    lists, filled = memory.lists[result], signed(0)
    for at in range(unsigned(memory.numbers[u])):
        tail = memory.members[result, at] = memory.members[u, at]
        begin, end = _range(machine, arcs, tail)
        more = _common(memory, v, arcs.heads, begin, end, lists[filled:])
        memory.entries[result, tail] = filled << 32 | filled + more
        filled += more
    for at in range(unsigned(filled)):
        lists[at] = arcs.heads[lists[at]]
    return memory.numbers[u]


@inner
def _push(machine: Machine, memory: Memory, arcs: Arcs, result: int, u: int) -> int:
    entries, members, size = memory.entries[result], memory.members[result], 0
    for at in range(unsigned(memory.numbers[u])):
        tail = memory.members[u, at]
        entry = share = memory.entries[u, tail]
        for arc in range(*_range(machine, arcs, tail)):
            if len(machine.ways) and arcs.reach != NARROWED:
                share = product(machine.arithmetic, entry, machine.ways[arc])
            head = arcs.heads[arc]
            before = entries[head]
            entries[head], members[unsigned(size)] = before + share, head
            size += before == 0
    for at in range(unsigned(size)):
        entries[members[at]] = reduced(machine.arithmetic, entries[members[at]])
    return size


@inner
def _pull(machine: Machine, memory: Memory, arcs: Arcs, u: int, tail: int) -> int:
    heads, entries, total = arcs.heads, memory.entries[u], 0
    begin, end = _range(machine, arcs, tail)
    if len(machine.ways) and arcs.reach != NARROWED:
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
def _range(machine: Machine, arcs: Arcs, tail: int) -> tuple[int, int]:
    if arcs.reach == NARROWED:
        ends = arcs.ranges[unsigned(tail)]
        return unsigned(ends >> 32), unsigned(ends & 0xFFFFFFFF)
    start, slot = machine.adjacency.start, signed(tail) * machine.adjacency.slots + arcs.channel
    begin, end = signed(start[unsigned(slot)]), signed(start[unsigned(slot + 1)])
    if arcs.reach == BELOW_THE_ROOT and begin < end and arcs.heads[unsigned(end - 1)] >= arcs.root:
        end = bisect(arcs.heads, begin, end, arcs.root)
    return unsigned(begin), unsigned(end)


@inner
def _arc_to(heads: np.ndarray, begin: int, end: int, head: int) -> int:
    """The arc of a range that has this head, or -1."""
    arc = bisect(heads, signed(begin), signed(end), signed(head))
    return arc if arc < signed(end) and heads[unsigned(arc)] == head else -1
