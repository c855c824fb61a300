"""One file a panel. Panels show the model, and import neither each other nor the worker."""
