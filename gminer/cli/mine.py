"""`gminer mine`: the frequent patterns of a graph."""

import shlex
import sys
from typing import TYPE_CHECKING, Any

import click

from gminer.cli.help import OptionsInSections
from gminer.cli.options import config_flag, flags
from gminer.config.search import MineOptions

if TYPE_CHECKING:
    from gminer.api.mine import Mining
    from gminer.report.progress import Terminal
    from gminer.results import Row


@click.command(
    cls=OptionsInSections, common="minsup top max_vertices labels vertex_label directed out json"
)
@click.argument("graph", required=False)
@config_flag
@flags(MineOptions, without=("graph",))
def mine(graph: str | None, config: str | None, **options: Any) -> None:
    """Find the frequent patterns of a graph.

    GRAPH is a file, a folder of many graphs, or - for standard input. A pattern is frequent if its
    support reaches --minsup. By default that is ν*, the number of its independent occurrences.

    \b
    Examples:
      gminer mine graph.edgelist --minsup 0.2%
      gminer mine edges.csv --labels nodes.csv --minsup 50 --max-vertices 4 --out results
      gminer mine payments.csv --directed --time date --within 1h --minsup 20 --max-edges 4
      gminer mine --config run.yaml --json
    """
    from gminer.api.mine import iter_mine
    from gminer.cli.following import begin, follow
    from gminer.measures.registry import population
    from gminer.report.highlights import Highlights
    from gminer.report.terminal import threshold_lines

    mining = iter_mine(graph, config=config, **options)
    terminal, is_saved = begin(mining), mining.options.out is not None
    top = Highlights(bool(mining.options.top), is_saved, mining.options_in_force)
    if not mining.options.top:
        of_what = population(mining.graph, mining.options)
        terminal.say(*threshold_lines(mining.summary.threshold, *of_what))

    def show(row: "Row") -> None:
        if lines := top.add(row):
            terminal.result(*lines)

    follow(mining, terminal, show, lambda: _sum_up(mining, terminal, top.flush()))


def _sum_up(mining: "Mining", terminal: "Terminal", last_level: list[str]) -> None:
    from gminer.report.endings import closing_lines
    from gminer.report.rare_labels import rare_label_lines
    from gminer.report.terminal import WHY_FRACTIONS, level_table

    summary, options, timed = mining.summary, mining.options, mining.graph.timed
    show = terminal.say if options.json else terminal.result
    show(*last_level, "", *level_table(summary.levels), "")
    if options.measure == "nu" and summary.rows and not options.json:
        terminal.say(WHY_FRACTIONS)
    if options.out is not None:
        terminal.say(f"The results are in {options.out}.")
    size = max(summary.searched_to + 1, options.fewest_vertices - timed)
    limit = "--max-edges" if timed else "--max-vertices"
    further = shlex.join(["gminer", *sys.argv[1:], limit, str(size)])
    terminal.say(*rare_label_lines(mining.graph, options, summary.threshold))
    terminal.say(*closing_lines(summary, further))
