"""Running the real method over someone's hands, under one account of their program."""
