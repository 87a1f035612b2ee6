"""Many jobs at once, here or on a cluster."""
