"""Typed settings: one model behind flags, YAML files and keyword arguments."""
