"""The graph model, its readers and writers, and generators."""
