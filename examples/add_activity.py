"""Give the occurrences of a pattern a value to estimate, as a join with vertex data would.

    python examples/add_activity.py OCCURRENCES.csv OUT.csv

Each vertex is active with the chance 0.6, apart from the graph. The new column `all_active` is 1
where every vertex of an occurrence is, so its true mean for three vertices is 0.6³ = 0.216.
"""

import csv
import random
import sys
from functools import cache
from pathlib import Path


@cache
def is_active(vertex):
    return random.Random(vertex).random() < 0.6


def add_activity(source, target):
    with (
        Path(source).open(newline="", encoding="utf-8") as old,
        Path(target).open("w", newline="", encoding="utf-8") as new,
    ):
        rows, writer = csv.DictReader(old), csv.writer(new)
        columns = [name for name in rows.fieldnames if name != "weight"]
        writer.writerow([*columns, "all_active"])
        for row in rows:
            vertices = [row[name] for name in columns]
            writer.writerow([*vertices, int(all(map(is_active, vertices)))])


if __name__ == "__main__":
    add_activity(*sys.argv[1:])
