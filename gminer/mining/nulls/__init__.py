"""Null models: random graphs that keep chosen features of a graph."""

from gminer.errors import InputError
from gminer.graph.model import Graph


def check_model(graph: Graph, model: str | None) -> None:
    """Refuse a model under which every rewiring would be the graph itself."""
    if model == "times" and not graph.timed:
        raise InputError("--null times shuffles the times of events. Add --time and --within.")
    labels = {"vertex-labels": graph.vertex_labels, "edge-labels": graph.edge_labels}
    shuffled = labels.get(model or "")
    if shuffled is not None and len(shuffled) < 2:
        flags = "--edge-label" if model == "edge-labels" else "--labels or --vertex-label"
        raise InputError(
            f"--null {model} shuffles those labels, and the graph has no two that differ. "
            f"Name them with {flags}, or leave out --null."
        )
