"""The null models. Each states what it moves as links, which one chain then rearranges.

In a file of many graphs, nothing moves from one graph to another. Events move with their edge.
"""

import threading
from collections.abc import Callable
from dataclasses import replace
from weakref import WeakKeyDictionary

import numpy as np

from gminer.config.search import null_or_default
from gminer.graph.model import Graph
from gminer.matching.index import Index
from gminer.mining.nulls.chain import Chain, classes
from gminer.mining.nulls.sides import sides

Draw = Callable[[int], Graph]  # a rewiring's number → the rewiring


def kinds(graph: Graph, seed: int) -> Draw:
    """A link is a joined pair with all its edges. Its kind is what each end sees of it."""
    low, high = np.sort((graph.sources, graph.targets), axis=0).astype(np.int64)
    _, first, pair_of = np.unique(
        low * graph.n_vertices + high, return_index=True, return_inverse=True
    )
    pairs, parts = np.column_stack((low[first], high[first])), graph.part_of
    colours = classes(parts, graph.vertex_codes, sides(graph, parts, pairs, seed))
    from_high = (graph.sources == high) & graph.directed
    bundles = [
        _set_digests(pair_of, 2 * graph.edge_codes + way)
        for way in (from_high, from_high ^ graph.directed)
    ]
    views = classes(colours[pairs.T.ravel()], np.concatenate(bundles)).reshape(2, -1)
    turned = views[0] > views[1]
    pairs[turned] = pairs[turned, ::-1]
    chain = Chain(pairs, classes(*np.sort(views, axis=0)), views[0] == views[1], 0, False, seed)
    source_end = (from_high ^ turned[pair_of]).astype(np.intp)

    def draw(number: int) -> Graph:
        ends = chain.draw(number)
        sources, targets = ends[pair_of, source_end], ends[pair_of, 1 - source_end]
        return _with_edges(graph, sources, targets, graph.edge_codes)

    return draw


def degrees(graph: Graph, seed: int) -> Draw:
    """A link is an edge, whose kind is its label. Edges of different labels ignore each other."""
    ends, codes = np.column_stack((graph.sources, graph.targets)), graph.edge_codes
    alike = classes(graph.part_of[graph.sources], codes)
    chain = Chain(ends, alike, not graph.directed, codes, graph.directed, seed)

    def draw(number: int) -> Graph:
        sources, targets = chain.draw(number).T
        return _with_edges(graph, sources, targets, codes)

    return draw


def vertex_labels(graph: Graph, seed: int) -> Draw:
    shuffled = _shuffling(np.arange(graph.n_vertices), graph.vertex_codes, graph.part_of, seed)
    return lambda number: replace(graph, vertex_codes=shuffled(number))


def edge_labels(graph: Graph, seed: int) -> Draw:
    owners, parts = classes(graph.sources, graph.targets), graph.part_of[graph.sources]
    shuffled = _shuffling(owners, graph.edge_codes, parts, seed)
    return lambda number: _with_edges(graph, graph.sources, graph.targets, shuffled(number))


def times(graph: Graph, seed: int) -> Draw:
    """Every edge keeps its number of events, and the times go to the events at random."""
    assert graph.events is not None
    edges, order = graph.events.edges, _orders_of_events(graph, seed)
    return lambda number: _with_events(graph, edges[order(number)])


def labels_of_events(graph: Graph, seed: int) -> Draw:
    """Each event keeps its ends and its time, and takes the label of another."""
    assert graph.events is not None
    edges, order = graph.events.edges, _orders_of_events(graph, seed)
    pairs = classes(graph.sources, graph.targets)[edges].astype(np.int64)

    def draw(number: int) -> Graph:
        codes = graph.edge_codes[edges[order(number)]]
        _, first, edge_of = np.unique(pairs << 32 | codes, return_index=True, return_inverse=True)
        ends = graph.sources[edges[first]], graph.targets[edges[first]]
        return _with_edges(_with_events(graph, edge_of), *ends, codes[first])

    return draw


MODELS = {
    "kinds": kinds,
    "degrees": degrees,
    "vertex-labels": vertex_labels,
    "edge-labels": edge_labels,
}
MODELS_OF_EVENTS = {**MODELS, "edge-labels": labels_of_events, "times": times}


def rewiring(index: Index, model: str | None, seed: int, number: int) -> Graph:
    """Return one of a model's random graphs. All tasks on one index share its preparation."""
    model = null_or_default(model, index.graph.timed)
    models = MODELS_OF_EVENTS if index.graph.timed else MODELS
    with _preparing:
        prepared = _prepared.get(index)
        if prepared is None or prepared[:2] != (model, seed):
            prepared = _prepared[index] = model, seed, models[model](index.graph, seed)
    return prepared[2](number)


_preparing = threading.Lock()
_prepared: WeakKeyDictionary[Index, tuple[str, int, Draw]] = WeakKeyDictionary()


def _shuffling(
    owners: np.ndarray, codes: np.ndarray, parts: np.ndarray, seed: int
) -> Callable[[int], np.ndarray]:
    """A link joins an owner to a label, so that no owner ever gets the same label twice."""
    first_label = np.int32(len(owners))
    chain = Chain(np.column_stack((owners, first_label + codes)), parts, False, 0, True, seed)
    return lambda number: chain.draw(number)[:, 1] - first_label


def _orders_of_events(graph: Graph, seed: int) -> Callable[[int], np.ndarray]:
    """A rewiring's number → for each event, another of the same graph, each once."""
    assert graph.events is not None
    parts = graph.part_of[graph.sources[graph.events.edges]]
    places = np.argsort(np.argsort(parts, stable=True))

    def order(number: int) -> np.ndarray:
        shuffled = np.random.default_rng([seed, number]).permutation(len(parts))
        return shuffled[np.argsort(parts[shuffled], stable=True)][places]

    return order


def _with_events(graph: Graph, edges: np.ndarray) -> Graph:
    assert graph.events is not None
    return replace(graph, events=replace(graph.events, edges=edges.astype(np.int32)))


def _set_digests(owners: np.ndarray, members: np.ndarray) -> np.ndarray:
    """For each owner, 64 bits that tell its set of members from any other set."""
    words = np.random.SeedSequence(0).generate_state(members.max(initial=0) + 1, np.uint64)
    digests = np.zeros(owners.max(initial=-1) + 1, np.uint64)
    np.add.at(digests, owners, words[members])
    return digests


def _with_edges(graph: Graph, sources: np.ndarray, targets: np.ndarray, codes: np.ndarray) -> Graph:
    if not graph.directed:
        sources, targets = np.minimum(sources, targets), np.maximum(sources, targets)
    order = np.lexsort((codes, sources.astype(np.int64) * graph.n_vertices + targets))
    if graph.events is not None:
        graph = _with_events(graph, np.argsort(order)[graph.events.edges])
    return replace(graph, sources=sources[order], targets=targets[order], edge_codes=codes[order])
