"""The loop task's drawings."""
