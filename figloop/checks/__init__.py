"""Rules that measure a figure, and their fixes."""
