"""Compiled loops of the packing LP. They take arrays only."""
