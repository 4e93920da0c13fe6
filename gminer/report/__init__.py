"""Results for people and programs: the terminal, result folders and tables."""
