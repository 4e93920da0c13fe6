"""Compiled loops of the candidate generator. Patterns are rows of integer arrays here."""
