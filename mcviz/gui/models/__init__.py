"""What the window shows, in small parts with no Qt.

Each is changed by its own methods, or by one controller.
"""
