"""`gminer features`: a table of vertices or graphs against patterns."""

import json
from typing import TYPE_CHECKING, Any

import click

from gminer.cli.help import OptionsInSections
from gminer.cli.options import MOST_SHOWN, config_flag, flags
from gminer.config.features import FeatureOptions
from gminer.errors import OutOfTime
from gminer.text import counted

if TYPE_CHECKING:
    from gminer.api.features import FeatureRequest, Features
    from gminer.report.progress import Terminal


@click.command(cls=OptionsInSections, common="graph per induced classes out json")
@click.argument("patterns", metavar="PATTERNS...", nargs=-1, required=True)
@config_flag
@flags(FeatureOptions)
def features(
    patterns: tuple[str, ...], graph: str | None, config: str | None, **options: Any
) -> None:
    """Count patterns for each vertex or graph, and test classes.

    PATTERNS is a result folder, or anything that `support` takes. A vertex has a column for each
    role that it can have in a pattern.

    \b
    Examples:
      gminer features 'a -> b -> c -> a' --graph payments.csv --directed
      gminer features results --out features.parquet
      gminer features results --classes flagged.csv
    """
    from gminer.api.features import FeatureRequest
    from gminer.report.loading import load_summary
    from gminer.report.progress import Terminal

    request = FeatureRequest(graph, list(patterns), config, options)
    terminal = Terminal()
    terminal.say(*load_summary(request.graph, counts_graphs=True), *request.notes)
    try:
        with terminal.working(request.tabulation.progress.__str__):
            found = request.finish()
    except OutOfTime as stop:
        terminal.say(f"{stop} There is no table.")
        raise
    terminal.warn(request.warnings)
    out = request.options.out
    if request.options.json:
        records = (row.to_dict() for row in found.tests) if request.test else () if out else found
        for record in records:
            terminal.result(json.dumps(record))
    elif found.columns and (request.test or not out):
        _show(request, found, terminal)
    members = ("vertex", "vertices") if request.per_vertex else ("graph",)
    size = f"{counted(len(found), *members)} by {counted(len(found.columns), 'column')}"
    cure = "To write it, add --out FILE."
    terminal.say(f"Wrote {size} to {out}." if out else f"The table has {size}. {cure}")


def _show(request: "FeatureRequest", found: "Features", terminal: "Terminal") -> None:
    from gminer.report.features import class_table, leader_table

    if request.test:
        lines = class_table([row.to_dict() for row in found.tests[:MOST_SHOWN]])
    else:
        patterns = [str(feature.pattern) for feature in found.features[:MOST_SHOWN]]
        lines = leader_table(found.table, patterns, "vertices" if request.per_vertex else "graphs")
    terminal.result("", *lines, "")
    if len(found.columns) > MOST_SHOWN:
        terminal.say(f"These are the first {MOST_SHOWN}; --json gives all.")
    if request.test and request.per_vertex:
        terminal.say("p and q are of vertices that are not adjacent and share no image.")
