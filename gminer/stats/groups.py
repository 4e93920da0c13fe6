"""`--by`: the groups of a table's rows, and the differences of their plain means."""

from contextlib import suppress
from itertools import combinations

import numpy as np
import pyarrow as pa

from gminer.config.stats import EstimateOptions
from gminer.errors import InputError
from gminer.stats.clusters import Clusters
from gminer.stats.intervals import weighted_moments
from gminer.stats.results import Difference
from gminer.stats.source import Examples
from gminer.tables import Table
from gminer.tables.arrays import places_by_code, to_numpy
from gminer.tables.spelling import first_spellings

MAX_GROUPS = 1_000
MAX_PAIRED = 6  # groups: of more, each is compared with the largest only


def split(table: Table, by: str) -> dict[str, np.ndarray]:
    """Return the rows of each group, in the order of the names. Empty cells are the group ""."""
    column = table.find(by, "--by")
    cells = table.column(column).dictionary_encode()
    spellings, group_of = np.unique(first_spellings(cells.dictionary), return_inverse=True)
    if len(spellings) > MAX_GROUPS:
        raise InputError(
            f"{table.origin}: {table.title(column)!r} has {len(spellings):,} different values, "
            f"and --by takes up to {MAX_GROUPS:,}. Name a column with fewer."
        )
    names = cells.dictionary.take(pa.array(spellings)).to_pylist()
    rows = places_by_code(group_of[to_numpy(cells.indices)])
    groups = dict(zip(names, rows, strict=True))
    names.sort()
    with suppress(ValueError):
        names = sorted(names, key=lambda name: float(name or "-inf"))
    return {name: groups[name] for name in names}


def differences(
    examples: Examples, values: np.ndarray, groups: dict[str, np.ndarray], settings: EstimateOptions
) -> tuple[Difference, ...]:
    pairs = list(combinations(groups, 2))
    if len(groups) > MAX_PAIRED:
        largest = max(groups, key=lambda name: len(groups[name]))
        pairs = [(name, largest) for name in groups if name != largest]
    means = {
        name: weighted_moments(values[rows], np.ones(len(rows)))[0] for name, rows in groups.items()
    }
    found = []
    for group, other in pairs:
        rows = np.sort(np.concatenate((groups[group], groups[other])))
        is_first = np.isin(rows, groups[group])
        clusters = Clusters(examples.hypergraph(settings, rows), values[rows])
        clustered = clusters.difference(is_first * 1.0, ~is_first * 1.0)
        difference = means[group] - means[other]
        low = high = p_value = None
        if clustered and clustered.standard_error:  # two constant groups prove nothing
            margin = clustered.margin(settings.confidence)
            low, high, p_value = difference - margin, difference + margin, clustered.p_value
        found.append(Difference(group, other, difference, low, high, p_value))
    return tuple(found)
