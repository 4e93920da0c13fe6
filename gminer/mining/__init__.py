"""The level-wise pipeline, and what runs it."""
