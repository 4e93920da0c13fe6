"""What was loaded: the summary for the terminal."""

from collections import Counter

from gminer.graph.facts import graph_facts
from gminer.graph.model import Events, Graph
from gminer.graph.window import suggestion
from gminer.text import counted, listed, printable

SHOWN_LABELS = 6
SHOWN_CHARACTERS = 40


def load_summary(graph: Graph, counts_graphs: bool = False) -> list[str]:
    """Return the graph's size and labels, then what was merged, assumed or left unused."""
    facts = graph_facts(graph)
    origin = {"": "Graph", "-": "Standard input"}.get(graph.source, graph.source)
    kind = "directed edge" if graph.directed else "undirected edge"
    lines = [
        f"{origin}: {counted(graph.n_vertices, 'vertex', 'vertices')}, "
        f"{counted(graph.n_edges, kind)}.",
        f"{_describe('vertex label', facts['vertex_labels'])} "
        f"{_describe('edge label', facts['edge_labels'])}",
    ]
    if each := facts.get("labels_per_vertex"):
        lines.append(
            f"Labels per vertex: {each['mean']:.2f} on average, and at most {each['most']:,}. "
            f"There are several on {counted(each['several'], 'vertex', 'vertices')}."
        )
    if graph.n_parts > 1:
        sizes = Counter(graph.classes).most_common()
        classes = f" {_describe('class', dict(sizes), 'classes')}" if sizes else ""
        offer = " To count the graphs that hold a pattern, give --measure graphs."
        lines.append(f"These are {graph.n_parts:,} graphs.{classes}{offer * (not counts_graphs)}")
    if graph.events is not None:
        lines += _on_events(graph, graph.events)
    elif graph.self_loops or graph.duplicates:
        lines.append(
            f"Merged {counted(graph.duplicates, 'repeated edge')} "
            f"and dropped {counted(graph.self_loops, 'self-loop')}."
        )
    return [printable(line) for line in (*lines, *graph.notes)]


def _on_events(graph: Graph, events: Events) -> list[str]:
    window = f"The window is {events.window}." if events.window else suggestion(graph)
    lines = [f"These edges have {counted(len(events.times), 'event')}. {window}"]
    n_moments = 1 + int((events.times[1:] > events.times[:-1]).sum())
    if 2 * n_moments <= len(events.times):
        lines.append(
            f"They have only {counted(n_moments, 'different time')}, and events at one time "
            "never follow each other."
        )
    return lines + [f"Dropped {counted(graph.self_loops, 'self-loop')}."] * bool(graph.self_loops)


def _describe(kind: str, counts: dict[str, int], plural: str = "") -> str:
    if not counts:
        return f"No {kind}s."
    shown = [f"{_short(label)} ({count:,})" for label, count in counts.items()]
    return f"{counted(len(counts), kind, plural)}: {listed(shown, SHOWN_LABELS)}."


def _short(label: str) -> str:
    if len(label) > SHOWN_CHARACTERS:
        return label[: SHOWN_CHARACTERS - 1] + "…"
    return label or '""'
