"""The orders in which a run's rows can be listed."""

import math

import pyarrow as pa
import pyarrow.compute as pc

from gminer.errors import InputError, suggest
from gminer.results import Significance, tested_columns

ORDERS = ("support", "images", "n_vertices", "n_edges")


def most_notable_first(table: pa.Table, by: str) -> pa.Array:
    """Return the places of the rows, by a column and then by support."""
    if by not in (orders := (*ORDERS, *_figures(table))):
        raise InputError(
            f"These results can't be sorted by {by[:40]!r}: choose from {', '.join(orders)}."
            f"{suggest(by, orders)}"
        )
    way = "ascending" if by.endswith(("p_value", "p_below", "q_value")) else "descending"
    keys = [(by, way), ("support", "descending")]
    if by == "images":
        lead = _images(table)
    elif by.endswith("z_score") and "count_null_deviation" in orders:
        lead = _is_infinitely_above(table, by)
    else:
        return pc.sort_indices(table, keys)
    return pc.sort_indices(table.append_column("lead", lead), [("lead", "descending"), *keys])


def _figures(table: pa.Table) -> list[str]:
    """The columns of the tests that were made. Where no rewiring differs, no z-score is finite."""
    filled = tested_columns(table)
    return [
        name
        for name in Significance._fields
        if name in table.column_names
        and (not table.num_rows or name in filled or name.replace("z_score", "p_value") in filled)
    ]


def _images(table: pa.Table) -> pa.ChunkedArray:
    """A row without a count has more than τ, and so than any with one."""
    images = table["images"].cast(pa.float64(), safe=False)
    if "large_images" in table.column_names:
        images = pc.coalesce(images, table["large_images"].cast(pa.float64()))
    return images.fill_null(math.inf)


def _is_infinitely_above(table: pa.Table, z_score: str) -> pa.ChunkedArray:
    """A table has null for an infinite z-score, and the p-value tells on which side it lies."""
    is_above = pc.less(table[z_score.replace("z_score", "p_value")], 1)
    return pc.and_(table[z_score].is_null(), is_above)
