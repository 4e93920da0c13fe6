"""`gminer compare`: two networks by their patterns."""

import json
from typing import Any

import click

from gminer.cli.help import OptionsInSections
from gminer.cli.options import MOST_SHOWN, config_flag, flags
from gminer.config.features import CompareOptions
from gminer.errors import OutOfTime
from gminer.text import counted


@click.command(cls=OptionsInSections, common="out json")
@click.argument("a", metavar="DIR_A")
@click.argument("b", metavar="DIR_B")
@config_flag
@flags(CompareOptions)
def compare(a: str, b: str, config: str | None, **options: Any) -> None:
    """Compare two networks by their patterns.

    Each DIR is a folder that `mine --out` wrote. A pattern that only one run found is measured in
    the other's graph too.

    \b
    Examples:
      gminer compare results-2004 results-2005
      gminer compare healthy ill --out differences.csv
    """
    from gminer.api.compare import CompareRequest
    from gminer.report.features import difference_table
    from gminer.report.progress import Terminal

    request = CompareRequest(a, b, config, options)
    terminal, measure = Terminal(), request.measuring.measure
    unit = ("graph",) if measure == "graphs" else ("vertex", "vertices")
    for side in request.sides:
        size = counted(side.population(measure), *unit)
        terminal.say(
            f"{side.letter}: {side.name}, {counted(len(side.found), 'pattern')} in {size}."
        )
    terminal.warn(request.warnings)
    try:
        with terminal.working(request.progress.__str__):
            rows = request.finish().rows
    except OutOfTime as stop:
        terminal.say(f"{stop} There is no comparison.")
        raise
    if request.options.json:
        terminal.result(*(json.dumps(row.to_dict()) for row in rows))
    elif rows:
        shown = [(row.a, row.b, row.ratio, row.found_in) for row in rows[:MOST_SHOWN]]
        terminal.result("", *difference_table(shown), "")
        terminal.say("The ratio is a's support over b's, each as a share of its size.")
        if len(rows) > MOST_SHOWN:
            terminal.say(f"These {MOST_SHOWN} differ most; --json or --out FILE gives all.")
    written = f" They are in {request.options.out}." if request.options.out else ""
    terminal.say(f"{counted(len(rows), 'pattern')} compared.{written}")
