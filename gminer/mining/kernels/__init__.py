"""Compiled loops of the test of classes."""
