"""The panels of the Learn page, which show a run or a table."""
