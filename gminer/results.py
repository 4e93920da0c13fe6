"""What a run gives: rows with proved bounds, and a summary that says whether any are missing."""

import json
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pyarrow as pa

from gminer.errors import InputError
from gminer.patterns.pattern import Label, Pattern
from gminer.text import counted
from gminer.work import UNLIMITED

if TYPE_CHECKING:
    from gminer.patterns.candidates import Wave

ROWS_OF_A_BATCH = 10_000

Record = dict[str, Any]  # a row with every column that its table has, as `--json` prints it
# By a row's notation, which unlike its id also fixes the order of the vertices: the ids of a few
# occurrences one after another, and their names if the graph has any.
Examples = dict[str, tuple[list[str], list[str]]]


class Significance(NamedTuple):
    """A support, and a count of images, against those in rewirings of the graph.

    A z-score is None where the rewirings don't vary. `p_value` and `q_value` are of the upper tail.
    """

    null_mean: float | None
    z_score: float | None
    p_value: float | None
    q_value: float | None
    count_z_score: float | None
    p_below: float | None = None
    count_null_mean: float | None = None
    count_null_deviation: float | None = None
    count_p_value: float | None = None
    count_p_below: float | None = None
    count_q_value: float | None = None


@dataclass(frozen=True)
class Row:
    """`support` ≤ the true value ≤ `upper`. The counts are None where they were not made."""

    id: str
    pattern: Pattern
    measure: str | None  # None in a census without a measure, like `support`
    support: float | None
    upper: float | None
    exact: bool
    images: int | None
    embeddings: int | None
    undecided: bool  # whether it reaches the threshold is open, as a solver met its limit
    significance: Significance | None = field(default=None, kw_only=True)
    name: str | None = field(default=None, kw_only=True)  # of the shape, in a census
    over_tau: bool | None = field(default=None, kw_only=True)  # True if that is why it has no count

    @classmethod
    def of_record(cls, record: Record, directed: bool, tested: bool) -> "Row":
        try:
            place = {name: at for at, name in enumerate(record["vertices"])}
            edges = [(place[e[0]], place[e[1]], e[2] if e[2:] else None) for e in record["edges"]]
        except (LookupError, TypeError):
            raise InputError(f"The row {record['id']} is damaged. Mine again.") from None
        return cls(
            record["id"],
            Pattern(
                tuple(record["vertices"].values()), tuple(edges), directed, (), "timed" in record
            ),
            record["measure"],
            record["support"],
            record["upper"],
            record["exact"],
            record["images"],
            record["embeddings"],
            bool(record.get("undecided")),
            significance=Significance(*map(record.get, Significance._fields)) if tested else None,
            name=record.get("name"),
            over_tau=record.get("over_tau"),
        )

    def _repr_html_(self) -> str:
        from gminer.report.notebook import gallery

        return gallery([self])

    def __getattr__(self, name: str) -> float | None:
        """The fields of the significance test are the row's too, and None if it had no test."""
        if name not in Significance._fields:
            raise AttributeError(f"A row has no attribute {name!r}", name=name, obj=self)
        return getattr(self.significance, name, None)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *Significance._fields]

    @property
    def vertices(self) -> dict[str, Label]:
        return dict(zip(self.pattern.names, self.pattern.labels, strict=True))

    @property
    def edges(self) -> list[list[str]]:
        names = self.pattern.names
        return [
            [names[a], names[b]] if label is None else [names[a], names[b], label]
            for a, b, label in self.pattern.edges
        ]

    @property
    def n_vertices(self) -> int:
        return self.pattern.n_vertices

    @property
    def n_edges(self) -> int:
        return self.pattern.n_edges

    @property
    def timed(self) -> bool | None:
        """Like the column, which only rows of patterns in time have."""
        return self.pattern.timed or None

    @property
    def large_images(self) -> str | None:
        """The digits of a count that is too large for a table's column `images`."""
        return str(self.images) if (self.images or 0) >> 63 else None

    def to_dict(self) -> dict[str, Any]:
        """The row as `--json` prints it, which is also a valid pattern file."""
        return {
            "id": self.id,
            "pattern": str(self.pattern),
            **({"name": self.name} if self.name else {}),
            "n_vertices": self.n_vertices,
            "n_edges": self.n_edges,
            "measure": self.measure,
            "support": self.support,
            "upper": self.upper,
            "exact": self.exact,
            "images": self.images,
            "embeddings": self.embeddings,
            **({"over_tau": True} if self.over_tau else {}),
            "undecided": self.undecided,
            **(self.significance._asdict() if self.significance else {}),
            "vertices": self.vertices,
            "edges": self.edges,
            **({"timed": True} if self.pattern.timed else {}),
        }


