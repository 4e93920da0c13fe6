"""What a file or an object says about a graph, before the options are applied."""

from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from gminer.tables import Table
from gminer.tables.arrays import blank, matches, numerals, to_numpy
from gminer.tables.fields import Rows
from gminer.tables.model import table_of

MAX_DECLARED_VERTICES = 50_000_000


@dataclass(frozen=True, eq=False)
class Listing:
    edges: Table
    ends: tuple[int, int] = (0, 1)  # the columns of sources and targets
    vertices: Table | None = None  # ids in the first column, then attributes
    directed: bool = False
    two_way: np.ndarray | None = None  # (edges,) flags: two arcs, if the graph is directed
    edge_label: int | None = None  # the column that the format defines as labels
    vertex_label: int | None = None
    aliases: pa.Array | None = None  # (vertices,) other ids, which a labels file may use
    names: pa.Array | None = None  # (vertices,) text to show
    parts: np.ndarray | None = None  # (vertices,)
    n_parts: int = 1
    keep_isolated: bool = False
    notes: tuple[str, ...] = ()

    def noting(self, *notes: str) -> "Listing":
        return replace(self, notes=(*self.notes, *notes))


def with_directions(listing: Listing, is_arc: np.ndarray) -> Listing:
    """Apply a direction that is stated edge by edge. One arc makes the graph directed."""
    if is_arc.all() or not is_arc.any():
        return replace(listing, directed=bool(is_arc.any()) if len(is_arc) else listing.directed)
    return replace(listing, directed=True, two_way=~is_arc)


def with_column(table: Table, position: int, values: pa.Array) -> Table:
    return replace(table, column=lambda i: values if i == position else table.column(i))


def are_distinct(values: pa.Array) -> bool:
    """Whether they could serve as ids."""
    return not blank(values).any() and len(values.unique()) == len(values)


def declared_count(rows: Rows, row: int, position: int, limit: int = 10**18) -> int:
    """Return the count that a header line states in this field."""
    word = "".join(rows.row(row)[position : position + 1])
    if not (word.isascii() and word.isdecimal()):
        raise rows.error(row, f"field {position + 1} must be a count, not {word[:40]!r}. Mend it.")
    if len(word) > 18 or int(word) > limit:
        raise rows.error(row, f"the count {word[:40]} is over the limit of {limit:,}.")
    return int(word)


def numbered_vertices(origin: str, count: int, line: int) -> Table:
    """Return the vertices 1 to `count`, which one line declared."""
    ids = numerals(np.arange(1, count + 1))
    return table_of(origin, {"id": ids}, np.broadcast_to(line, count))


def vertex_numbers(table: Table, position: int, count: int) -> np.ndarray:
    """Return a column of a format that numbers its vertices from 1 to `count`."""
    column = table.column(position)
    wrong = ~matches(column, r"^\d{1,18}$")
    if not wrong.any():
        numbers = to_numpy(column.cast(pa.int64()))
        wrong = (numbers < 1) | (numbers > count)
        if not wrong.any():
            return numbers
    row = int(wrong.argmax())
    raise table.error(
        row,
        f"{column[row].as_py()[:40]!r} is not a vertex from 1 to {count:,}. "
        "Mend the line, or the declared number of vertices.",
    )
