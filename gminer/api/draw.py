"""A pattern's drawing from Python."""

from pathlib import Path
from typing import Any

from gminer.config.graph import GraphOptions
from gminer.config.model import build
from gminer.errors import InputError, located
from gminer.files import PathLike, expanded, replacing
from gminer.patterns.files import read_patterns
from gminer.report.drawing.svg import to_svg


def draw(
    pattern: Any, out: PathLike | None = None, *, directed: bool | None = None, timed: bool = False
) -> str:
    """Return a pattern's drawing as SVG, and write it to `out` if that is given.

    `pattern` is anything that `support` takes. `directed` matters only where it has no arrows of
    its own, as in a list of edges. `timed` numbers the edges as events, as those of a row in time
    always are.
    """
    if out is not None and Path(out).suffix.lower() != ".svg":
        raise InputError(f"{out}: a drawing is SVG. End the name in .svg.")
    drafts = read_patterns(pattern)
    if len(drafts) != 1:
        raise InputError(f"There are {len(drafts):,} patterns, and a drawing holds one. Pick it.")
    [draft] = drafts
    with located(draft.source):
        if directed is None:
            stated = build(GraphOptions, {"directed": draft.options.get("directed")}).directed
            directed = bool(stated if draft.arrows is None else draft.arrows)
        svg = to_svg(draft.finish(directed, timed or draft.timed or "time" in draft.options))
    if out is not None:
        with replacing(Path(expanded(out))) as draft_file:
            draft_file.write_bytes(svg.encode())
    return svg
