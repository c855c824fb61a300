"""Someone's own loop as a run: what it played and learned, and what was found on checking it."""
