"""Compiled loops of the matcher. They take arrays, and named tuples of arrays, only."""
