"""Where tasks run: threads, a cluster and child processes."""
