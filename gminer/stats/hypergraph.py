"""Examples as a hypergraph: objects are its vertices, and each distinct set of them is an edge.

Objects are numbered in the order of their text and edges in the order of their objects. Solvers
therefore see the same problem, and choose the same optimum, however the rows are ordered.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gminer.errors import InputError
from gminer.lp import incidence
from gminer.lp.columns import Columns
from gminer.tables.arrays import to_numpy
from gminer.tables.spelling import as_seen

NO_OBJECT = -1


class Mentions(NamedTuple):
    """What one column of a table names: row `rows[i]` has the object `ids[i]`."""

    column: str
    rows: np.ndarray
    ids: pa.Array


class Weighting(NamedTuple):
    """Weights on edges, their effective sample size, and a bound on the scheme's best size."""

    weights: np.ndarray
    size: float
    upper: float


@dataclass(frozen=True)
class Hypergraph:
    edges: Columns
    edge_of: np.ndarray  # (rows,)
    part_of: np.ndarray  # (objects,) the column that names each, if the data is k-partite
    n_parts: int
    populations: tuple[str, ...]  # the title of each
    population_of: np.ndarray  # (objects,)
    not_partite: str | None  # why the data is not k-partite
    notes: tuple[str, ...]

    @property
    def n_rows(self) -> int:
        return len(self.edge_of)

    @cached_property
    def copies(self) -> np.ndarray:
        """The number of rows on each edge."""
        return np.bincount(self.edge_of)

    @cached_property
    def lengths(self) -> np.ndarray:
        """The number of objects of each edge."""
        return np.diff(self.edges.start)

    @cached_property
    def max_degree(self) -> int:
        """ω, the most rows that share one object."""
        return round(incidence.loads(self.edges, self.copies).max(initial=1))

    def bounded_size(self, edge_weights: np.ndarray) -> float:
        """Σw once the weights are scaled to be vertex-bounded (Definition 5.9)."""
        # A row without objects still has its own noise, which it loads by its own weight.
        heaviest_row = (edge_weights / self.copies).max()
        peak = incidence.loads(self.edges, edge_weights).max(initial=heaviest_row)
        return float(edge_weights.sum() / peak)

    def share(self, edge_weights: np.ndarray) -> np.ndarray:
        """Divide each edge's weight equally among its rows."""
        return (edge_weights / self.copies)[self.edge_of]

    def tuples(self, chosen: np.ndarray) -> np.ndarray:
        """Return the object in each part, (chosen, parts), for the edges `chosen`.

        Each empty cell gets a new number: it stands for an object that no other row has.
        """
        if self.not_partite:
            raise InputError(
                f"MinVar and the worst-case variance need k-partite data, but {self.not_partite}. "
                "Use FMN weights, which suit any data."
            )
        edges = self.edges.take(chosen)
        table = np.full((len(chosen), self.n_parts), NO_OBJECT, np.int32)
        table[incidence.owners(edges), self.part_of[edges.entries]] = edges.entries
        empty = table == NO_OBJECT
        table[empty] = edges.n_resources + np.arange(empty.sum())
        return table


def build_hypergraph(columns: Sequence[Mentions], n_rows: int, shared: bool) -> Hypergraph:
    """`shared` makes all columns one population. Otherwise each has objects of its own."""
    columns = sorted(columns, key=lambda mentions: mentions.column)
    populations = [columns] if shared else [[mentions] for mentions in columns]
    numbered, notes, n_objects = [], [], 0
    for population in populations:
        ids = pa.concat_arrays([mentions.ids for mentions in population]).dictionary_encode()
        names = as_seen(ids.dictionary)
        rank = to_numpy(pc.rank(names, tiebreaker="dense")).astype(np.int32) - 1
        numbered.append((n_objects + rank)[to_numpy(ids.indices)])
        n_objects += int(rank.max(initial=-1)) + 1
        notes += _lookalikes(names)
    objects = np.concatenate(numbered)
    rows = np.concatenate([mentions.rows for mentions in columns])
    parts = np.repeat(
        np.arange(len(columns), dtype=np.int32), [len(mentions.rows) for mentions in columns]
    )
    part_of = np.zeros(n_objects, np.int32)
    part_of[objects] = parts

    edges, edge_of = incidence.distinct_sets(rows, objects, n_rows, n_objects)
    reason = _why_not_partite(columns, objects, parts, part_of)
    titles = tuple(",".join(mentions.column for mentions in each) for each in populations)
    population_of = np.zeros_like(part_of) if shared else part_of
    return Hypergraph(
        edges, edge_of, part_of, len(columns), titles, population_of, reason, tuple(notes)
    )


def _lookalikes(names: pa.Array) -> list[str]:
    """Point out ids that may be one object, typed twice. They stay apart: ids are text."""
    if pc.all(pc.ascii_is_decimal(names)).as_py() is not False:
        return []
    names = names.unique()
    folded = pc.utf8_rtrim(pc.utf8_lower(pc.utf8_normalize(names, "NFKD")), ".")
    kinds = to_numpy(folded.dictionary_encode().indices)
    sizes = np.bincount(kinds)
    if sizes.max() == 1:
        return []
    one, other = names.take(np.flatnonzero(kinds == sizes.argmax())[:2]).to_pylist()
    return [
        f"Ids such as {one!r} and {other!r} are two objects. If they are one, spell them alike."
    ]


def _why_not_partite(
    columns: Sequence[Mentions], objects: np.ndarray, parts: np.ndarray, part_of: np.ndarray
) -> str | None:
    strays = np.flatnonzero(part_of[objects] != parts)
    if len(strays):
        at = strays[0]
        name = pa.chunked_array([mentions.ids for mentions in columns])[at].as_py()
        first, second = columns[parts[at]].column, columns[part_of[objects[at]]].column
        return f"the object {name!r} is in both {first!r} and {second!r}"
    for part, mentions in enumerate(columns):
        same_cell = np.diff(mentions.rows) == 0
        if (same_cell & (np.diff(objects[parts == part]) != 0)).any():
            return f"a cell of {mentions.column!r} holds several objects"
    return None
