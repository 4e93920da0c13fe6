"""`report.html`: one file that needs no network, with a run's summary and its patterns drawn."""

import base64
import hashlib
import json
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

import jinja2

from gminer.errors import InputError
from gminer.files import replacing
from gminer.graph.model import Graph
from gminer.report.gallery import Gallery
from gminer.report.overview import overview
from gminer.results import FROM_OUTSIDE
from gminer.store import examples
from gminer.store.examples import Examples
from gminer.store.folder import checksum
from gminer.store.saved import REPORT, Saved
from gminer.text import printable
from gminer.work import Meter


class Effort(NamedTuple):
    """How many patterns a page holds, and the counted work of the search for their examples."""

    patterns: int
    steps: int  # in all, beside `STEPS_FOR_A_PATTERN` for each that needs examples
    steps_of_a_pattern: int


STEPS_FOR_A_PATTERN = 40_000
LARGE_GRAPH = 250_000  # beyond this many vertices, `steps` grows with the graph, as mining does
AFTER_A_RUN = Effort(25_000, 60_000_000, 4_000_000)
ON_REQUEST = Effort(25_000, 2_000_000_000, 100_000_000)
IN_HASTE = Effort(1000, 5_000_000, 2_000_000)  # a run that is told to stop must end within 2 s


def write_report(folder: Path, graph: Graph | None = None) -> Path:
    """Write the report of a run that has just ended, and return its path.

    With the graph, example occurrences are sought and stored. Without it, stored ones are used.
    """
    saved = Saved(folder)
    in_haste = graph is not None and saved.facts.stopped in FROM_OUTSIDE
    if in_haste and not examples.can_search_at_once():
        graph = None
    return write_page(saved, graph, IN_HASTE if in_haste else AFTER_A_RUN)


def write_page(saved: Saved, graph: Graph | None, effort: Effort) -> Path:
    gallery, found = Gallery(saved, effort.patterns), examples.load(saved)
    if graph is not None:
        found |= _seek(gallery, graph, found, effort)
        examples.store(saved, found)
    missing = sum(record["pattern"] not in found for record in gallery.records)
    facts = overview(saved, gallery.left_out, missing, effort.patterns < ON_REQUEST.patterns)
    data = gallery.data(found) | {
        "measure": facts["measure"],
        "scores": saved.significance,
        "directed": saved.directed,
        "flags": saved.measure_flags(),
    }
    style, script = _asset("report.css"), _asset("report.js")
    environment = jinja2.Environment(
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
    page = environment.from_string(_asset("report.html.jinja")).render(
        **facts,
        style=style,
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        # With no "<" left in it, no text can end the element that holds it.
        data=json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"),
    )
    with replacing(saved.folder / REPORT) as draft:
        draft.write_bytes(page.encode())
    return saved.folder / REPORT


def _seek(gallery: Gallery, graph: Graph, known: Examples, effort: Effort) -> Examples:
    saved = gallery.saved
    if checksum(graph) != saved.facts.checksum:
        raise InputError(
            f"This is not the graph that {saved.folder} was mined from. "
            "Give that graph, with the same labels and options."
        )
    wanted = {
        notation: gallery.rows[at].pattern
        for at in gallery.by_merit
        if (notation := gallery.records[at]["pattern"]) not in known
    }
    steps = effort.steps * max(1, graph.n_vertices // LARGE_GRAPH)
    meter = Meter(limit=steps + STEPS_FOR_A_PATTERN * len(wanted))
    induced = bool(saved.facts.options.get("induced"))
    return examples.search(graph, wanted, induced, meter, effort.steps_of_a_pattern)


def _asset(name: str) -> str:
    return (files("gminer.report") / "page" / name).read_text(encoding="utf-8")
