"""Which axis of a table is which, judged by how well each reading fits the game."""
