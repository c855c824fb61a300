"""The strips around the panels."""
