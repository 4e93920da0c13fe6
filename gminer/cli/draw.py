"""`gminer draw`: one pattern as SVG."""

import click

from gminer.text import printable


@click.command()
@click.argument("pattern")
@click.option("--out", required=True, metavar="FILE.svg", help="Where to write the drawing.")
@click.option(
    "--directed/--undirected",
    default=None,
    help="Whether a plain list of edges is drawn as arrows.",
)
@click.option("--timed", is_flag=True, help="Number the edges, as events in the order written.")
def draw(pattern: str, out: str, directed: bool | None, timed: bool) -> None:
    """Draw a pattern as SVG.

    PATTERN is a pattern file, the notation that `mine` prints, or - for standard input.

    \b
    Examples:
      gminer draw 'a:drug -[binds]-> b:gene -> c:gene' --out pattern.svg
      gminer show results pxm4tq2ahc7d | gminer draw - --out pattern.svg
    """
    from gminer.api.draw import draw

    draw(pattern, out, directed=directed, timed=timed)
    click.echo(printable(f"Wrote {out}."), err=True)
