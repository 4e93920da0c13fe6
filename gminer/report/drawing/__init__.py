"""Patterns as SVG. `gminer draw` and the report's gallery both draw with `svg.Artist`."""
