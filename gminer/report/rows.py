"""A result: one pattern with the proved bounds of its support."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

import pyarrow as pa

from gminer.patterns.canonical import count_automorphisms, pattern_id
from gminer.patterns.notation import in_reading_order, to_text
from gminer.patterns.pattern import Pattern

if TYPE_CHECKING:
    from gminer.measures.registry import Verdict


class Significance(NamedTuple):
    """A support against those in rewired graphs. A z-score is None where they don't vary."""

    null_mean: float | None
    z_score: float | None
    p_value: float | None
    q_value: float | None
    count_z_score: float | None


@dataclass(frozen=True)
class Row:
    """`support` ≤ the true value ≤ `upper`. The counts are None where they were not made."""

    id: str
    pattern: Pattern
    measure: str
    support: float
    upper: float | None
    exact: bool
    images: int | None
    embeddings: int | None
    undecided: bool  # whether it reaches the threshold is open, as a solver met its limit
    significance: Significance | None = field(default=None, kw_only=True)

    @classmethod
    def of_form(cls, form: Pattern, measure: str, verdict: "Verdict") -> "Row":
        """The row of a mined pattern, which is in canonical form and has no wildcards."""
        bounds, images = verdict.bounds, verdict.bounds.images
        embeddings = None if images is None else images * count_automorphisms(form)
        return cls(
            pattern_id(form),
            in_reading_order(form),
            measure,
            *bounds.stated(),
            images,
            embeddings,
            verdict.undecided,
        )

    @property
    def n_vertices(self) -> int:
        return self.pattern.n_vertices

    @property
    def n_edges(self) -> int:
        return self.pattern.n_edges

    def to_dict(self) -> dict[str, Any]:
        """The row as `--json` prints it, which is also a valid pattern file."""
        names = self.pattern.names
        return {
            "id": self.id,
            "pattern": to_text(self.pattern),
            "n_vertices": self.n_vertices,
            "n_edges": self.n_edges,
            "measure": self.measure,
            "support": self.support,
            "upper": self.upper,
            "exact": self.exact,
            "images": self.images,
            "embeddings": self.embeddings,
            "undecided": self.undecided,
            **(self.significance._asdict() if self.significance else {}),
            "vertices": dict(zip(names, self.pattern.labels, strict=True)),
            "edges": [
                [names[a], names[b]] if label is None else [names[a], names[b], label]
                for a, b, label in self.pattern.edges
            ],
        }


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
        "vertices": pa.map_(pa.string(), pa.string()),
        "edges": pa.list_(pa.list_(pa.string())),
    }
)


def to_table(rows: Iterable[Row]) -> pa.Table:
    records = [row.to_dict() for row in rows]
    for record in records:
        if (record["embeddings"] or 0) >> 63:
            record["embeddings"] = None  # a star of 21 leaves has more than a column can hold
    return pa.Table.from_pylist(records, SCHEMA)
