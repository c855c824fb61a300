"""``verify``: from someone's function, by running and auditing it, to a verdict."""
