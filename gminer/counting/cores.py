"""Runs jobs: the matcher's search lists their core, and a kernel counts all the rest."""

from collections.abc import Iterator
from itertools import product

import numpy as np

from gminer.counting.conditions import Channel, Conditions
from gminer.counting.kernels import evaluate as op
from gminer.counting.kernels.arithmetic import TOO_LARGE, Arithmetic
from gminer.counting.kernels.cores import list_images
from gminer.counting.program import NOTHING, Core, Job, Step
from gminer.counting.shapes import Shape
from gminer.counting.threads import on_threads
from gminer.matching.kernels.backtrack import Induced
from gminer.matching.kernels.plan import Plan, plan_in_order
from gminer.matching.matcher import Matcher
from gminer.matching.sets import as_sets
from gminer.patterns.pattern import Pattern
from gminer.work import Meter

ANY_VERTEX = Pattern((None,), ())
IMAGES_OF_A_BATCH = 1 << 15
PIECES_OF_A_THREAD = 24
STEPS_WORTH_A_THREAD = 200_000


def run(
    jobs: list[tuple[int, Job]],
    values: np.ndarray,
    row: dict[int, int],
    arithmetic: Arithmetic,
    meter: Meter,
    threads: int,
) -> None:
    """Add jobs of one program to their tables. `row` says where in `values` each table is."""
    program = jobs[0][1].program
    core, conditions = program.core, program.conditions
    channels: dict[Channel, int] = {}
    plan = _search_plan(core, conditions, channels)
    outputs = list(dict.fromkeys(table for table, _ in jobs))
    steps, first_step = _assemble(jobs, outputs, row, channels, arithmetic)
    adjacency, kinds = conditions.adjacency(list(channels))
    ways = _ways(list(channels), adjacency.start, kinds, conditions, arithmetic)
    machine = op.Machine(steps, first_step, adjacency, ways, values, arithmetic, meter.stop.flag)
    matcher = Matcher(
        conditions.index, ANY_VERTEX, IMAGES_OF_A_BATCH, meter, induced=core.listing.induced
    )
    space = matcher.space(matcher.domains)._replace(adjacency=adjacency)
    if core.listing.induced:
        space = space._replace(induced=_induced(core.shape, matcher.induced))
    work = sum(program.costs[s] for s in program.needs(r for _, job in jobs for r in job.results))
    if work + sum(program.images) < STEPS_WORTH_A_THREAD and core.shape.size < 3:
        threads = 1
    pieces = _pieces(core, conditions, PIECES_OF_A_THREAD * threads if threads > 1 else 1)
    n, codes = values.shape[1], steps[:, op.CODE]
    n_vectors, n_lists = int((codes < op.SUM).sum()), int((codes == op.NARROW).sum())

    def share(_: int) -> np.ndarray:
        memory = op.Memory(
            np.zeros((n_vectors, n), np.int64),
            np.empty((n_vectors, n + 1), np.uint32),
            np.empty((n_lists, len(conditions.pairs.neighbours) + 1), np.uint32),
            np.zeros(len(steps), np.int64),
            np.zeros((len(outputs), n), np.int64),
        )
        images = np.empty((IMAGES_OF_A_BATCH, core.shape.size), np.int32)
        for piece in pieces:
            part, cursor = space._replace(domains=np.array(piece)), np.zeros_like(images[0])
            while cursor[0] >= 0:
                op.evaluate(machine, memory, images[: list_images(part, plan, cursor, images)])
                meter.charge(0)
        return memory.output

    for output in on_threads(share, threads):
        for table, more in zip(outputs, output, strict=True):
            total = values[row[table]] + more
            prime = arithmetic.prime
            values[row[table]] = total % prime if prime else np.minimum(total, TOO_LARGE)


