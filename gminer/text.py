"""Users' text, made safe to show."""


def printable(text: str) -> str:
    """Spell out control characters, so that a label can't steer the terminal."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def counted(number: int, one: str, many: str = "") -> str:
    """Return "1 edge" or "1,200 edges"."""
    return f"{number:,} {one if number == 1 else many or one + 's'}"
