"""What a file or an object says about a graph, before the options are applied."""

import shlex
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gminer.tables import Table
from gminer.tables.arrays import blank, matches, numerals, take_or_blank, text, texts, to_numpy
from gminer.tables.fields import Rows
from gminer.tables.model import table_of
from gminer.tables.spelling import is_spreadsheet_error

MAX_DECLARED_VERTICES = 50_000_000
SQL_NULL = "\\N"  # how databases export an empty cell


class Scope(NamedTuple):
    """What the ids of a listing's vertices were made of, for labels files that use the parts."""

    bare: pa.Array  # (vertices,) the ids as they were written
    owners: pa.Array  # (vertices,) the side or the graph
    sides: tuple[str, ...] = ()
    column: str = ""  # the name of the column of graphs


@dataclass(frozen=True, eq=False)
class Listing:
    edges: Table
    ends: tuple[int, int] = (0, 1)  # the columns of sources and targets
    vertices: Table | None = None  # ids in the first column, then attributes
    directed: bool = False
    unless_mutual: bool = False  # it is undirected after all if every arc has its opposite
    is_open: bool = False  # the input says nothing of direction or sides
    two_way: np.ndarray | None = None  # (edges,) flags: two arcs, if the graph is directed
    rows: np.ndarray | None = None  # (edges,) where each stood in the table, if some are left out
    edge_label: int | None = None  # the column that the format defines as labels
    vertex_label: int | None = None
    aliases: pa.Array | None = None  # (vertices,) other ids, which a labels file may use
    names: pa.Array | None = None  # (vertices,) text to show
    parts: np.ndarray | None = None  # (vertices,)
    part_ids: tuple[str, ...] = ()
    classes: tuple[str, ...] = ()
    sides: tuple[str, str] | None = None  # what the two ends are, if their ids are separate
    scope: Scope | None = None
    keep_isolated: bool = False
    notes: tuple[str, ...] = ()

    def end_ids(self) -> list[pa.Array]:
        return [required_ids(self.edges, end, "an edge needs two ids") for end in self.ends]

    def noting(self, *notes: str) -> "Listing":
        return replace(self, notes=(*self.notes, *notes))


def with_directions(listing: Listing, is_arc: np.ndarray) -> Listing:
    """Apply a direction that is stated edge by edge. One arc makes the graph directed."""
    if is_arc.all() or not is_arc.any():
        return replace(listing, directed=bool(is_arc.any()) if len(is_arc) else listing.directed)
    return replace(listing, directed=True, two_way=~is_arc)


def required_ids(table: Table, position: int, need: str, is_vertex: bool = False) -> pa.Array:
    ids = table.column(position) if len(table) else texts([])
    is_error = is_spreadsheet_error(ids)
    if (missing := is_error | blank(ids) | to_numpy(pc.equal(ids, text(SQL_NULL)))).any():
        row = int(missing.argmax())
        test = shlex.quote(f'{table.title(position)}!="{ids[row]}"')
        cure = f"delete the {table.unit}" if is_vertex else f"skip such rows with --where {test}"
        cause = (
            f"{ids[row]} is a spreadsheet's error. Mend" if is_error[row] else "one is missing. Add"
        )
        raise table.error(row, f"{need}, but {cause} it, or {cure}.")
    return ids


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


def numbered_vertices(rows: Rows, row: int, count: int) -> Table:
    """Return the vertices 1 to `count`, which this row declared."""
    ids = numerals(np.arange(1, count + 1))
    return table_of(rows.origin, {"id": ids}, np.broadcast_to(rows.lines[row], count))


def described(vertices: Table, numbers: np.ndarray, details: Table) -> Table:
    """Add the columns of `details`, whose rows are about the vertices with these numbers."""
    rows = np.full(len(vertices), -1)
    rows[numbers - 1] = np.arange(len(numbers))

    def column(position: int) -> pa.Array:
        return take_or_blank(details.column(position - 1), rows) if position else vertices.column(0)

    lines = np.append(details.lines, vertices.lines[:1])[rows]
    return Table(vertices.origin, ("id", *details.names), column, lines)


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
