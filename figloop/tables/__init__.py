"""Reading and profiling the user's tables."""
