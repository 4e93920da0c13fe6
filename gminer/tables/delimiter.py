"""Which character separates the columns."""

import re
from collections import Counter
from itertools import chain, dropwhile

from gminer.errors import InputError, UnclearInput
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
    # Lines above the first one that holds the mark, or starts with a number, may be a title.
    lines = list(dropwhile(lambda line: mark not in line and not line[:1].isdigit(), lines))
    words = [line.split() for line in lines]
    is_even = len(set(map(len, words))) == 1
    if mark == "\t":  # which may only line the columns up, as spaces do
        is_ragged = len({line.count(mark) for line in lines}) > 1
        is_spaced = " " in "".join(lines) and all(map(NUMBER.fullmatch, chain(*words)))
        return BLANKS if is_spaced or (is_even and is_ragged) else mark
    if mark == ";" and "," in rivals and any(map(_BARE_COMMA.search, lines)):
        raise _ambiguous(origin, ";", ",")
    if not is_even or len(words[0]) < 2:
        return mark
    if not any(mark in word for row in words for word in row[:2] + [w[0] for w in row]):
        # Every line starts with two plain words, as in `a b 0,5`.
        marked = [word for word in chain(*words) if mark in word]
        if all(map(NUMBER.fullmatch, marked)) or all(row[1].isdecimal() for row in words):
            return BLANKS
        if len(words) > 2 and not any(word.endswith(mark) for word in marked):
            raise _ambiguous(origin, mark, "space")
    if mark == "|" and all(mark in word.strip(mark) for row in words for word in row[:2]):
        raise _ambiguous(origin, mark, "space")  # ids such as sp|P04637|P53_HUMAN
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


def _ambiguous(origin: str, *marks: str) -> InputError:
    cures = [["--delimiter", mark] for mark in marks]
    problem = f"either {' or '.join(map(repr, marks))} could separate the columns"
    return UnclearInput(f"{origin}: {problem}. Give --delimiter.", cures=cures)
