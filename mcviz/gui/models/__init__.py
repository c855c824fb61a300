"""What the window shows, in small parts with no Qt. Controllers change them, and panels only read."""
