"""Whether the actions played were those that the method allows."""
