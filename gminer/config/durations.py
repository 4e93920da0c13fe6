"""Lengths of time as people type them: 90s, 10m or 1h30m."""

import re
from fractions import Fraction

SECONDS_OF: dict[str, int | Fraction] = {
    "": 1,
    "ms": Fraction(1, 1000),
    "s": 1,
    "m": 60,
    "min": 60,
    "h": 3600,
    "d": 86_400,
    "w": 604_800,
}
_PART = re.compile(r"((?:\d+\.?\d*|\.\d+)(?:e[-+]?\d\d?)?)\s*(min|ms|[smhdw]|$)\s*")


def seconds_of(text: str) -> Fraction | None:
    """Return a duration, or None if the text is none. A bare number counts as it is."""
    text = text.strip().lower()[:100]
    if not text or _PART.sub("", text):
        return None
    return Fraction(sum(Fraction(size) * SECONDS_OF[unit] for size, unit in _PART.findall(text)))


def has_unit(text: str) -> bool:
    return any(unit for _, unit in _PART.findall(text.lower()))
