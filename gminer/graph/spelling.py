"""Texts that no reader could tell apart, which must not become two ids or two labels.

An accent may be one character or two, and a space may be a no-break one. Such texts are compared
as equal, but one of the user's own spellings is kept, so that results still join with their data.
"""

import unicodedata

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gminer.tables.arrays import positions_in, take, texts, to_arrow, to_numpy


def first_spellings(values: pa.Array) -> np.ndarray:
    """For each of these distinct values, return the position of the first that reads the same."""
    comparable = _comparable(values)
    return np.arange(len(values)) if comparable is values else positions_in(comparable, comparable)


def respelled(values: pa.Array, known: pa.Array) -> pa.Array:
    """Spell each value as `known` does, or else as the first value that reads the same."""
    both = pa.concat_arrays([known, values])
    comparable = _comparable(both)
    if comparable is both:
        return values
    return take(both, positions_in(comparable[len(known) :], comparable))


def _comparable(values: pa.Array) -> pa.Array:
    """Return `values` itself if each has its usual spelling already."""
    odd = to_arrow(~to_numpy(pc.string_is_ascii(values)))
    written = values.filter(odd).to_pylist()
    usual = [unicodedata.normalize("NFC", value).replace("\xa0", " ") for value in written]
    return values if usual == written else pc.replace_with_mask(values, odd, texts(usual))
