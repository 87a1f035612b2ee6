"""Finds the columns and the cells that a request names."""
