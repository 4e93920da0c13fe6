"""Print a year of random payments, with rings hidden among them.

    python examples/plant_rings.py > payments.csv

In 25 rings, money goes round four accounts within an hour. As many decoys go round a minute too
slowly, and as many in the wrong order. The column `note` says which payments were planted.
"""

import csv
import random
import sys
from datetime import datetime, timedelta

ACCOUNTS, PAYMENTS, RINGS = 2000, 60_000, 25
MINUTES = {"ring": (0, 5, 30, 60), "slow": (0, 5, 30, 61), "disorder": (0, 30, 5, 60)}


def payments(rng):
    def moment():
        return datetime(2024, 1, 1) + timedelta(seconds=rng.randrange(365 * 86400))

    for _ in range(PAYMENTS):
        yield moment(), *rng.sample(range(ACCOUNTS), 2), ""
    unused = rng.sample(range(ACCOUNTS), ACCOUNTS)
    for note, minutes in [*MINUTES.items()] * RINGS:
        ring, start = [unused.pop() for _ in minutes], moment()
        for payer, payee, minute in zip(ring, ring[1:] + ring[:1], minutes, strict=True):
            yield start + timedelta(minutes=minute), payer, payee, note


if __name__ == "__main__":
    rng, writer = random.Random(1), csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(["payer", "payee", "date", "amount", "note"])
    for date, payer, payee, note in sorted(payments(rng)):
        writer.writerow([payer, payee, date, rng.randrange(10, 9000), note])
