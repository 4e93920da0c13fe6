"""The graph options, which every command that reads a graph accepts."""

from typing import Annotated

from gminer.config.model import Settings, about


class GraphOptions(Settings, frozen=True, kw_only=True):
    labels: Annotated[str | None, about("A table of vertex ids and their labels.", "FILE")] = None
    vertex_label: Annotated[
        str | None, about("The column or attribute that labels vertices.", "COLUMN|none")
    ] = None
    edge_label: Annotated[
        str | None, about("The column or attribute that labels edges.", "COLUMN|none")
    ] = None
    directed: Annotated[
        bool | None, about("Whether edges have a direction.", off="--undirected")
    ] = None
    keep_isolated: Annotated[
        bool, about("Make vertices of ids that only the labels file has.")
    ] = False
