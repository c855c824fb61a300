"""Blackjack's drawings."""
