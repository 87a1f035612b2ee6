"""Whether a figure shows the user's data."""
