"""Counts that 64 bits can't hold, put together from their remainders (the Chinese theorem)."""

import math
from collections.abc import Callable

import numpy as np

FIRST_MODULUS = 1 << 62


def combined(counts: np.ndarray, known: int, remainders: np.ndarray, modulus: int) -> np.ndarray:
    """From counts modulo `known`, and modulo a coprime `modulus`, those modulo the product."""
    counts = counts.astype(object)
    return counts + (remainders - counts) * pow(known, -1, modulus) % modulus * known


def from_remainders(remainders: Callable[[int], tuple[np.ndarray, float]]) -> np.ndarray:
    """Return exact counts, given a function of a modulus that also has a ceiling on their sum."""
    known = modulus = FIRST_MODULUS
    counts, ceiling = remainders(modulus)
    while known <= 2 * ceiling:
        modulus -= 1
        if math.gcd(known, modulus) == 1:
            counts = combined(counts, known, remainders(modulus)[0], modulus)
            known *= modulus
    return counts
