"""Students' work: reading their Blackjack tables, and judging them. No Qt."""
