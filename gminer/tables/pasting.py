"""A line of text for each row of a batch, made with no Python for each word."""

from collections.abc import Sequence
from itertools import accumulate

import numpy as np

from gminer.tables.kernels.paste import paste
from gminer.vectors import VECTOR_BYTES

Field = tuple[Sequence[str], np.ndarray]  # words, and (rows, items) codes. The code -1 is no word


def pasted(separator: str, *fields: Field) -> list[str]:
    """Join each row's items, of which each is a word from every field. No word has a line end."""
    n_rows, n_items = fields[0][1].shape
    if not n_items:
        return [""] * n_rows
    words = [separator, "\n", *(word for its, _ in fields for word in ("", *its))]
    codes = np.zeros((n_rows, n_items, len(fields) + 1), np.int32)
    firsts = accumulate((len(its) + 1 for its, _ in fields), initial=3)
    for at, ((_, its_codes), first) in enumerate(zip(fields, firsts, strict=False)):
        codes[:, :, at] = its_codes + first
    codes[:, -1, -1] = 1
    encoded = [word.encode() for word in words]
    bounds = np.cumsum([0, *map(len, encoded)])
    vocabulary = np.frombuffer(b"".join(encoded) + bytes(VECTOR_BYTES), np.uint8)
    return str(paste(vocabulary, bounds, codes.ravel()).data, "utf-8").split("\n")[:-1]
