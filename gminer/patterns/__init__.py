"""Patterns: their canonical form, notation, files, and the candidate generator."""
