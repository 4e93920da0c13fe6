"""The measures that need an integer or a semidefinite program, solved within stated limits."""
