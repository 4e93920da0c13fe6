"""The column whose mean is wanted."""

import numpy as np
import pyarrow as pa

from gminer.config.stats import LARGEST
from gminer.stats.source import Examples
from gminer.tables.numbers import read_numbers


def read_values(examples: Examples, column: int, decimal: str | None) -> np.ndarray:
    """Return the numbers in `column`, with NaN where one is missing."""
    table, typed = examples.text, examples.typed_column(column)
    if typed is not None and typed.type == pa.float64():
        values = typed.to_numpy(zero_copy_only=False)
    else:
        numbers, missing = read_numbers(table, column, decimal)
        values = np.where(missing, np.nan, numbers)
    table.refuse(column, abs(values) > LARGEST, "is beyond 1e100. Use a larger unit.")
    return values
