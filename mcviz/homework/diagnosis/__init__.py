"""Whether a table's differences from the book are noise or a bug."""
