"""The values of `--overlap`, and what each says about a pattern before any image is seen.

What an image uses under each of them is in `measures/overlap/resources.py`.
"""

import re
from collections.abc import Callable, Collection
from functools import lru_cache
from typing import Any

from gminer.config.model import Function
from gminer.errors import InputError, suggest

Labels = Collection[str | None]  # those of a pattern's vertices and edges; None is a wildcard
_LABEL = re.compile(r'\s*(?:"([^"]*)"|([^,]*?))\s*,')


class Notion:
    """When two images depend on each other: if they use the same resource."""

    fewest_edges = 0  # of an image that uses any
    labels: tuple[str, ...] = ()  # that the graph must have

    @property
    def always_prunes(self) -> bool:
        return self.prunes(0, ())

    def prunes(self, n_edges: int, labels: Labels) -> bool:
        """Whether a pattern bounds the support of those around it (Theorems 3.26 and 3.27).

        It does if each image uses some resource, and every image around it uses those too.
        """
        return n_edges >= self.fewest_edges

    def uses_nothing(self, n_edges: int, labels: Labels) -> bool:
        """Whether it is plain that no image of a pattern uses a resource, so that each counts 1."""
        return not self.prunes(n_edges, labels)


class SharedVertex(Notion):
    pass


class SharedEdge(Notion):
    fewest_edges = 1


class TwoVertices(Notion):
    fewest_edges = 1


class TwoEdges(Notion):
    fewest_edges = 2


class SharedLabel(Notion):
    def __init__(self, labels: tuple[str, ...]) -> None:
        self.labels = labels

    def prunes(self, n_edges: int, labels: Labels) -> bool:
        return any(label in self.labels for label in labels)

    def uses_nothing(self, n_edges: int, labels: Labels) -> bool:
        return None not in labels and not self.prunes(n_edges, labels)


class Nearness(Notion):
    def __init__(self, distance: int) -> None:
        self.distance = distance


class ByFunction(Notion):
    def __init__(self, function: Callable[..., Any]) -> None:
        self.function = function

    def prunes(self, n_edges: int, labels: Labels) -> bool:
        return False

    def uses_nothing(self, n_edges: int, labels: Labels) -> bool:
        return False


BY_VERTEX = SharedVertex()
PLAIN = {
    "vertex": BY_VERTEX,
    "edge": SharedEdge(),
    "two-vertex": TwoVertices(),
    "two-edge": TwoEdges(),
}


def notion_of(overlap: str) -> Notion:
    if isinstance(overlap, Function):
        return ByFunction(overlap.call)
    return PLAIN.get(overlap) or _with_argument(overlap)


@lru_cache(maxsize=16)  # it is asked for with each candidate
def _with_argument(text: str) -> Notion:
    name, _, rest = text.partition(":")
    if name == "label":
        if not rest.strip(", "):
            raise InputError("--overlap label needs the labels that count, such as label:L1,L2.")
        found = _LABEL.finditer(rest.rstrip(", ") + ",")
        return SharedLabel(tuple(dict.fromkeys(match[1] or match[2] or "" for match in found)))
    if name == "distance":
        if not re.fullmatch(r"[0-9]{1,9}", rest.strip()) or not int(rest):
            raise InputError(
                f"--overlap can't be {text[:40]!r}: give a whole distance of at least 1. "
                "With distance:2, images that touch or are neighbours overlap."
            )
        return Nearness(int(rest)) if int(rest) > 1 else BY_VERTEX
    raise InputError(
        f"--overlap can't be {text[:40]!r}: give {', '.join(PLAIN)}, label:L1,L2 or "
        f"distance:D.{suggest(text, tuple(PLAIN))}"
    )
