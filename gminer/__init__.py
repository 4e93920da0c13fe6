"""Frequent subgraph patterns of one large graph, with proved supports."""
