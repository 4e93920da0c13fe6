"""Random networks of examples, for simulations (section 4.1 of the thesis).

Who meets whom is drawn here, before and apart from any feature or value. That order is what the
guarantees assume.
"""

from collections.abc import Mapping

import numpy as np


def heavy_tailed_rows(
    rows: int, populations: Mapping[str, int], exponent: float = 1.0, seed: int = 0
) -> dict[str, np.ndarray]:
    """Return a column of object numbers for each population, given by its name and size.

    Object i is drawn in proportion to (i + 1) ** -exponent, so 0 is even and 1 is Zipf's law.
    """
    random = np.random.default_rng(seed)
    columns = {}
    for name, size in populations.items():
        popularity = np.arange(1.0, size + 1) ** -exponent
        columns[name] = random.choice(size, rows, p=popularity / popularity.sum())
    return columns
