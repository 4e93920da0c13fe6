"""Compiled reductions and heuristics for packings and covers. They take arrays only."""
