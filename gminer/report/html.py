"""`report.html`: one file that needs no network, with a run's summary and its patterns drawn."""

import base64
import hashlib
import json
from importlib.resources import files
from pathlib import Path

import jinja2

from gminer.errors import InputError
from gminer.files import replacing
from gminer.graph.model import Graph
from gminer.report import examples
from gminer.report.folder import checksum
from gminer.report.gallery import Gallery
from gminer.report.overview import overview
from gminer.report.saved import REPORT, Saved
from gminer.text import printable

MOST_PATTERNS = 25_000
STEPS_ALWAYS, STEPS_FOR_A_PATTERN = 60_000_000, 40_000  # of the search for examples

# A run that is told to stop must end within two seconds, its report included.
STOPPED_IN_HASTE = ("interrupted", "time limit")
MOST_PATTERNS_IN_HASTE, STEPS_IN_HASTE = 1000, 15_000_000


def write_report(folder: Path, graph: Graph | None = None) -> Path:
    """Write the report of the run that has just ended, and return its path.

    With the graph, example occurrences are sought and stored. Without it, stored ones are used.
    """
    saved = Saved(folder)
    return write_page(saved, graph, graph is not None and saved.facts.stopped in STOPPED_IN_HASTE)


def write_page(saved: Saved, graph: Graph | None, in_haste: bool = False) -> Path:
    gallery = Gallery(saved, MOST_PATTERNS_IN_HASTE if in_haste else MOST_PATTERNS)
    found = examples.load(saved) if graph is None else _seek(gallery, graph, in_haste)
    missing = sum(record["pattern"] not in found for record in gallery.records)
    facts = overview(saved, gallery.left_out, missing, in_haste)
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


def _seek(gallery: Gallery, graph: Graph, in_haste: bool) -> examples.Examples:
    saved = gallery.saved
    if checksum(graph) != saved.facts.checksum:
        raise InputError(
            f"This is not the graph that {saved.folder} was mined from. "
            "Give that graph, with the same labels and options."
        )
    if in_haste and not examples.can_search_at_once():
        return examples.load(saved)
    steps = STEPS_IN_HASTE if in_haste else STEPS_ALWAYS + STEPS_FOR_A_PATTERN * len(gallery.rows)
    patterns = (
        (gallery.records[at]["pattern"], gallery.rows[at].pattern) for at in gallery.by_merit
    )
    found = examples.search(graph, patterns, bool(saved.facts.options.get("induced")), steps)
    examples.store(saved, found)
    return found


def _asset(name: str) -> str:
    return (files("gminer.report") / "page" / name).read_text(encoding="utf-8")
