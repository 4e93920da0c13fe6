"""Which character separates the columns."""

import re
from collections import Counter

from gminer.errors import InputError
from gminer.tables.fields import BLANKS

NUMBER = re.compile(r"[-+]?(\d+([.,]\d*)?|\.\d+)([eE][-+]?\d+)?")
_NAMED = {"tab": "\t", "\\t": "\t", "space": BLANKS, "comma": ",", "semicolon": ";", "pipe": "|"}
_QUOTED = re.compile(r'"[^"]*"')
# A comma with neither a blank after it nor digits around it is no part of a name or a number.
_BARE_COMMA = re.compile(r"(?<!\d),(?! )|,(?![ \d])")


def named_delimiter(option: str) -> str:
    delimiter = _NAMED.get(option.lower(), option)
    if (len(delimiter) != 1 and delimiter != "::") or delimiter in '"\r\n':
        raise InputError(f"--delimiter can't be {option!r}: give one character, tab or space.")
    return delimiter


def detect_delimiter(origin: str, sample: list[str]) -> str:
    """Return the delimiter of these lines, which are neither empty nor comments."""
    lines = [_QUOTED.sub("q", line).split(" # ")[0].strip(" \n") for line in sample]
    if lines and all(re.match(r"\d+::", line) for line in lines):
        return "::"  # as MovieLens has it
    scores = {mark: _regularity(lines, mark) for mark in "\t;,|"}
    best = max(scores.values())
    if not best:
        return BLANKS
    mark, *rivals = (mark for mark, score in scores.items() if score == best)
    if mark == "\t" and all(NUMBER.fullmatch(word) for line in lines for word in line.split()):
        return (
            BLANKS if any(" " in line for line in lines) or _mixes_tabs_and_spaces(lines) else mark
        )
    # Lines above the first one that holds the mark may be a title.
    lines = lines[next(i for i, line in enumerate(lines) if mark in line) :]
    if mark == "\t":
        return BLANKS if _mixes_tabs_and_spaces(lines) else mark
    if mark == ";" and "," in rivals and any(map(_BARE_COMMA.search, lines)):
        raise _ambiguous(origin, "semicolons", "commas")
    words = [line.split() for line in lines]
    if len(set(map(len, words))) > 1 or len(words[0]) < 2:
        return mark
    if not any(mark in word for row in words for word in row[:2] + [w[0] for w in row]):
        # Every line starts with two plain words, as in `a b 0,5`.
        marked = [word for row in words for word in row if mark in word]
        if all(map(NUMBER.fullmatch, marked)) or all(row[1].isdecimal() for row in words):
            return BLANKS
        if len(words) > 2 and not any(word.endswith(mark) for word in marked):
            raise _ambiguous(origin, repr(mark), "spaces")
    if mark == "|" and all(mark in word.strip(mark) for row in words for word in row[:2]):
        raise _ambiguous(origin, repr(mark), "spaces")  # ids such as sp|P04637|P53_HUMAN
    return mark


def _regularity(lines: list[str], mark: str) -> int:
    """Count the lines that hold `mark` the usual number of times; 0 if too few hold it."""
    counts = [line.count(mark) for line in lines]
    below_title = counts[next((i for i, count in enumerate(counts) if count), 0) :]
    holding = Counter(count for count in counts if count)
    is_common = 2 * holding.total() >= len(counts)
    if not holding or not (is_common or (len(below_title) > 1 and all(below_title))):
        return 0
    # A tab is hardly ever part of a value, so ragged rows don't count against it.
    return holding.total() if mark == "\t" else max(holding.values())


def _mixes_tabs_and_spaces(lines: list[str]) -> bool:
    words = [line.split() for line in lines]
    if any(re.search(r"\S\t\t+\S", line) for line in lines):
        # Tabs that line columns up, unless they mark empty cells in rows of one width.
        return len({line.count("\t") for line in lines}) > 1 and len(set(map(len, words))) == 1
    if len(set(map(len, words))) > 1:
        return False
    if all(NUMBER.fullmatch(word) for row in words for word in row):
        return len(words[0]) > 1 and any(" " in line for line in lines)
    return len({line.count("\t") for line in lines}) > 1


def _ambiguous(origin: str, one: str, other: str) -> InputError:
    return InputError(
        f"{origin}: either {one} or {other} could separate the columns. Give --delimiter."
    )
