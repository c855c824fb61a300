"""Each panel's figure, built from a subject as plain data."""
