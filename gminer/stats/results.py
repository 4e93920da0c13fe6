"""What `weights` and `estimate` return. Their fields are those of `--json`."""

from dataclasses import asdict, dataclass, field, fields
from typing import Any

import numpy as np
import pyarrow as pa

from gminer.stats.assumption import Check

ASSUMPTION = (
    "Objects are drawn independently, who meets whom doesn't depend on them, "
    "and a row's value depends only on its own objects and its own noise."
)


@dataclass(frozen=True, eq=False)
class Summary:
    scheme: str
    effective_sample_size: float  # proved of these very weights
    upper: float  # no weights of this scheme do better
    exact: bool  # the two are within 1e-6, relative
    interval_sample_size: float  # Σw over the largest load: what the tail bounds may use
    rows: int
    objects: int
    max_degree: int
    notes: tuple[str, ...] = field(repr=False)  # what was assumed in reading the table

    def to_dict(self) -> dict[str, Any]:
        return {each.name: getattr(self, each.name) for each in fields(self) if each.repr}


@dataclass(frozen=True, eq=False)
class Weights(Summary):
    """A weight for each row, in the table's order. It can be passed as `sample_weight`."""

    weights: np.ndarray = field(repr=False)
    input_table: pa.Table = field(repr=False)

    def __len__(self) -> int:
        return self.rows

    def __getitem__(self, rows: Any) -> Any:
        return self.weights[rows]

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        return np.array(self.weights, dtype=dtype, copy=copy)

    @property
    def table(self) -> pa.Table:
        """The table with a `weight` column."""
        return with_columns(self.input_table, {"weight": self.weights})[0]


@dataclass(frozen=True)
class Difference:
    """The plain mean of `group`, less that of `other`."""

    group: str
    other: str
    difference: float
    clustered_low: float | None
    clustered_high: float | None
    p_value: float | None


@dataclass(frozen=True, eq=False)
class Estimate(Summary):
    """A weighted mean and the plain one. What the data and the options can't give is None."""

    mean: float
    standard_error_bound: float | None
    confidence: float
    guaranteed: bool  # `low` and `high` are given, and the data don't reject the assumption
    low: float | None
    high: float | None
    inequality: str | None
    sample_variance: float
    approximate_low: float | None
    approximate_high: float | None
    naive_mean: float
    naive_low: float | None
    naive_high: float | None
    clustered_low: float | None
    clustered_high: float | None
    clustered_standard_error: float | None
    clustered_degrees_of_freedom: float | None
    assumption_p_value: float
    check: Check = field(repr=False)
    dropped_rows: int
    assumption: str = ASSUMPTION
    groups: dict[str, "Estimate"] = field(default_factory=dict, repr=False)
    differences: tuple[Difference, ...] = field(default=(), repr=False)

    def to_dict(self) -> dict[str, Any]:
        record = super().to_dict()
        if self.groups:
            record["groups"] = {name: group.to_dict() for name, group in self.groups.items()}
            record["differences"] = [asdict(each) for each in self.differences]
        return record


def with_columns(table: pa.Table, added: dict[str, np.ndarray]) -> tuple[pa.Table, dict[str, str]]:
    """Append columns. One that had such a name stays under a new one, and the map says which."""
    names, renamed = list(table.column_names), {}
    for at, name in enumerate(table.column_names):
        if name in added:
            new_name = f"input_{name}"
            while new_name in names:
                new_name = f"input_{new_name}"
            names[at] = renamed[name] = new_name
    table = table.rename_columns(names)
    for name, values in added.items():
        table = table.append_column(name, pa.array(values))
    return table, renamed
