"""What the top of the report says about a run."""

from pathlib import Path
from typing import Any

from gminer.config.model import Settings, settings_of
from gminer.config.motifs import MotifOptions
from gminer.config.search import MineOptions
from gminer.report.digits import number
from gminer.report.progress import duration
from gminer.report.terminal import NAMES, REASONS, WHY_FRACTIONS, census_stop, null_line
from gminer.results import FROM_OUTSIDE, Reason
from gminer.store.description import null_model
from gminer.store.run import RunFacts
from gminer.text import counted

# A report is passed around, so it names files but no folders, and no addresses.
UNSHOWN = ("graph", "out", "overwrite", "json", "jobs", "scheduler")
UNDECIDED: dict[str, str] = {
    Reason.UNDECIDED: "For some patterns a solver met its limit, with bounds on both sides of the "
    "threshold. They are marked undecided.",
    Reason.TAU: "Some patterns hit τ and stayed below the threshold, so they and what grows from "
    "them may be missing.",
}


def overview(
    facts: RunFacts, total: int, tested: bool, left_out: int, without_examples: int, in_haste: bool
) -> dict[str, Any]:
    measure = str(facts.options.get("measure", "nu") or "")
    source = facts.options.get("graph")
    tiles = [
        (f"{total:,}", "pattern" if total == 1 else "patterns"),
        (number(facts.threshold), f"threshold of {NAMES.get(measure, measure)}"),
    ]
    if facts.is_census:
        classes = "class" if total == 1 else "classes"
        tiles = [(f"{total:,}", f"{classes} of {facts.options['size']} vertices")]
    if isinstance(facts.graph.get("vertices"), int) and isinstance(facts.graph.get("edges"), int):
        kind = "directed edges" if facts.directed else "edges"
        tiles += (f"{facts.graph['vertices']:,}", "vertices"), (f"{facts.graph['edges']:,}", kind)
    notes = [null_line(null_model(facts.options))] if tested else []
    if left_out:
        cure = "gminer report DIR writes a fuller page, and " if in_haste else ""
        which = "the table's first" if facts.is_census else "the best-supported of each size"
        notes.append(
            f"This page holds {total - left_out:,} of the {total:,} patterns: {which}. "
            f"The other {left_out:,} are left out, also as parents and children; "
            f"{cure}gminer show DIR and gminer export DIR give them all."
        )
    if without_examples:
        notes.append(
            f"{counted(without_examples, 'pattern has', 'patterns have')} no example occurrences "
            "here. gminer report DIR seeks more, if it can read the graph."
        )
    return {
        "title": Path(source).name if isinstance(source, str) and source != "-" else "a graph",
        "is_census": facts.is_census,
        "measure": NAMES.get(measure, measure),
        "meaning": "" if facts.measure_flags() else WHY_FRACTIONS,
        "incomplete": why_incomplete(facts),
        "tiles": [*tiles, (duration(facts.seconds), "to count" if facts.is_census else "to mine")],
        "options": _options(facts.options, MotifOptions if facts.is_census else MineOptions),
        "levels": facts.levels,
        "widest": max([1, *(level.candidates for level in facts.levels)]),
        "total": total,
        "notes": notes,
        "version": facts.version,
        "checksum": facts.checksum[:12],
    }


def why_incomplete(facts: RunFacts) -> str:
    """Say what may be missing from a run, or nothing if it is complete."""
    if facts.complete:
        return ""
    if facts.is_census:
        return census_stop(facts.stopped or "", facts.complete_to > 0)
    if facts.stopped in UNDECIDED:
        return UNDECIDED[facts.stopped]
    reason = REASONS.get(facts.stopped or "", f"Stopped: {facts.stopped}.")
    if facts.options.get("significance") and facts.stopped in FROM_OUTSIDE:
        reason += " The tests of significance were not finished."
    if not facts.complete_to:
        return f"{reason} Patterns of any size may be missing."
    size = counted(facts.complete_to, "vertex", "vertices")
    return f"{reason} Patterns of up to {size} are all there; larger ones may be missing."


def _options(options: dict[str, Any], model: type[Settings]) -> list[str]:
    """The flags that differ from their defaults."""
    flags = []
    for name, setting in settings_of(model).items():
        value = options.get(name)
        if name in UNSHOWN or value in (None, [], setting.default):
            continue
        if isinstance(value, bool):
            flags.append(setting.flag if value else setting.off)
        elif setting.path != "never":
            flags.append(f"{setting.flag} {Path(str(value)).name}")
        else:
            flags += [
                f"{setting.flag} {v}" for v in (value if isinstance(value, list) else [value])
            ]
    return flags
