"""What the top of the report says about a run."""

import shlex
from collections import Counter
from typing import Any

from gminer.config.measure import MeasureOptions
from gminer.config.motifs import MotifOptions
from gminer.config.search import MineOptions
from gminer.report.digits import duration, number
from gminer.report.drawing.svg import to_svg
from gminer.report.endings import why_incomplete
from gminer.report.flags import flags_of, without_folders
from gminer.report.gallery import Gallery
from gminer.report.terminal import NAMES, Fact, census_size
from gminer.report.terms import graphs_needed, n_graphs, support_phrase, terms
from gminer.results import Row
from gminer.store.run import RunFacts
from gminer.text import counted

UNSHOWN = ("graph", "out", "overwrite", "json", "jobs", "scheduler")  # no folder, no address
SELECTIONS = {
    "maximal": "--maximal reports only those that lie in no larger frequent pattern.",
    "closed": "--closed reports only those that lie in no larger pattern of equal support.",
    "top": "--top reports only the best of them, and ties.",
    "min_vertices": "--min-vertices leaves out the small ones.",
    "shape": "--shape reports only those of one shape.",
    "include_label": "--include-label reports only those that have its labels.",
}


def overview(gallery: Gallery, without_examples: int, in_haste: bool) -> dict[str, Any]:
    facts, total, held = gallery.run, gallery.total, len(gallery.rows)
    model = MotifOptions if facts.is_census else MineOptions
    options = without_folders(facts.options, model)
    measure, source = str(options.get("measure", "nu") or ""), options.get("graph")
    has_file = isinstance(source, str) and source != "-"
    notes, incomplete = [], why_incomplete(facts)
    if held < total:
        cure = "gminer report DIR writes a fuller page, and " if in_haste else ""
        which = "the table's first" if facts.is_census else "the best-supported of each size"
        notes.append(
            f"This page holds {held:,} of the {total:,} patterns: {which}. "
            f"The other {total - held:,} are left out, also as parents and children; "
            f"{cure}gminer show DIR and gminer export DIR give them all."
        )
        if incomplete:
            incomplete += f" Of the {total:,} that were found, this page holds only {held:,}."
    if without_examples:
        notes.append(
            f"{counted(without_examples, 'pattern has', 'patterns have')} no example occurrences "
            "here. gminer report DIR seeks more, if it can read the graph."
        )
    passes_tau = any(row.over_tau for row in gallery.rows)
    return {
        "title": source if has_file else "a graph",
        "is_census": facts.is_census,
        "measure": NAMES.get(measure, measure),
        "terms": terms(facts, bool(gallery.scores), passes_tau),
        "incomplete": incomplete,
        "tiles": _tiles(facts, total, measure),
        "options": flags_of(options, model, [*UNSHOWN, *["null"] * (not gallery.scores)]),
        "command": _support_flags(options, str(source) if has_file else ""),
        "levels": _levels(gallery),
        "total": total,
        "nearest": _nearest(facts),
        "notes": notes,
        "version": facts.version,
        "checksum": facts.checksum[:12],
    }


def _tiles(facts: RunFacts, total: int, measure: str) -> list[Fact]:
    if facts.is_census:
        classes = "class" if total == 1 else "classes"
        tiles = [(f"{total:,}", f"{classes} of {census_size(facts.options)}")]
    else:
        threshold = number(facts.threshold), f"threshold of {NAMES.get(measure, measure)}"
        if measure == "graphs":
            threshold = graphs_needed(facts), "graphs must hold a pattern"
        tiles = [(f"{total:,}", "pattern" if total == 1 else "patterns"), threshold]
    if (parts := n_graphs(facts) or 1) > 1 and (measure != "graphs" or facts.is_census):
        tiles.append((f"{parts:,}", "graphs"))
    if isinstance(facts.graph.get("vertices"), int) and isinstance(facts.graph.get("edges"), int):
        kind = "directed edges" if facts.directed else "edges"
        tiles += (f"{facts.graph['vertices']:,}", "vertices"), (f"{facts.graph['edges']:,}", kind)
    each = facts.graph.get("labels_per_vertex")
    if isinstance(each, dict) and isinstance(each.get("mean"), int | float):
        tiles.append((f"{each['mean']:.2f}", "labels per vertex"))
    if facts.timed and isinstance(events := facts.graph["events"], int):
        tiles += (f"{events:,}", "events"), (str(facts.graph.get("within")), "window")
    return [*tiles, (duration(facts.seconds), "to count" if facts.is_census else "to mine")]


def _levels(gallery: Gallery) -> dict[str, Any]:
    """The table of levels. It has a column for each count of patterns that differs from others."""
    facts = gallery.run
    sizes = [level.level for level in facts.levels]
    frequent = Counter({level.level: level.frequent for level in facts.levels})
    reported = Counter(gallery.table["n_vertices"].to_pylist())
    columns, notes = {"Frequent": frequent}, []
    if reported != frequent:
        columns["Reported"] = reported
        given = [name for name in SELECTIONS if facts.options.get(name) not in (None, False, "any")]
        notes = ["Not every frequent pattern is reported."] * bool(frequent - reported)
        notes += [SELECTIONS[name] for name in given]
        if any(row.undecided for row in gallery.rows):
            notes.append("Undecided patterns are reported, but not counted as frequent.")
    if len(gallery.rows) < gallery.total:
        columns["On this page"] = Counter(row.n_vertices for row in gallery.rows)
    # With time, a run that is cut short may lack larger patterns on any two vertices.
    whole = min(facts.complete_to, 1) if facts.timed else facts.complete_to
    partial = [size for size in sizes if size > whole and not facts.complete]
    if partial:
        notes.append("A partial level may have more frequent patterns than it counts.")
    return {
        "rows": facts.levels,
        "columns": columns,
        "partial": partial,
        "notes": notes,
        "widest": max([1, *(level.candidates for level in facts.levels)]),
    }


def _nearest(facts: RunFacts) -> dict[str, str] | None:
    """The best candidate of a run in which nothing is frequent."""
    if not isinstance(record := facts.record.get("nearest"), dict):
        return None
    row = Row.of_record(record, facts.directed, tested=False)
    return {
        "drawing": to_svg(row.pattern),
        "notation": str(row.pattern),
        "support": support_phrase(row, n_graphs(facts)),
    }


def _support_flags(options: dict[str, Any], file: str) -> dict[str, str]:
    """What follows a pattern in the `gminer support` that lists its occurrences, and a hint."""
    is_function = str(options.get("overlap")).startswith("function:")
    flags = flags_of(options, MeasureOptions, ["precision", "tau", *["overlap"] * is_function])
    graph = f"--graph {shlex.quote(file or 'GRAPH')}"
    hint = (
        "To list them all, run this in a folder that has the files which it names."
        if file
        else "To list them all, run this. The run’s graph was no file: save it, and name it here."
    )
    return {
        "flags": " ".join([graph, *flags, "--occurrences found.csv"]),
        "hint": hint + " Only Python can give the run’s overlap function." * is_function,
    }
