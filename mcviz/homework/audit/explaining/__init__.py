"""Finding the account that gives someone's numbers: its options, and any mistake."""