def _search_plan(core: Core, conditions: Conditions, channels: dict[Channel, int]) -> Plan:
    """The channels that the search follows are added to `channels`."""
    shape = core.shape
    links = [
        (earlier, depth, channels.setdefault(shape.channel(earlier, depth), len(channels)))
        for depth in range(shape.size)
        for earlier in range(depth)
        if shape.ties[earlier][depth]
    ]
    # The arcs keep to their slopes anyway, but the search can then leave room for later twins.
    lower = [
        below | sum(1 << other for other, tie in enumerate(ties) if conditions.ties[tie].slope < 0)
        for below, ties in zip(core.listing.lower, shape.ties, strict=True)
    ]
    return plan_in_order(
        np.array(links, np.int64).reshape(-1, 3),
        np.array(lower),
        np.arange(shape.size),
    )


def _pieces(core: Core, conditions: Conditions, wanted: int) -> Iterator[tuple[np.ndarray, ...]]:
    """Deal out the first domain, and the next ones too if it is small. Threads may share this."""
    parts = []
    for domain in core.shape.domains:
        members, hands = conditions.domains[domain], min(wanted, conditions.sizes[domain])
        wanted = -(-wanted // hands)
        if hands == 1:
            parts.append([members])
            continue
        vertices = conditions.members(domain)
        hand_of = np.full(conditions.index.n_vertices, -1, np.int16)
        hand_of[vertices] = np.arange(len(vertices))[::-1] % hands  # the largest hub goes first
        parts.append([as_sets(hand_of == hand) for hand in range(hands)])
    return product(*parts)


def _assemble(
    jobs: list[tuple[int, Job]],
    outputs: list[int],
    row: dict[int, int],
    channels: dict[Channel, int],
    arithmetic: Arithmetic,
) -> tuple[np.ndarray, np.ndarray]:
    """Return the kernel's steps, and the first of each level."""
    program = jobs[0][1].program
    needed = sorted(program.needs(result for _, job in jobs for result in job.results))
    by_code = sorted(needed, key=lambda step: program.steps[step].code)
    place = {step: at for at, step in enumerate(by_code)}

    def line(step: Step, result: int) -> list[int]:
        code, inputs, depth, extra, reach = step
        if isinstance(extra, Channel):
            extra = channels.setdefault(extra, len(channels))
        elif code in (op.SCALE, op.LOOK_UP):
            extra = row[extra]
        elif code == op.CONSTANT:
            extra = _reduced(extra, arithmetic.prime, TOO_LARGE)
        arguments = [*(place[earlier] for earlier in inputs), 0, 0, 0][:3]
        if depth != NOTHING:
            arguments[2] = depth
        return [code, result, *arguments, extra, reach]

    needed.sort(key=program.levels.__getitem__)
    lines = [line(program.steps[step], place[step]) for step in needed]
    for table, job in jobs:
        code = op.CREDIT if job.vector == NOTHING else op.CREDIT_ALL
        lines.append(line(Step(code, tuple(job.results), job.depth, outputs.index(table)), 0))
    levels = [program.levels[step] for step in needed]
    return np.array(lines), np.searchsorted(levels, range(len(program.images)))


def _reduced(value: int, prime: int, ceiling: int) -> int:
    if prime:
        return value and (value - 1) % prime + 1
    return value if abs(value) < ceiling else ceiling


def _ways(
    channels: list[Channel],
    start: np.ndarray,
    kinds: np.ndarray,
    conditions: Conditions,
    arithmetic: Arithmetic,
) -> np.ndarray:
    if not any(conditions.is_weighted(tie) for tie, _ in channels):
        return np.zeros(0, np.int64)
    table = [[_reduced(w, *arithmetic) for w in conditions.ties[tie].ways] for tie, _ in channels]
    channel_of = np.repeat(np.arange(len(start) - 1) % len(channels), np.diff(start))
    return np.array(table)[channel_of, kinds]


def _induced(shape: Shape, lists: Induced) -> Induced:
    """The ties already forbid further edges between the vertices that they join."""
    any_number = 1 << 40
    between = np.where(np.array(shape.ties) != 0, any_number, 0)
    return lists._replace(between=between)
