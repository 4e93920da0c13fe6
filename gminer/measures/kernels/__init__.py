"""Compiled loops of the measures. They take arrays only."""
