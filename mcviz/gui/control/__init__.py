"""Controllers: each carries out one kind of request by changing the model. GUI thread only."""
