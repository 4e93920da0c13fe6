"""The pairs of a graph, and what their kinds stand for."""

import numpy as np

from gminer.counting.kernels.codes import Codes
from gminer.counting.kernels.pairs import Pairs, merge_arcs
from gminer.matching.index import Index
from gminer.matching.kernels.adjacency import group

# The types of a pair's arcs, rising. A type is twice the code of an edge's label, plus 1 if the
# edge is directed and comes from the other end.
Kind = tuple[int, ...]


def pairs_of(index: Index, codes: Codes) -> Pairs:
    """The graph's edges may be in any order. Kinds are only right if `codes` had room."""
    graph, n = index.graph, index.n_vertices
    sources, targets = index.rank_of[graph.sources], index.rank_of[graph.targets]
    tails = np.concatenate((sources, targets)).view(np.uint32)
    heads = np.concatenate((targets, sources)).view(np.uint32)
    types = np.concatenate((2 * graph.edge_codes, 2 * graph.edge_codes + graph.directed))
    types = types.astype(np.uint32)
    order = np.arange(len(tails), dtype=np.uint32)
    for column, size in (types, 2 * len(graph.edge_labels) + 2), (heads, n), (tails, n):
        start, order = group(column[order], order, size)
    return merge_arcs(start, order, heads, types, codes)


def from_the_other_end(kind: Kind, directed: bool) -> Kind:
    return tuple(sorted(arc ^ directed for arc in kind))
