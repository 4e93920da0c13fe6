"""`gminer motifs`: the census of a graph's small induced patterns, and which are unusual."""

from typing import TYPE_CHECKING, Any

import click

from gminer.cli.help import OptionsInSections
from gminer.cli.options import MOST_SHOWN, config_flag, flags
from gminer.config.motifs import MotifOptions
from gminer.text import counted

if TYPE_CHECKING:
    from gminer.api.mine import Mining
    from gminer.report.progress import Terminal
    from gminer.results import Row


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
    from gminer.cli.following import begin, follow

    mining = Mining(graph, config, options, MotifOptions)
    terminal = begin(mining)
    first: list[Row] = []

    def show(row: "Row") -> None:
        if len(first) < MOST_SHOWN:
            first.append(row)

    follow(mining, terminal, show, lambda: _sum_up(mining, terminal, first))


def _sum_up(mining: "Mining", terminal: "Terminal", first: list["Row"]) -> None:
    from gminer.report.digits import duration
    from gminer.report.endings import census_stop
    from gminer.report.terminal import census_size, pattern_table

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
