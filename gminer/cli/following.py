"""A run of `mine` or `motifs` in the terminal. A command imports this only when it runs."""

from collections.abc import Callable
from contextlib import closing
from functools import partial

from gminer.api.mine import Mining
from gminer.errors import OutOfTime
from gminer.report.loading import load_summary
from gminer.report.progress import Terminal, mining_status
from gminer.results import Reason, Row


def begin(mining: Mining) -> Terminal:
    """Say what was loaded, and return the run's terminal."""
    terminal = Terminal(outlives_reader=mining.options.out is not None)
    terminal.say(*load_summary(mining.graph, mining.options.measure == "graphs"))
    return terminal


def follow(
    mining: Mining, terminal: Terminal, show: Callable[[Row], None], sum_up: Callable[[], None]
) -> None:
    """Print each row as JSON or `show` it, and sum up, also after Ctrl-C or at the time limit."""
    try:
        with terminal.working(partial(mining_status, mining.summary)), closing(mining):
            for rows in mining.batches:
                if mining.options.json:
                    terminal.result(*rows.json_lines())
                else:
                    for row in rows:
                        show(row)
    except KeyboardInterrupt:
        sum_up()
        raise
    sum_up()
    if mining.summary.stopped == Reason.TIME_LIMIT:
        raise OutOfTime
