"""A few occurrences of each pattern, kept in the result folder so that the graph may move."""

import json
from contextlib import suppress
from itertools import chain

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from gminer.files import replacing
from gminer.graph.model import Graph
from gminer.patterns.pattern import Pattern
from gminer.store.saved import EXAMPLES, Saved
from gminer.tables.arrays import take, texts, to_arrow
from gminer.work import Meter, OutOfWork

EXAMPLES_OF_A_PATTERN = 3
STEPS_OF_A_START = 30_000  # making a plan and calling the kernels
STAMP = b"gminer"

# By a row's notation, which unlike its id also fixes the order of the vertices: the ids of its
# occurrences one after another, and their names if the graph has any.
Examples = dict[str, tuple[list[str], list[str]]]


def search(
    graph: Graph, patterns: dict[str, Pattern], induced: bool, meter: Meter, most_steps: int
) -> Examples:
    """Seek each pattern in turn, for at most `most_steps`, until the meter runs out."""
    from gminer.matching.index import Index
    from gminer.matching.matcher import Matcher

    index = Index.of(graph)
    found: dict[str, np.ndarray] = {}
    with suppress(OutOfWork):
        for notation, pattern in patterns.items():
            meter.charge(STEPS_OF_A_START + graph.n_vertices // 4)  # the list of roots is made
            with meter.at_most(most_steps):
                matcher = Matcher(index, pattern, EXAMPLES_OF_A_PATTERN, meter, induced=induced)
                for images in matcher.passes(EXAMPLES_OF_A_PATTERN):
                    found[notation] = images.ravel()
                    break
    vertices = index.vertex_of[np.concatenate([np.zeros(0, np.int32), *found.values()])]
    ids = take(graph.ids, vertices).to_pylist()
    names = [] if graph.names is None else take(graph.names, vertices).to_pylist()
    ends = np.cumsum([0, *map(len, found.values())]).tolist()
    return {
        notation: (ids[start:end], names[start:end])
        for notation, start, end in zip(found, ends, ends[1:], strict=False)
    }


def can_search_at_once() -> bool:
    """Whether the matcher's kernel is loaded. If it is not, it may take seconds to compile."""
    from gminer.matching.kernels.cycle import cycle

    return bool(getattr(cycle, "signatures", True))


def store(saved: Saved, examples: Examples) -> None:
    columns = {
        "pattern": texts(examples),
        "ids": _lists([ids for ids, _ in examples.values()]),
        "names": _lists([names for _, names in examples.values()]),
    }
    table = pa.Table.from_arrays([*columns.values()], [*columns], metadata={STAMP: _stamp(saved)})
    with replacing(saved.folder / EXAMPLES) as draft:
        pq.write_table(table, draft)


def load(saved: Saved) -> Examples:
    """Return the stored examples, unless they are damaged or those of another run."""
    path = saved.folder / EXAMPLES
    with suppress(OSError, ValueError, KeyError, pa.ArrowException), pq.ParquetFile(path) as file:
        if (file.schema_arrow.metadata or {})[STAMP] == _stamp(saved):
            columns = file.read().to_pydict()
            found = zip(columns["ids"], columns["names"], strict=True)
            return dict(zip(columns["pattern"], found, strict=True))
    return {}


def _lists(lists: list[list[str]]) -> pa.Array:
    offsets = np.cumsum([0, *map(len, lists)], dtype=np.int32)
    return pa.ListArray.from_arrays(to_arrow(offsets), texts(chain.from_iterable(lists)))


def _stamp(saved: Saved) -> bytes:
    """All that decides whether a list of ids is an occurrence, and which names it has."""
    options = saved.facts.options
    return json.dumps([saved.facts.checksum, options.get("induced"), options.get("names")]).encode()