class Rows:
    """Rows that the stages pass on together."""

    def __init__(self, *rows: Row) -> None:
        self._rows = rows

    def __len__(self) -> int:
        return len(self._rows)

    def __iter__(self) -> Iterator[Row]:
        return iter(self._rows)

    def json_lines(self) -> list[str]:
        return [json.dumps(row.to_dict()) for row in self]


SCHEMA = pa.schema(
    {
        "id": pa.string(),
        "pattern": pa.string(),
        "n_vertices": pa.int32(),
        "n_edges": pa.int32(),
        "measure": pa.string(),
        "support": pa.float64(),
        "upper": pa.float64(),
        "exact": pa.bool_(),
        "images": pa.int64(),
        "embeddings": pa.int64(),
        "undecided": pa.bool_(),
        **dict.fromkeys(Significance._fields, pa.float64()),
        "name": pa.string(),
        "large_images": pa.string(),
        "over_tau": pa.bool_(),
        "vertices": pa.map_(pa.string(), pa.string()),
        "edges": pa.list_(pa.list_(pa.string())),
    }
)


def schema_of(timed: bool) -> pa.Schema:
    """Rows of patterns in time say so, wherever they go."""
    return SCHEMA.append(pa.field("timed", pa.bool_())) if timed else SCHEMA


def to_table(rows: Iterable[Row], timed: bool = False) -> pa.Table:
    records = []
    for row in rows:
        records.append(record := row.to_dict())
        if (record["embeddings"] or 0) >> 63:
            record["embeddings"] = None  # a star of 21 leaves has more than a column can hold
        if row.large_images:
            record["images"], record["large_images"] = None, row.large_images
    return pa.Table.from_pylist(records, schema_of(timed))


def records(table: pa.Table) -> Iterator[Record]:
    for batch in table.to_batches(ROWS_OF_A_BATCH):
        columns = batch.to_pydict()
        columns["vertices"] = list(map(dict, columns["vertices"]))
        for at, digits in enumerate(columns.pop("large_images", ())):
            if digits is not None:
                columns["images"][at] = int(digits)
        for values in zip(*columns.values(), strict=True):
            yield dict(zip(columns, values, strict=True))


def tested_columns(table: pa.Table) -> list[str]:
    """The columns of `--significance` that hold anything."""
    names = [name for name in Significance._fields if name in table.column_names]
    return [name for name in names if table[name].null_count < table.num_rows]


class Reason(StrEnum):
    """Why patterns may be missing from a run. The texts are those of `run.json`."""

    BUDGET = "budget"
    LOW_THRESHOLD = "low threshold"
    PATTERN_SIZE = "pattern size"
    UNDECIDED = "undecided"
    TAU = "tau"
    TIME_LIMIT = "time limit"
    INTERRUPTED = "interrupted"
    UNFINISHED = "unfinished"  # it is still going, or was killed


BUILT_IN = Reason.BUDGET, Reason.LOW_THRESHOLD  # any limit of the user's lifts these
FROM_OUTSIDE = Reason.TIME_LIMIT, Reason.INTERRUPTED


class Halt(Exception):
    """A stage ends the run early. The `Run`, which alone sets `stopped`, notes the reason."""

    def __init__(self, reason: Reason) -> None:
        self.reason = reason


