"""Benchmarks: `python -m benchmarks`, and one script for each of the other topics."""
