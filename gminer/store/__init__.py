"""The result folder and its journal."""