@dataclass
class Tally:
    """The work on the patterns of one size."""

    candidates: int = 0
    frequent: int = 0
    steps: int = 0
    matching_seconds: float = 0.0
    solving_seconds: float = 0.0

    @classmethod
    def sum(cls, tallies: list["Tally"]) -> "Tally":
        return cls(*map(sum, zip(*(vars(tally).values() for tally in tallies), strict=True)))

    def to_dict(self) -> dict[str, Any]:
        return {
            "candidates": self.candidates,
            "frequent": self.frequent,
            "matching_seconds": round(self.matching_seconds, 4),
            "solving_seconds": round(self.solving_seconds, 4),
        }


@dataclass
class Progress:
    done: int = 0
    total: int = 0
    stage: str = "Significance"
    units: str = "rewirings"

    def __str__(self) -> str:
        return f"{self.stage}: {self.done:,} of {self.total:,} {self.units} done"


@dataclass
class Uncounted:
    patterns: int = 0  # whose images are being counted

    def __str__(self) -> str:
        return f"Counting the images of {counted(self.patterns, 'pattern')}"


@dataclass
class Summary:
    threshold: float
    stopped: Reason | None = Reason.UNFINISHED
    timed: bool = False
    complete_to: int = 0  # the size that has been finished: in vertices or, if `timed`, in events
    searched_to: int = 0  # the same for any of the searches, whose rows a selection may hold back
    rows: int = 0
    undecided: int = 0  # candidates whose bounds stayed on both sides of the threshold
    last_decided: int = UNLIMITED  # the level before the first of those
    steps: int = 0
    seconds: float = 0.0
    nearest: Row | None = None  # the best candidate, if there is no row
    sizes: dict[tuple[int, int], Tally] = field(default_factory=dict)  # by (vertices, edges)
    wave: "Wave | None" = None
    wave_began: float = 0.0
    tally: Tally = field(default_factory=Tally)  # of the current wave
    nulls: Progress = field(default_factory=Progress)  # the rewirings of a significance test
    counting: Uncounted = field(default_factory=Uncounted)
    classes: Progress | None = None  # of a census, as their supports are measured

    @property
    def complete(self) -> bool:
        return self.stopped is None

    @property
    def levels(self) -> list[dict[str, Any]]:
        """For each number of vertices, its totals and the same `by_edges`."""
        levels: dict[int, dict[int, Tally]] = {}
        for (n_vertices, n_edges), tally in list(self.sizes.items()):
            if tally.candidates:
                levels.setdefault(n_vertices, {})[n_edges] = tally
        return [
            {
                "level": level,
                **Tally.sum(list(waves.values())).to_dict(),
                "by_edges": [{"edges": edges, **tally.to_dict()} for edges, tally in waves.items()],
            }
            for level, waves in levels.items()
        ]

    def restart(self, threshold: float) -> None:
        """The search begins again. Its steps go on counting."""
        self.threshold, self.sizes, self.undecided = threshold, {}, 0
        self.last_decided = UNLIMITED

    def begin(self, wave: "Wave") -> None:
        self.tally = self.sizes[wave.n_vertices, wave.n_edges] = Tally()
        self.wave, self.wave_began = wave, time.perf_counter()

    def spend(self, steps: int, matching_seconds: float, solving_seconds: float) -> None:
        self.steps += steps
        self.tally.steps += steps
        self.tally.matching_seconds += matching_seconds
        self.tally.solving_seconds += solving_seconds

    def count(self, is_reported: np.ndarray, is_undecided: np.ndarray) -> None:
        self.tally.candidates += len(is_reported)
        self.tally.frequent += int(np.count_nonzero(is_reported & ~is_undecided))
        self.undecided += int(np.count_nonzero(is_undecided))
        if is_undecided.any() and self.wave:
            self.last_decided = min(self.last_decided, self.size_of(*self.wave.size) - 1)

    def reach(self, level: int) -> None:
        self.complete_to = min(level, self.last_decided)

    def size_of(self, n_vertices: int, n_edges: int) -> int:
        return n_edges if self.timed else n_vertices

    def steps_of_a_parent(self, wave: "Wave") -> float:
        """What a candidate cost in the waves that this one grows from."""
        sizes = [(wave.n_vertices - fewer, wave.n_edges - 1) for fewer in (0, 1)]
        parents = Tally.sum([self.sizes.get(size, Tally()) for size in sizes])
        return parents.steps / max(parents.candidates, 1)
