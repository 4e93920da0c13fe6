"""Counts in 64 bits: exact up to a ceiling at which they stick, or else modulo a prime.

A count that has stuck stays so in every sum and product, so one look at a result tells whether it
has to be made again from remainders. A remainder runs from 1 to the prime, and leaves 0 to mean
that there is nothing.
"""

from typing import NamedTuple

from gminer.compiled import inner

TOO_LARGE = 1 << 61


class Arithmetic(NamedTuple):
    prime: int  # below 2**31, or 0
    ceiling: int  # of a vector's entries: so low that a sum over all the vertices can't overflow


@inner
def reduced(arithmetic: Arithmetic, entry: int) -> int:
    """A sum of a vector's entries, as such an entry."""
    if arithmetic.prime and entry > arithmetic.prime:
        return (entry - 1) % arithmetic.prime + 1
    return entry if arithmetic.prime else min(entry, arithmetic.ceiling)


@inner
def product(arithmetic: Arithmetic, one: int, other: int) -> int:
    """The product of two entries of vectors."""
    if (one | other) >> 31 and float(one) * float(other) > TOO_LARGE:
        return arithmetic.ceiling
    return reduced(arithmetic, one * other)


@inner
def as_number(arithmetic: Arithmetic, entry: int) -> int:
    """A sum of a vector's entries, as a single number. Those have the ceiling TOO_LARGE."""
    if arithmetic.prime:
        return reduced(arithmetic, entry)
    return TOO_LARGE if entry >= arithmetic.ceiling else entry


@inner
def plus_product(arithmetic: Arithmetic, total: int, one: int, other: int) -> int:
    """`total + one * other` for single numbers, which may be negative unless there is a prime."""
    if arithmetic.prime:
        return reduced(arithmetic, total + one * other)
    # A sum that has stuck must not come down again when something is taken from it.
    if total >= TOO_LARGE or abs(float(one) * float(other)) >= TOO_LARGE:
        return TOO_LARGE
    total += one * other
    return total if abs(total) < TOO_LARGE else TOO_LARGE
