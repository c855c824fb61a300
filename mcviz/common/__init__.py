"""Plumbing that knows nothing of learning: errors, numbers in words, files, and plots as data."""
