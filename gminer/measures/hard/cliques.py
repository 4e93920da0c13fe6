"""Maximal cliques, from igraph, which can't be stopped: it runs through `isolated.call`."""

from itertools import chain

import igraph
import numpy as np

from gminer.lp.columns import Columns


def maximal_cliques(adjacent: np.ndarray, most: int) -> Columns:
    """Return a column of vertices for each of up to `most` maximal cliques of a matrix."""
    graph = igraph.Graph(n=len(adjacent), edges=np.argwhere(np.triu(adjacent, 1)))
    cliques = graph.maximal_cliques(max_results=most)
    members = np.fromiter(chain.from_iterable(cliques), np.int32)
    return Columns.of_lengths(np.array([len(clique) for clique in cliques]), members, len(adjacent))
