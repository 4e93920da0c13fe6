"""Support measures, and the linear program behind ν*."""
