"""Counts the embeddings of many patterns at once, in a trie of their edges.

A node adds one edge to its parent's pattern, so patterns that begin alike are found together.
"""

from typing import NamedTuple

import numpy as np

from gminer.compiled import inner, kernel, signed, unsigned
from gminer.matching.kernels.adjacency import Adjacency, arcs_of, bisect, has
from gminer.matching.kernels.backtrack import Induced

# A node's columns. Its edge leads from the vertex at the place TAIL, by arcs with KEY, to the one
# at HEAD. That is a new vertex from the set DOMAIN, unless DOMAIN is CLOSING.
TAIL, HEAD, KEY, DOMAIN, FIRST_CHILD, LAST_CHILD, IS_PATTERN = range(7)
CLOSING = -1


class Trie(NamedTuple):
    nodes: np.ndarray  # (nodes, 7) siblings stand together, and those of node 0 have no edge
    domains: np.ndarray  # (sets, words)
    adjacency: Adjacency
    induced: Induced
    stop: np.ndarray


class Scratch(NamedTuple):
    """One thread's."""

    patience: np.ndarray  # (nodes,) the arcs that each may still look at. Below 0 it is given up
    counts: np.ndarray  # (nodes,) for the present owner
    touched: np.ndarray  # (nodes,) those with a count
    is_placed: np.ndarray  # (vertices,)
    stack: np.ndarray  # (4, edges + 2)
    found: np.ndarray  # (3, room) uint32: node, owner and count


@kernel
def walk(trie: Trie, scratch: Scratch, roots: np.ndarray, owners: np.ndarray) -> tuple[int, int]:
    """Count from roots, in which an owner's stand together, until `found` may have no more room.

    Return how many roots are done, and how many columns of `found` are filled.
    """
    filled = n_touched = signed(0)
    for at in range(len(roots)):
        n_touched = _from_root(trie, scratch, roots[at], n_touched)
        if at + 1 == len(roots) or owners[at + 1] != owners[at]:
            for node in scratch.touched[:n_touched]:
                scratch.found[0, filled], scratch.found[1, filled] = node, owners[at]
                scratch.found[2, filled], scratch.counts[node] = scratch.counts[node], 0
                filled += 1
            n_touched = 0
            if filled + len(trie.nodes) > scratch.found.shape[1]:
                return at + 1, filled
    return len(roots), filled


@inner
def _from_root(trie: Trie, scratch: Scratch, root: int, n_touched: int) -> int:
    nodes, heads, is_placed = trie.nodes, trie.adjacency.neighbours, scratch.is_placed
    path, arcs, ends, placed = (
        scratch.stack[0],
        scratch.stack[1],
        scratch.stack[2],
        scratch.stack[3],
    )
    path[0] = at = end = 0
    depth, node = signed(1), unsigned(nodes[0, FIRST_CHILD] - 1)
    while not trie.stop[0]:
        if at < end:
            vertex = root if depth == 1 else signed(heads[unsigned(at)])
            at += 1
            if nodes[node, DOMAIN] != CLOSING:
                if is_placed[unsigned(vertex)] or not has(
                    trie.domains, nodes[node, DOMAIN], vertex
                ):
                    continue
                is_placed[unsigned(vertex)], placed[unsigned(nodes[node, HEAD])] = True, vertex
            if nodes[node, IS_PATTERN] and _has_no_further_edge(trie, scratch, node, depth - 1):
                scratch.touched[unsigned(n_touched)] = node
                n_touched += scratch.counts[node] == 0
                scratch.counts[node] += 1
            path[unsigned(depth)], arcs[unsigned(depth)], ends[unsigned(depth)] = node, at, end
            depth, node, end = depth + 1, unsigned(nodes[node, FIRST_CHILD] - 1), 0
        elif signed(node) < nodes[unsigned(path[unsigned(depth - 1)]), LAST_CHILD]:
            node += unsigned(1)
            at, end = (0, 1) if depth == 1 else _choices(trie, scratch, node)
        else:
            depth -= 1
            if depth == 0:
                break
            here = unsigned(depth)
            node, at, end = unsigned(path[here]), arcs[here], ends[here]
            if nodes[node, DOMAIN] != CLOSING:
                is_placed[unsigned(placed[unsigned(nodes[node, HEAD])])] = False
    return n_touched


@inner
def _choices(trie: Trie, scratch: Scratch, node: int) -> tuple[int, int]:
    """The range of arcs that a node's edge may be."""
    nodes, placed = trie.nodes, scratch.stack[3]
    begin, end = arcs_of(trie.adjacency, placed[unsigned(nodes[node, TAIL])], nodes[node, KEY])
    if begin == end or scratch.patience[node] < 0:
        return 0, 0
    if nodes[node, DOMAIN] == CLOSING:
        head = placed[unsigned(nodes[node, HEAD])]
        begin = bisect(trie.adjacency.neighbours, begin, end, head)
        end = begin + (begin < end and trie.adjacency.neighbours[unsigned(begin)] == head)
    scratch.patience[node] -= end - begin
    return begin, end


@inner
def _has_no_further_edge(trie: Trie, scratch: Scratch, node: int, n_edges: int) -> bool:
    induced, arcs = trie.induced, 0
    if len(induced.start) == 0:
        return True
    for vertex in scratch.stack[3, : trie.nodes[node, HEAD] + 1]:
        for at in range(induced.start[vertex], induced.start[vertex + 1]):
            arcs += scratch.is_placed[induced.neighbours[at]]
    return arcs == 2 * n_edges
