"""A method set up on a task: its past, its estimates and scores, and comparisons of several."""
