"""What a class is shown, as words and plain data. No Qt."""
