"""Compiled loops of the weighting schemes. They take arrays only."""
