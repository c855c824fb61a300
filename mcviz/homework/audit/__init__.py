"""Holding someone's table and actions against what a method makes of the hands that they played."""
