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
        "vertex_labels": _counts(graph.vertex_labels, graph.sets.spread(graph.vertex_codes)[1]),
        **({"labels_per_vertex": _per_vertex(graph)} if graph.has_several_labels else {}),
        "edge_labels": _counts(graph.edge_labels, graph.edge_codes),
        "parts": graph.n_parts,
        "notes": list(graph.notes),
    }


def _per_vertex(graph: Graph) -> dict[str, float]:
    sizes = graph.sets.only(np.array(graph.vertex_labels, object) != "").sizes[graph.vertex_codes]
    return {
        "mean": float(sizes.mean()),
        "most": int(sizes.max()),
        "several": int((sizes > 1).sum()),
    }


def _counts(labels: tuple[str, ...], codes: np.ndarray) -> dict[str, int]:
    """Return each label's count, the commonest first."""
    counts = np.bincount(codes, minlength=len(labels)).tolist()
    return dict(sorted(zip(labels, counts, strict=False), key=lambda pair: -pair[1]))
