"""Tables that would pass for an edge list, and give a wrong graph if they were read as one."""

import re
from dataclasses import replace

import numpy as np
import pyarrow as pa

from gminer.errors import InputError
from gminer.graph.listing import are_distinct
from gminer.tables import Table
from gminer.tables.arrays import among, blank, matches, positions_in, whole_numbers
from gminer.tables.fields import BLANKS

_SAMPLE_ROWS = 2000
_REMARK_MARKS = ("//", "/*", "--")
_FOOTER = r"(?i)^((grand )?totals?|sum|count|edges|rows|end of \w+):?$"


def without_size_line(table: Table) -> Table:
    """Drop a first row that counts the vertices and edges: `n`, `n m` or `n n m`."""
    if len(table) < 2 or table.widths is None or table.widths[0] > 3:
        return table
    first = table.pick(np.arange(1))
    sizes = [whole_numbers(first.column(i)) for i in range(table.widths[0])]
    counts = [int(size[0]) for size in sizes if size is not None]
    n_rows = len(table) - 1
    if len(counts) < len(sizes) or (len(counts) > 1 and counts[-1] != n_rows):
        return table
    rest = table.pick(np.arange(1, len(table)))
    ids = pa.concat_arrays([rest.column(0), rest.column(1)])
    numbers, n_ids = whole_numbers(ids), len(ids.unique())
    top = n_ids if numbers is None else int(numbers.max())
    declared = max(counts[:2] if len(counts) == 3 else counts[:1])
    stands_out = table.widths[0] not in table.widths[1:] or numbers is None
    if len(counts) == 3 and not stands_out and counts[0] != counts[1]:
        return table
    if len(counts) == 1:
        fits = stands_out and declared in (n_ids, top, top + 1, n_rows)
    else:
        fits = declared == n_ids or (declared >= top and (stands_out or n_rows > top + 1))
    if not fits:
        return table
    if len(counts) == 2 and not stands_out and n_rows <= top + 1:
        if declared < top or n_rows < 2:
            return table
        raise table.error(
            0,
            "this could be an edge, or the numbers of vertices and edges. "
            "Give --no-header to read it, or --header to skip it.",
        )
    note = f"Line {table.lines[0]} was skipped: it gives the graph's size."
    if declared > n_ids and declared != n_rows:
        note += f" Of its {declared:,} vertices, only the {n_ids:,} that have an edge were read."
    notes = (*(note for note in table.notes if not note.startswith("No header")), note)
    width = int(table.widths[1:].max())
    return replace(rest, names=table.names[:width], notes=notes)


def check_shape(table: Table) -> None:
    """Refuse a matrix, and lists of neighbours."""
    width, widths = len(table.names), table.widths
    if widths is None or width < 3:
        return
    if width - len(table) in (0, 1) and (widths == width).all():
        is_named = table.column(0).to_pylist() == list(table.names[1:])
        binary = r"^[01](\.0*(e\+0+)?)?$"
        if is_named or all(matches(table.column(i), binary).all() for i in range(width)):
            raise InputError(
                f"{table.origin}: this looks like an adjacency matrix. Write one edge a row, "
                "or give --format edgelist if it has."
            )
    if any(table.names[:2]) or widths.min() == widths.max():
        return
    if widths.max() > 3 and are_distinct(table.column(0)):
        row = int(widths.argmax())
        longest = table.pick(np.array([row]))
        extra = pa.concat_arrays([longest.column(i) for i in range(2, min(widths[row], 50))])
        if matches(extra, r"^\d+$").all() or _share_among_ids(extra, table, (0, 1)) >= 0.5:
            raise table.error(
                row,
                "this could be an edge, or a vertex with its neighbours. "
                "Give --format edgelist or --format adjlist.",
            )


def check_rows(table: Table, ends: tuple[int, int], by_position: bool) -> None:
    """Refuse rows whose two ends are not what they seem."""
    sample = table.pick(np.arange(min(len(table), _SAMPLE_ROWS)))
    columns = [sample.column(position) for position in ends]
    for plain, position, dotted in zip(columns[::-1], ends, columns, strict=True):
        filled = ~blank(dotted)
        is_float = matches(dotted, r"^\d+\.0$")[filled]
        if len(is_float) > 2 and is_float.all() and whole_numbers(plain) is not None:
            raise sample.error(
                int(filled.argmax()),
                f"the ids in column {table.title(position)} end in .0 and the others don't, "
                "so they would be different vertices. Save both columns as whole numbers.",
            )
    if not by_position or table.widths is None or table.widths.max() < 3:
        return
    middle, last = columns[1], sample.column(2)
    if (
        len(sample) > 1
        and len(middle.unique()) < len(last.unique())
        and not matches(middle, r"^\d+$").any()
        and not _share_among_ids(middle, sample, (0, 2))
        and _share_among_ids(last.unique(), sample, (0,)) >= 0.3
        and not matches(last, r"^\d$").all()
    ):
        raise InputError(
            f"{table.origin}: column {table.title(1)} looks like the edges' label, not their "
            "target. Give --target 3 --edge-label 2 if it is, or else --target 2."
        )


def check_remarks(table: Table, headers: tuple[tuple[str, str], ...]) -> None:
    """Refuse a row that is a remark, a footer, or the header of a second file that was appended."""
    if len(table) < 3 or len(table.names) < 2:
        return
    first, second = table.column(0), table.column(1)
    starts = [spelled for start, _ in headers for spelled in (start, start.title())]
    suspects = np.flatnonzero(among(first, [*_REMARK_MARKS, *starts]))[:_SAMPLE_ROWS].tolist()
    for row in [*suspects, len(table) - 1]:
        cells = first[row].as_py(), second[row].as_py()
        is_header = row and (cells[0].lower(), cells[1].lower()) in headers
        is_footer = re.match(_FOOTER, cells[0]) and among(first, cells[:1]).sum() == 1
        is_odd = cells[0] in _REMARK_MARKS or is_header or is_footer
        if is_odd and not among(second, cells[:1]).any():
            raise table.error(
                row,
                f"{' '.join(cells)[:60]!r} looks like a remark or a header, not an edge. "
                "Delete it or start it with #, or give --format edgelist if it is an edge.",
            )


def check_spaces(table: Table) -> None:
    """Refuse what looks like ids with spaces in them: `Oslo New York` among rows of two."""
    widths = table.widths
    if widths is None or table.delimiter != BLANKS or not widths.min() == 2 < widths.max():
        return
    wide = table.pick(np.flatnonzero(widths > 2))
    third = wide.column(2)
    # A label stays in its column. The second word of an id turns up in the first two as well.
    ids = pa.concat_arrays([table.column(0), table.column(1)])
    strays = (positions_in(third, ids) >= 0) & ~matches(third, r"^[-+.\d]")
    strays |= matches(wide.column(1), r"^\p{Lu}\p{Ll}") & matches(third, r"^\p{Lu}\p{Ll}")
    if strays.any():
        raise wide.error(
            int(strays.argmax()),
            'the row has more than two ids. Put "quotes" around ids that hold spaces, '
            "or give --format adjlist, or --edge-label 3 or none.",
        )


def _share_among_ids(values: pa.Array, table: Table, columns: tuple[int, ...]) -> float:
    ids = pa.concat_arrays([table.column(position) for position in columns])
    return float((positions_in(values, ids) >= 0).mean())
