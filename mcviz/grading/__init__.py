"""Reading students' tables, and judging them. No Qt."""
