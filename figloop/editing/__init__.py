"""Edits to a plotting script that keep its comments and layout."""
