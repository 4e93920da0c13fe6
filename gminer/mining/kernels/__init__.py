"""Compiled loops of the significance test."""
