"""Running someone's code, and observing what it does. Only ``verify`` runs any."""
