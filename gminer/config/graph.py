"""The graph options, which every command that reads a graph accepts."""

from typing import Annotated

from gminer.config.model import Settings, about
from gminer.errors import InputError

FORMATS = (
    "edgelist",
    "lg",
    "parquet",
    "graphml",
    "gml",
    "pajek",
    "mtx",
    "sif",
    "dimacs",
    "adjlist",
)


class GraphOptions(Settings, frozen=True, kw_only=True):
    labels: Annotated[
        str | None, about("A table of vertex ids and their labels.", "FILE", path="always")
    ] = None
    vertex_label: Annotated[
        str | None, about("The column or attribute that labels vertices.", "COLUMN|none")
    ] = None
    edge_label: Annotated[
        str | None, about("The column or attribute that labels edges.", "COLUMN|none")
    ] = None
    directed: Annotated[
        bool | None, about("Whether edges have a direction.", off="--undirected")
    ] = None
    keep_isolated: Annotated[bool, about("Make vertices of ids that only the labels file has.")] = (
        False
    )
    id_column: Annotated[
        str | None, about("The column of the labels file that holds the ids.", "COLUMN")
    ] = None
    names: Annotated[
        str | None,
        about("Names to show beside ids. They are not labels.", "FILE|COLUMN", path="if it exists"),
    ] = None
    source: Annotated[str | None, about("The column where edges start.", "COLUMN")] = None
    target: Annotated[str | None, about("The column where edges end.", "COLUMN")] = None
    where: Annotated[
        str | None, about("Keep only the edges that pass, such as 'score>=0.9'.", "TEST")
    ] = None
    format: Annotated[
        str | None, about(f"The graph file's format: {', '.join(FORMATS)}.", "NAME")
    ] = None
    header: Annotated[
        bool | None, about("Whether an edge list starts with column names.", off="--no-header")
    ] = None
    delimiter: Annotated[
        str | None, about("What separates an edge list's columns.", "CHARACTER|tab|space")
    ] = None
    comments: Annotated[
        str | None, about("The marks that start a comment, if not # and %.", "MARKS|none")
    ] = None
    encoding: Annotated[
        str | None, about("The encoding of the text files, if not UTF-8.", "NAME")
    ] = None

    def __post_init__(self) -> None:
        if self.format is not None and self.format not in FORMATS:
            raise InputError(
                f"--format can't be {self.format!r}: choose from {', '.join(FORMATS)}."
            )
