"""The labels that a threshold shuts out, and a command that lets them in.

Each vertex adds at most 1 to a support, so nine employees are in no pattern at a threshold of 20,
even if every order has one.
"""

import shlex

import numpy as np
from msgspec.structs import asdict

from gminer.config.graph import GraphOptions
from gminer.config.search import MineOptions
from gminer.graph.model import Graph
from gminer.report.digits import number
from gminer.report.flags import flags_of
from gminer.text import counted, listed, printable

FEW = 5  # among more rare labels than this, only those that matter to the graph are named
SHARE_THAT_MATTERS = 0.1  # of the edges, which end at the label
MOST_IN_AN_OVERLAP = 8
SIZE = 3  # a run under --overlap label needs a limit


def rare_label_lines(graph: Graph, options: MineOptions, threshold: float) -> list[str]:
    if options.top or options.measure == "graphs" or not options.by_vertex:
        return []
    labels = graph.vertex_labels
    sizes = graph.sets.totals(graph.vertex_codes)[: len(labels)]
    is_rare = sizes < threshold
    if is_rare.all() or not (named := _worth_naming(graph, options, is_rare & (sizes > 0))):
        return []
    texts = [
        f"{labels[code]} ({counted(sizes.item(code), 'vertex', 'vertices')})" for code in named
    ]
    subject = f"label {texts[0]} is" if len(texts) == 1 else f"labels {listed(texts)} are"
    lines = [
        f"The {subject} in no pattern, as a vertex adds at most 1 to a support and the threshold "
        f"is {number(threshold)}."
    ]
    reaches = [_reach(graph, code, ~is_rare) for code in named]
    if hubs := [
        code for code, reach in zip(named, reaches, strict=True) if reach.max() >= threshold
    ]:
        # The labels that the hubs reach come first, as without them the command would find nothing.
        order = np.lexsort((-sizes, -np.max(reaches, axis=0)))
        counted_labels = [labels[code] for code in order if not is_rare[code]][:MOST_IN_AN_OVERLAP]
        shared = [labels[code] for code in hubs]
        command = _command(graph, options, threshold, counted_labels, shared)
        lines += f"To let images share a vertex of {listed(shared, word='or')}:", f"  {command}"
    else:
        which = "the commonest" if texts[1:] else "it"
        lines[0] += f" To admit {which} takes a --minsup of at most {sizes[named].max()}."
    return [printable(line) for line in lines]


def _worth_naming(graph: Graph, options: MineOptions, is_rare: np.ndarray) -> list[int]:
    """The codes of at most a few rare labels, those with the most edges first."""
    given = options.exclude_label or ()
    excluded = [given] if isinstance(given, str) else [str(label) for label in given]
    excluded += [part.strip() for text in excluded for part in text.split(",")]
    codes = np.flatnonzero(is_rare).tolist()
    rare = [code for code in codes if graph.vertex_labels[code] not in excluded]
    if not rare:
        return []
    tails, heads = graph.vertex_codes[graph.sources], graph.vertex_codes[graph.targets]
    edges = graph.sets.totals(np.append(tails, heads[heads != tails]))
    least = SHARE_THAT_MATTERS * graph.n_edges if len(rare) > FEW else 0
    return sorted((code for code in rare if edges[code] > least), key=lambda c: -edges[c])[:FEW]


def _reach(graph: Graph, code: int, is_common: np.ndarray) -> np.ndarray:
    """For each common label, the support that one edge to `code` has if only that label counts."""
    codes, n = graph.vertex_codes, graph.n_vertices
    near, far = np.append(graph.sources, graph.targets), np.append(graph.targets, graph.sources)
    kinds = np.append(2 * graph.edge_codes, 2 * graph.edge_codes + graph.directed).astype(np.int64)
    chosen = graph.sets.has(codes[near], code)
    kinds, ends = np.divmod(np.unique(kinds[chosen] * n + far[chosen]), n)
    places, labels = graph.sets.only(is_common).spread(codes[ends])
    pairs, supports = np.unique(kinds[places] * len(is_common) + labels, return_counts=True)
    reach = np.zeros(len(is_common), np.int64)
    np.maximum.at(reach, pairs % len(is_common), supports)
    return reach


def _command(
    graph: Graph, options: MineOptions, threshold: float, counting: list[str], shared: list[str]
) -> str:
    """It keeps only how the graph is read, since several other options rule such an overlap out."""
    quoted = [f'"{text}"' if "," in text or text != text.strip() else text for text in counting]
    words = ["--minsup", f"{threshold:.10g}", "--overlap", "label:" + ",".join(quoted)]
    words += ["--include-label", *shared] * (len(shared) == 1) + ["--max-vertices", str(SIZE)]
    reading = flags_of(asdict(options), GraphOptions)
    return " ".join(["gminer mine", shlex.quote(graph.source), *reading, shlex.join(words)])
