"""`gminer generate`: random graphs to test and measure with."""

from pathlib import Path

import click

from gminer.cli.convert import save
from gminer.cli.options import PATH
from gminer.config.graph import OUT_HELP


@click.group()
def generate() -> None:
    """Write a random graph.

    \b
    Example:
      gminer generate barabasi --vertices 1000 --out graph.edgelist
    """


@generate.command(context_settings={"show_default": True})
@click.option("--vertices", type=int, required=True, metavar="N", help="The number of vertices.")
@click.option("--edges-per-vertex", default=5, metavar="N", help="The edges of each new vertex.")
@click.option("--labels", default=4, metavar="N", help="The number of vertex labels, or 0.")
@click.option("--seed", default=0, metavar="N", help="The same seed gives the same graph.")
@click.option("--out", type=PATH, required=True, metavar="FILE", help=OUT_HELP)
def barabasi(out: str, **shape: int) -> None:
    """Write a Barabási–Albert graph with random vertex labels.

    An edge list gets its labels in NAME.labels, which other commands find by themselves.

    \b
    Example:
      gminer generate barabasi --vertices 1000 --seed 1 --out graph.edgelist
    """
    from gminer.graph.generate import barabasi
    from gminer.graph.write import check_output

    check_output(Path(out))
    save(barabasi(**shape), out)
