"""What a text stands for: the same id in another encoding, or no value at all.

An accent may be one character or two, and a space may be a no-break one. Such texts are compared
as equal, but one of the user's own spellings is kept, so that results still join with their data.
"""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gminer.tables.arrays import among, matches, positions_in, take, to_numpy

MISSING = frozenset({"", "-", ".", "?", "\\n", "na", "n/a", "#n/a", "nan", "nat", "none", "null"})
# What opens a last row that sums up the others.
TOTALS = r"(?i)^((grand )?totals?|sum|all|average|mean|gesamt|summe|count|edges|rows|end of \w+):?$"
# What a formula that failed leaves in its cell, in spreadsheets of the commoner languages.
SPREADSHEET_ERROR = (
    r"#(?:N/[ABD]|NV|Н/Д|[¡¿]?(?:DIV/0|DEEL/0|ДЕЛ/0|VALUE|VALEUR|VALORE?|WERT|WAARDE|ЗНАЧ|REF|RIF"  # noqa: RUF001
    r"|BEZUG|VERW|ССЫЛКА|NAME|NOME?|NOMBRE|NAAM|ИМЯ|N[UÚ]M|ZAHL|GETAL|ЧИСЛО|NULL?|NULO|LEEG|ПУСТО"
    r"|SPILL|CALC|FIELD|BLOCKED|CONNECT|BUSY|UNKNOWN|ERROR)[!?])"
)
NO_ID = "is a spreadsheet's error, not an id. Mend the cell, or delete the row."


def is_spreadsheet_error(ids: pa.Array) -> np.ndarray:
    """Flag the likes of #REF!. As one id, they would join rows that are unrelated."""
    is_marked = to_numpy(pc.starts_with(ids, "#"))
    if not is_marked.any():
        return is_marked
    is_error = matches(ids, f"^{SPREADSHEET_ERROR}$")
    has_hashtags = (is_marked & ~is_error).any()
    return is_error & ~matches(ids, r"^#\w+$") if has_hashtags else is_error


def is_missing(values: pa.Array) -> np.ndarray:
    """Flag the cells that stand for no number or date. As ids and labels they are plain text."""
    return among(pc.ascii_lower(values), MISSING)


def first_spellings(values: pa.Array) -> np.ndarray:
    """For each of these distinct values, return the position of the first that reads the same."""
    comparable = as_seen(values)
    return np.arange(len(values)) if comparable is values else positions_in(comparable, comparable)


def respelled(values: pa.Array, known: pa.Array) -> pa.Array:
    """Spell each value as `known` does, or else as the first value that reads the same."""
    both = pa.concat_arrays([known, values])
    comparable = as_seen(both)
    if comparable is both:
        return values
    return take(both, positions_in(comparable[len(known) :], comparable))


def as_seen(values: pa.Array) -> pa.Array:
    """Spell alike what no reader can tell apart. Plain ASCII is returned as it is."""
    if to_numpy(pc.string_is_ascii(values)).all():
        return values
    return pc.replace_substring_regex(pc.utf8_normalize(values, "NFD"), r"\p{Zs}", " ")
