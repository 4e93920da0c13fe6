"""Vertices that are pairwise apart: not adjacent, and too far from each other to share an image."""

import numpy as np

from gminer.compiled import kernel, unsigned


@kernel
def choose_apart(
    start: np.ndarray,
    neighbours: np.ndarray,
    order: np.ndarray,
    in_an_image: np.ndarray,
    diameter: int,
    reach: np.ndarray,
    queue: np.ndarray,
) -> int:
    """Move to the front of `order` each vertex that is apart from those before, and count them.

    Two vertices of an image are joined by a path of at most `diameter` edges within it, and so
    through vertices that are `in_an_image`. `reach` starts at -1, and holds how many more edges
    such a path from a chosen vertex may take. A vertex is passed again only with a longer reach.
    """
    chosen = 0
    for vertex in order:
        if reach[unsigned(vertex)] >= 0:
            continue
        order[chosen] = vertex
        chosen += 1
        reach[unsigned(vertex)] = diameter if in_an_image[unsigned(vertex)] else 0
        queue[0], head, tail = vertex, 0, 1
        while head < tail:
            near = unsigned(queue[head])
            onward = reach[near] - 1
            for at in range(start[near], start[near + unsigned(1)]):
                far = unsigned(neighbours[unsigned(at)])
                if in_an_image[far] and reach[far] < onward:
                    reach[far], queue[tail] = onward, far
                    tail += onward > 0
                elif head == 0 and reach[far] < 0:
                    reach[far] = 0
            head += 1
    return chosen
