"""One text from many words of a small vocabulary."""

import numpy as np

from gminer.compiled import inner, kernel, unsigned
from gminer.vectors import VECTOR_BYTES, copy_items


@kernel
def paste(words: np.ndarray, bounds: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """Return the words with these `codes`. Word i has the bytes from `bounds[i]` to the next.

    `words` has VECTOR_BYTES to spare at its end.
    """
    length = 0
    for code in codes:
        length += bounds[unsigned(code + 1)] - bounds[unsigned(code)]
    text = np.empty(length + VECTOR_BYTES, np.uint8)
    _fill(words, bounds, codes, text)
    return text[:length]


@inner
def _fill(words: np.ndarray, bounds: np.ndarray, codes: np.ndarray, text: np.ndarray) -> None:
    filled = 0
    for code in codes:
        begin, end = bounds[unsigned(code)], bounds[unsigned(code + 1)]
        copy_items(words, begin, end - begin, text, filled)
        filled += end - begin
