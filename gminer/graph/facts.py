"""A graph's size and labels in plain values, for `info --json` and `run.json`."""

from typing import Any

import numpy as np

from gminer.graph.model import Graph


def graph_facts(graph: Graph) -> dict[str, Any]:
    events = graph.events
    return {
        "vertices": graph.n_vertices,
        "edges": graph.n_edges,
        **({"events": len(events.times), "within": events.window or None} if events else {}),
        "directed": graph.directed,
        "self_loops": graph.self_loops,
        "duplicates": graph.duplicates,
        "vertex_labels": _counts(graph.vertex_labels, graph.vertex_codes),
        "edge_labels": _counts(graph.edge_labels, graph.edge_codes),
        "parts": graph.n_parts,
        "notes": list(graph.notes),
    }


def _counts(labels: tuple[str, ...], codes: np.ndarray) -> dict[str, int]:
    """Return each label's count, the commonest first."""
    counts = np.bincount(codes, minlength=len(labels)).tolist()
    return dict(sorted(zip(labels, counts, strict=False), key=lambda pair: -pair[1]))
