"""Compiled loops that write tables."""
