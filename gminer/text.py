"""Users' text, made safe to show."""


def printable(text: str) -> str:
    """Spell out control characters, so that a label can't steer the terminal."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def counted(number: int, one: str, many: str = "") -> str:
    """Return "1 edge" or "1,200 edges"."""
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def listed(items: list[str], most: int = 6, word: str = "and") -> str:
    """Return "a, b and c", or "a, b and 7 more" if there are over `most`."""
    if len(items) > most:
        items = [*items[:most], f"{len(items) - most:,} more"]
    return f" {word} ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))
