"""Code that was handed in as files: finding it, loading it, running it apart, and writing back."""
