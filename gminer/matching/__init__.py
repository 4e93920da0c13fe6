"""The backtracking matcher: one search, driven to list, count, pack, price or witness."""
