"""Null models: random graphs that keep chosen features of a graph."""

from gminer.errors import InputError
from gminer.graph.model import Graph


def check_model(graph: Graph, model: str | None) -> None:
    """Refuse a model under which every rewiring would be the graph itself."""
    if model == "times" and not graph.timed:
        raise InputError("--null times shuffles the times of events. Add --time and --within.")
    n_values = {"vertex-labels": len(graph.sets.sizes), "edge-labels": len(graph.edge_labels)}
    if n_values.get(model or "", 2) < 2:
        flags = "--edge-label" if model == "edge-labels" else "--labels or --vertex-label"
        raise InputError(
            f"--null {model} shuffles those labels, and the graph has no two that differ. "
            f"Name them with {flags}, or leave out --null."
        )
