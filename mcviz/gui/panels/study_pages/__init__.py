"""The panels of the pages for the book's figures and for comparisons."""
