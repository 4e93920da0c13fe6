"""The Facebook samples of Gjoka, Kurant, Butts and Markopoulou.

The social graph has a line `uid times_sampled friend friend …` for each sampled user. Most friends
were not sampled, and are left out. The properties have `uid#…` for each user. The files list a
hundred million friends, so they are streamed, and not held as the other readers hold theirs.
"""

import io
import lzma
import zlib
from array import array
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from gminer.errors import InputError
from gminer.graph.build import connect, number_ids, with_vertex_labels
from gminer.graph.model import Graph
from gminer.tables.arrays import texts
from gminer.tables.lines import PACKINGS


def read_sample(social_graph: Path, properties: Path, label_column: int) -> Graph:
    """Return every sampled user and the edges between them. The id is column 1."""
    users: dict[str, int] = {}
    for number, line in _lines(social_graph):
        words = line.split()
        if len(words) < 2 or not "".join(words).isdecimal():
            raise InputError(
                f"{social_graph}, line {number}: this is not `uid times_sampled friend friend …` "
                "in whole numbers. Give the publisher's file as it came."
            )
        users.setdefault(words[0], len(users))
    if not users:
        raise InputError(f"{social_graph} lists no user. Get it again.")
    labels = _labels(properties, users, label_column)
    sources, targets = array("i"), array("i")
    for _, line in _lines(social_graph):
        user, _, *friends = line.split()
        sampled = [users[friend] for friend in friends if friend in users]
        sources.extend([users[user]] * len(sampled))
        targets.extend(sampled)
    ids, [place] = number_ids([texts(users)])
    graph = connect(ids, place[np.asarray(sources)], place[np.asarray(targets)], None, False)
    return with_vertex_labels(graph, place, texts(labels.get(user, "") for user in users))


def _labels(path: Path, users: dict[str, int], column: int) -> dict[str, str]:
    labels: dict[str, str] = {}
    for number, line in _lines(path):
        fields = [field.strip() for field in line.split("#")]
        user = fields[0]
        if not user.isdecimal() or len(fields) < 2:
            raise InputError(
                f"{path}, line {number}: this is not `uid#property#…`. "
                "Give the publisher's file as it came."
            )
        if len(fields) < column:
            raise InputError(
                f"{path}, line {number}: there are {len(fields)} columns, so none is number "
                f"{column}. Give another --label-column."
            )
        if user in users and labels.setdefault(user, fields[column - 1]) != fields[column - 1]:
            raise InputError(f"{path}, line {number}: user {user} gets a second label. Keep one.")
    if not labels:
        raise InputError(f"{path} has none of the sampled users. Give the same sample's two files.")
    return labels


def _lines(path: Path) -> Iterator[tuple[int, str]]:
    """Yield the lines that are neither blank nor comments, with their numbers."""
    try:
        with path.open("rb") as raw:
            file = PACKINGS[path.suffix][1](raw, "rb") if path.suffix in PACKINGS else raw
            for number, line in enumerate(io.TextIOWrapper(file, "utf-8-sig"), 1):
                if not line.endswith("\n") and file is raw:  # a packed file shows a cut by itself
                    raise InputError(
                        f"{path} ends in the middle of line {number}, as a cut download does. "
                        "Get it again or, if it is whole, end it with a line break."
                    )
                if line.lstrip()[:1] not in ("", "#"):
                    yield number, line
    except (OSError, EOFError, UnicodeDecodeError, zlib.error, lzma.LZMAError) as error:
        raise InputError(
            f"{path} can't be read as text ({error}). Unpack it, or get it again."
        ) from None
