"""Counts of images without listing them: in all, for each vertex, and for each graph of many."""
