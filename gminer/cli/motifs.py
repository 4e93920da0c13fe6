"""`gminer motifs`: the census of a graph's small induced patterns, and which are unusual."""

import json
from contextlib import closing
from functools import partial
from typing import TYPE_CHECKING, Any

import click

from gminer.cli.help import OptionsInSections
from gminer.cli.options import config_flag, flags
from gminer.config.motifs import MotifOptions
from gminer.errors import OutOfTime
from gminer.text import counted

if TYPE_CHECKING:
    from gminer.api.mine import Mining
    from gminer.report.progress import Terminal
    from gminer.results import Row

MOST_SHOWN = 30


@click.command(
    cls=OptionsInSections, common="size significance labels vertex_label directed out json"
)
@click.argument("graph", required=False)
@config_flag
@flags(MotifOptions, without=("graph", "induced"))
def motifs(graph: str | None, config: str | None, **options: Any) -> None:
    """Count every small induced pattern, and find the motifs.

    GRAPH is a file, or - for standard input. Each connected set of K vertices is of one class, and
    --significance tests each class's count against random graphs.

    \b
    Examples:
      gminer motifs arcs.txt --directed --size 3 --significance 1000
      gminer motifs edges.csv --labels nodes.csv --size 4 --significance 100 --out results
      gminer motifs payments.csv --directed --time date --within 1d --edges 3 --size 3
    """
    from gminer.api.mine import Mining
    from gminer.report.loading import load_summary
    from gminer.report.progress import Terminal, mining_status
    from gminer.results import Reason

    mining = Mining(graph, config, options, MotifOptions)
    terminal = Terminal(outlives_reader=mining.options.out is not None)
    terminal.say(*load_summary(mining.graph, mining.options.measure == "graphs"))
    first: list[Row] = []
    try:
        with terminal.working(partial(mining_status, mining.summary)), closing(mining):
            for row in mining.rows:
                if mining.options.json:
                    terminal.result(json.dumps(row.to_dict()))
                elif len(first) < MOST_SHOWN:
                    first.append(row)
    except KeyboardInterrupt:
        _sum_up(mining, terminal, first)
        raise
    _sum_up(mining, terminal, first)
    if mining.summary.stopped == Reason.TIME_LIMIT:
        raise OutOfTime


def _sum_up(mining: "Mining", terminal: "Terminal", first: list["Row"]) -> None:
    from gminer.report.progress import duration
    from gminer.report.terminal import census_size, census_stop, pattern_table

    summary, options = mining.summary, mining.options
    if first:
        terminal.result("", *pattern_table(first, mining.options_in_force), "")
    if summary.complete_to:
        classes = counted(summary.rows, "class", "classes")
        size = census_size(mining.options_in_force)
        terminal.say(f"{classes} of {size} in {duration(summary.seconds)}.")
    if first and len(first) < summary.rows:
        rest = f"gminer show {options.out}" if options.out else "--json or --out DIR"
        terminal.say(f"These are the first {len(first)}; {rest} gives all.")
    if options.out is not None:
        terminal.say(f"The results are in {options.out}.")
    if summary.stopped:
        terminal.say(census_stop(summary.stopped, summary.complete_to > 0))
    elif summary.rows and not options.significance:
        terminal.say("To learn which are motifs, add --significance 1000.")
