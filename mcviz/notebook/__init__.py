"""Pictures and pages that need no display, and load no Qt into the caller's process."""
