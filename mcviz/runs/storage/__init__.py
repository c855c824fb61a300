"""Runs and tables on the disk, and what an output may replace."""
