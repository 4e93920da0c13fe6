"""`report.html`: one file that needs no network, with a run's summary and its patterns drawn."""

import base64
import hashlib
import json
from importlib.resources import files
from pathlib import Path

import jinja2

from gminer.files import replacing
from gminer.report.gallery import Gallery
from gminer.report.overview import overview
from gminer.report.profile import profile
from gminer.results import Examples
from gminer.text import printable

SCRIPTS = ("cards.js", "gallery.js", "pattern.js", "address.js")  # which run as one


def write_html(gallery: Gallery, examples: Examples, in_haste: bool, path: Path) -> None:
    run, facts = gallery.run, overview(gallery, len(gallery.lacking(examples)), in_haste)
    data = gallery.data(examples) | {
        **{name: facts[name] for name in ("measure", "command", "total")},
        "scores": gallery.scores,
        "directed": run.directed,
        "timed": run.timed,
        "isCensus": run.is_census,
    }
    style, script = _asset("report.css"), "\n".join(map(_asset, SCRIPTS))
    environment = jinja2.Environment(
        loader=jinja2.FunctionLoader(_asset),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
    page = environment.get_template("report.html.jinja").render(
        **facts,
        profile=profile(gallery.rows, gallery.table) if run.is_census else None,
        style=style,
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        # With no "<" left in it, no text can end the element that holds it.
        data=json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"),
    )
    with replacing(path) as draft:
        draft.write_bytes(page.encode())


def _asset(name: str) -> str:
    return (files("gminer.report") / "page" / name).read_text(encoding="utf-8")
