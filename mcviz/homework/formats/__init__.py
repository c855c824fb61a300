"""From a file or an object to a grid of numbers, without deciding what its axes mean."""
