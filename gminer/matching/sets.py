"""Sets of vertices as the kernels take them, a bit each, and as numpy does, a flag each."""

import numpy as np


def as_sets(flags: np.ndarray) -> np.ndarray:
    """Turn (…, vertices) flags into (…, words) bits, which always have some to spare."""
    packed = np.packbits(flags, axis=-1, bitorder="little")
    sets = np.zeros((*flags.shape[:-1], flags.shape[-1] // 64 + 1), np.int64)
    sets.view(np.uint8)[..., : packed.shape[-1]] = packed
    return sets


def as_flags(sets: np.ndarray) -> np.ndarray:
    return np.unpackbits(sets.view(np.uint8), axis=-1, bitorder="little").view(bool)
