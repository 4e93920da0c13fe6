"""A reversible Markov chain on links between two ends, which keeps each end's links of each kind.

A step swaps the heads of two links of one kind, or turns round the middle of a path of three, as
swaps alone can't reverse a directed triangle. Each step is proposed as often as the one that undoes
it, and one that is refused still counts. So the limit is uniform over all that the chain reaches.
"""

from typing import NamedTuple

import numpy as np

from gminer.compiled import inner, kernel, signed, unsigned

NONE = -1
SYMMETRIC, ONE_WAY, MAY_CYCLE = range(3)  # whether a kind's tails can be its heads too
STEPS_FOR_A_TURN = 8


class Rules(NamedTuple):
    """What never changes. Links are sorted by kind, and then by tail."""

    kinds: np.ndarray  # (links,) int32
    starts: np.ndarray  # (kinds + 1,) each kind's first link
    shapes: np.ndarray  # (kinds,) SYMMETRIC, ONE_WAY or MAY_CYCLE
    layers: np.ndarray  # (kinds,) no two links of one layer may have the same ends
    ordered: bool  # whether (a, b) and (b, a) are different ends
    n_ends: int


class Table(NamedTuple):
    """The links by their ends: a hash table with chaining."""

    buckets: np.ndarray
    following: np.ndarray
    keys: np.ndarray


@kernel
def walk(ends: np.ndarray, rules: Rules, steps: int, seed: int) -> int:
    """Change the (links, 2) `ends` in place, and return how many swaps were refused."""
    n_links = len(ends)
    table = Table(
        np.full(4 * n_links, NONE, np.int32),
        np.empty(n_links, np.int32),
        np.empty(n_links, np.int64),
    )
    for link in range(n_links):
        _add(table, link, _key(rules, rules.kinds[link], ends[link, 0], ends[link, 1]))
    refused = 0
    for step in range(steps):
        dice, more_dice = _random(seed, 2 * step), _random(seed, 2 * step + 1)
        link = _below(dice, n_links)
        if rules.shapes[rules.kinds[link]] == MAY_CYCLE and dice % STEPS_FOR_A_TURN == 0:
            _turn(ends, rules, table, link, more_dice)
        else:
            refused += not _swap(ends, rules, table, link, more_dice)
    return refused


@inner
def _swap(ends: np.ndarray, rules: Rules, table: Table, one: int, dice: int) -> bool:
    """a → b and c → d become a → d and c → b."""
    kind = rules.kinds[one]
    other = rules.starts[kind] + _below(dice, rules.starts[kind + 1] - rules.starts[kind])
    head = 1 - (dice & 1) if rules.shapes[kind] == SYMMETRIC else 1
    a, b, c, d = ends[one, 0], ends[one, 1], ends[other, 1 - head], ends[other, head]
    if a == c or b == d or one == other:
        return True
    first, second = _key(rules, kind, a, d), _key(rules, kind, c, b)
    if a == d or c == b or _find(table, first) != NONE or _find(table, second) != NONE:
        return False
    ends[one, 1], ends[other, head] = d, b
    _move(table, one, first)
    _move(table, other, second)
    return True


@inner
def _turn(ends: np.ndarray, rules: Rules, table: Table, ab: int, dice: int) -> None:
    """a → b → c → d becomes a → c → b → d. Half the time d is sought to be a, for tournaments."""
    kind, a, b = rules.kinds[ab], ends[ab, 0], ends[ab, 1]
    bc = _any_from(ends, rules, kind, b, dice)
    if bc == NONE:
        return
    c = ends[bc, 1]
    if dice & 1:
        cd = signed(_find(table, _key(rules, kind, c, a)))
    else:
        cd = _any_from(ends, rules, kind, c, _random(dice, 0))
    if cd == NONE or rules.kinds[cd] != kind or ends[cd, 0] != c or c == a or ends[cd, 1] == b:
        return
    links, heads = (ab, bc, cd), (c, ends[cd, 1], b)
    for at in range(3):
        taken = _find(table, _key(rules, kind, ends[links[at], 0], heads[at]))
        if taken not in (NONE, ab, bc, cd):
            return
    for at in range(3):
        ends[links[at], 1] = heads[at]
        _move(table, links[at], _key(rules, kind, ends[links[at], 0], heads[at]))


@inner
def _any_from(ends: np.ndarray, rules: Rules, kind: int, tail: int, dice: int) -> int:
    first, last = _first_from(ends, rules, kind, tail), _first_from(ends, rules, kind, tail + 1)
    return first + _below(dice, last - first) if first < last else NONE


@inner
def _first_from(ends: np.ndarray, rules: Rules, kind: int, tail: int) -> int:
    """Only heads move in a kind that is not symmetric, so its tails stay sorted."""
    low, high = rules.starts[kind], rules.starts[kind + 1]
    while low < high:
        middle = (low + high) >> 1
        low, high = (middle + 1, high) if ends[middle, 0] < tail else (low, middle)
    return low


@inner
def _random(seed: int, number: int) -> int:
    """SplitMix64: a stream's 63 random bits at any place, the same on every thread and machine."""
    bits = unsigned(seed) + unsigned(number) * unsigned(0x9E3779B97F4A7C15)
    bits = (bits ^ bits >> unsigned(30)) * unsigned(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> unsigned(27)) * unsigned(0x94D049BB133111EB)
    return signed((bits ^ bits >> unsigned(31)) >> unsigned(1))


@inner
def _below(dice: int, limit: int) -> int:
    """Scale the high bits, so that the low ones are left for other choices."""
    return (dice >> 31) * limit >> 32


@inner
def _key(rules: Rules, kind: int, tail: int, head: int) -> int:
    low, high = (tail, head) if rules.ordered else (min(tail, head), max(tail, head))
    return (rules.layers[kind] * rules.n_ends + low) * rules.n_ends + high


@inner
def _bucket(table: Table, key: int) -> int:
    mixed = unsigned(key) * unsigned(0x9E3779B97F4A7C15) >> unsigned(32)
    return mixed * unsigned(len(table.buckets)) >> unsigned(32)


@inner
def _find(table: Table, key: int) -> int:
    link = table.buckets[_bucket(table, key)]
    while link != NONE and table.keys[link] != key:
        link = table.following[link]
    return link


@inner
def _add(table: Table, link: int, key: int) -> None:
    bucket = _bucket(table, key)
    table.keys[link], table.following[link] = key, table.buckets[bucket]
    table.buckets[bucket] = link


@inner
def _move(table: Table, link: int, key: int) -> None:
    chain, at = table.buckets, signed(_bucket(table, table.keys[link]))
    while chain[at] != link:
        chain, at = table.following, chain[at]
    chain[at] = table.following[link]
    _add(table, link, key)
