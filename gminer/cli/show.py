"""`gminer show`: a result folder's patterns, or one of them as a file."""

import json

import click

from gminer.cli.options import json_flag
from gminer.cli.report import tell
from gminer.errors import InputError


@click.command()
@click.argument("folder", metavar="DIR")
@click.argument("pattern_id", metavar="[ID]", required=False)
@click.option(
    "--sort",
    metavar="COLUMN",
    help="List the most notable first: by support, images, n_vertices, n_edges, or a column of "
    "--significance such as p_value.",
)
@click.option("--limit", type=click.IntRange(1, 10**15), metavar="N", help="List only the first N.")
@json_flag
def show(
    folder: str, pattern_id: str | None, sort: str | None, limit: int | None, as_json: bool
) -> None:
    """List a run's patterns, or print one as a pattern file.

    DIR is the folder that `mine --out` wrote. ID is a pattern's id, or enough of its start.
    `gminer support` and `gminer draw` accept the printed file as it is.

    \b
    Examples:
      gminer show results --sort support --limit 20
      gminer show results pxm4tq2ahc7d > pattern.json
    """
    from gminer.api.results import Result
    from gminer.report.terminal import level_table, pattern_table

    result = Result.read(folder)
    if pattern_id is not None:
        if sort or limit:
            raise InputError("--sort and --limit shape the list. Leave them out, or the ID.")
        click.echo(json.dumps(result.pattern_file(pattern_id)))
        tell(result)
        return
    rows = result.ranked(sort, limit)
    if as_json:
        lines = [json.dumps(row.to_dict()) for row in rows]
    else:
        lines = [*pattern_table(rows, result.run["options"]), ""] if rows else []
        lines += level_table(result.levels) if result.levels else []
    if lines:
        click.echo("\n".join(lines))
    part = f"{len(rows):,} of " if len(rows) < len(result) else ""
    tell(result, part + result.heading)
