"""Edmonds' maximum matching, which packs columns of two resources exactly at any size."""

from typing import NamedTuple

import numpy as np

from gminer.compiled import inner, kernel

NONE = -1


class Tree(NamedTuple):
    """The alternating tree of one search. All its arrays have a place for each vertex."""

    mate: np.ndarray
    parent: np.ndarray  # how a path leaves the vertex by an unmatched edge, towards the root
    base: np.ndarray  # union-find of the blossoms
    outer: np.ndarray  # 1 if it is at an even distance, -1 if it is out of all later searches
    queue: np.ndarray
    seen: np.ndarray


@kernel
def complete_matching(start: np.ndarray, neighbours: np.ndarray, mate: np.ndarray) -> int:
    """Make the matching `mate` a maximum one, and return the steps."""
    n = len(mate)
    table = np.zeros((3, n), np.int64)
    tree = Tree(mate, np.full(n, NONE), np.arange(n), table[0], table[1], table[2])
    steps = 0
    for root in range(n):
        if mate[root] == NONE:
            steps = _augment(start, neighbours, tree, root, steps)
    return steps


@inner
def _augment(start: np.ndarray, neighbours: np.ndarray, tree: Tree, root: int, steps: int) -> int:
    tree.queue[0], tree.outer[root] = root, 1
    at, queued, end = 0, 1, NONE
    while at < queued and end == NONE:
        near = tree.queue[at]
        at += 1
        for far in neighbours[start[near] : start[near + 1]]:
            steps += 1  # so it is also a mark that no earlier look has left
            if tree.outer[far] > 0 and _base(tree, near) != _base(tree, far):
                top = _meeting(tree, near, far, steps)
                queued = _shrink(tree, near, far, top, queued)
                queued = _shrink(tree, far, near, top, queued)
            elif tree.outer[far] == 0 and tree.parent[far] == NONE:
                tree.parent[far] = near
                if tree.mate[far] == NONE:
                    end = far
                    break
                tree.queue[queued], tree.outer[tree.mate[far]] = tree.mate[far], 1
                queued += 1
    if end == NONE:  # no augmenting path ever passes through a tree that has failed
        for vertex in tree.queue[:queued]:
            tree.outer[vertex] = -1
        return steps
    while end != NONE:
        near = tree.parent[end]
        onward = tree.mate[near]
        tree.mate[end], tree.mate[near] = near, end
        end = onward
    for vertex in tree.queue[:queued]:
        tree.outer[vertex], tree.base[vertex] = 0, vertex
        tree.parent[vertex] = tree.parent[tree.mate[vertex]] = NONE
    return steps


@inner
def _base(tree: Tree, vertex: int) -> int:
    while tree.base[vertex] != vertex:
        tree.base[vertex] = tree.base[tree.base[vertex]]
        vertex = tree.base[vertex]
    return vertex


@inner
def _meeting(tree: Tree, one: int, other: int, mark: int) -> int:
    """The base of the blossom in which the paths from two outer vertices to the root meet."""
    while True:
        if one != NONE:
            one = _base(tree, one)
            if tree.seen[one] == mark:
                return one
            tree.seen[one] = mark
            one = NONE if tree.mate[one] == NONE else tree.parent[tree.mate[one]]
        one, other = other, one


@inner
def _shrink(tree: Tree, vertex: int, across: int, top: int, queued: int) -> int:
    """Make one side of a blossom outer. Return the new length of the queue."""
    first = vertex
    while _base(tree, vertex) != top:
        tree.parent[vertex], across = across, tree.mate[vertex]
        if not tree.outer[across]:
            tree.queue[queued], tree.outer[across] = across, 1
            queued += 1
        vertex = tree.parent[across]
    # Only now are the blossoms joined: the walk must not take an old one for the new.
    while first != vertex:
        for member in first, tree.mate[first]:
            tree.base[_base(tree, member)] = top
        first = tree.parent[tree.mate[first]]
    return queued
