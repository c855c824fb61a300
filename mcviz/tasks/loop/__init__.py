"""The one-state task of the book's Example 5.5."""
