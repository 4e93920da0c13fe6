"""Compiled loops that find and price the resources of images. They take arrays only."""
