"""`gminer support`: the support of given patterns."""

import json
from functools import partial
from typing import TYPE_CHECKING, Any

import click

from gminer.cli.help import OptionsInSections
from gminer.cli.options import config_flag, flags
from gminer.config.search import OCCURRENCES_OF_A_COMMAND, SupportOptions, null_or_default
from gminer.errors import OutOfTime
from gminer.text import counted, printable

if TYPE_CHECKING:
    from gminer.mining.query import Query, Support
    from gminer.report.progress import Terminal

WHY_UNDECIDED = "Undecided: a solver met its limit. The true value lies within the bounds."


@click.command(
    cls=OptionsInSections, common="graph labels vertex_label directed count occurrences json"
)
@click.argument("patterns", metavar="PATTERN...", nargs=-1, required=True)
@config_flag
@flags(SupportOptions)
def support(
    patterns: tuple[str, ...], graph: str | None, config: str | None, **options: Any
) -> None:
    """Measure the support of patterns, and list where they occur.

    PATTERN is a JSON file, a file of many patterns, or the notation that `mine` prints. With no
    graph named, the file graph.* beside the pattern is used.

    \b
    Examples:
      gminer support pattern.json
      gminer support 'a:drug -- b:gene -- c:gene' --graph graph.lg --occurrences found.csv
      gminer support 'a -> b -> c, a -> c' --graph arcs.txt --directed --count
      gminer support 'a -- b -- c -- a' --graph graph.lg --measure all --overlap edge
    """
    from gminer.api.support import Request
    from gminer.report.loading import load_summary
    from gminer.report.progress import Terminal
    from gminer.report.terminal import WHY_FRACTIONS, null_line

    request = Request(graph, list(patterns), config, options)
    terminal = Terminal(outlives_reader=request.options.occurrences is not None)
    terminal.say(*request.notes)
    for loaded in request.graphs:
        terminal.say(*load_summary(loaded, request.options.measure in ("graphs", "all")))
    terminal.warn(request.warnings)
    if request.options.significance and not request.options.json:
        terminal.result(null_line(null_or_default(request.options.null, request.graphs[0].timed)))
    any_fraction = any_undecided = False
    for query in request.queries:
        try:
            with terminal.working(partial(_status, query)):
                for row in query:
                    _show(row, terminal, finished=True)
                    any_undecided |= row.undecided
                    any_fraction |= row.measure == "nu" and not row.support.is_integer()
                    _write_occurrences(row, terminal)
        except (KeyboardInterrupt, OutOfTime) as stop:
            news = [str(stop) or "Interrupted."]
            if request.options.occurrences is not None:
                news.append(f"{request.options.occurrences} is not written.")
            if query.unfinished():
                news.append("These are the bounds so far.")
            terminal.say(" ".join(news))
            for row in query.unfinished():
                _show(row, terminal, finished=False)
            raise
    if any_undecided:
        terminal.say("", WHY_UNDECIDED)
    if any_fraction and not request.options.json and request.options.by_vertex:
        terminal.say("", WHY_FRACTIONS)


def _status(query: "Query") -> str:
    from gminer.report.digits import support_text

    if query.writing:
        return f"Writing the occurrences: {query.writing.rows:,} so far"
    if query.nulls.total:
        return str(query.nulls)
    if query.counting.progress.patterns:
        return str(query.counting.progress)
    rows = query.unfinished()[len(query.counting.waiting) :]
    if not rows:
        return "Matching"
    number = query.done // len(query.measures) + 1
    which = f"Pattern {number:,} of {len(query.patterns):,}: " if query.patterns[1:] else ""
    name = rows[0].measure if query.measures[1:] else "support"
    return f"{which}{name} {support_text(rows[0])} so far"


def _show(row: "Support", terminal: "Terminal", finished: bool) -> None:
    from gminer.report.terminal import support_facts

    options = row.query.options
    if options.json:
        terminal.result(json.dumps(row.to_dict()))
        return
    no_count = f"more than τ = {options.tau:,}" if row.over_tau else "not counted"
    no_count += " (--count counts them all)" * (not options.count)
    of_support, of_count = support_facts(row, no_count)
    width = max(8, *map(len, row.query.measures))
    # The measures of one pattern stand together.
    is_first, is_last = (not finished or row.measure == row.query.measures[at] for at in (0, -1))
    pattern = "pattern", printable(str(row.pattern))
    facts = [pattern] * is_first + of_support + of_count * is_last
    terminal.result(*[""] * is_first, *(f"{head:<{width}} {text}" for head, text in facts))


def _write_occurrences(row: "Support", terminal: "Terminal") -> None:
    if written := row.write_asked_occurrences(OCCURRENCES_OF_A_COMMAND):
        path = row.query.options.occurrences
        cut = " The list is cut: there are more. Raise --max-occurrences." if written.cut else ""
        terminal.say(f"Wrote {counted(written.rows, 'occurrence')} to {path}.{cut}")
