"""Running someone's code, and observing what it does. Only ``verify`` comes here."""
