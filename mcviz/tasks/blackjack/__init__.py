"""Gymnasium's Blackjack-v1, the task of the book's Examples 5.1, 5.3 and 5.4."""
