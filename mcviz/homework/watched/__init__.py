"""``watch``: recording someone's own loop as it runs, and checking it hand by hand."""
