"""The level-wise loop, selection, significance and occurrences."""
