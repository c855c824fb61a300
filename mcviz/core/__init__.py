"""The engine: the game, the methods, the exact solver and runs. No Qt."""
