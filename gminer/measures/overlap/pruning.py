"""Which patterns bound the support of those that contain them (Theorems 3.26 and 3.27)."""

from gminer.config.measure import Notion
from gminer.patterns.pattern import Pattern


def may_prune(pattern: Pattern, notion: Notion) -> bool:
    """Whether each image uses some resource, and every image around it uses those too."""
    if notion.kind == "label":
        labels = *pattern.labels, *(label for _, _, label in pattern.edges)
        return any(label in notion.labels for label in labels)
    fewest_edges = {"vertex": 0, "distance": 0, "edge": 1, "two-vertex": 1, "two-edge": 2}
    return notion.kind != "function" and pattern.n_edges >= fewest_edges[notion.kind]


def uses_nothing(pattern: Pattern, notion: Notion) -> bool:
    """Whether it is plain that no image uses a resource, so that each counts 1."""
    labels = *pattern.labels, *(label for _, _, label in pattern.edges)
    if notion.kind == "function" or (notion.kind == "label" and None in labels):
        return False
    return not may_prune(pattern, notion)
