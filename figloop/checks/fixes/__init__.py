"""Mechanical fixes: a few plain matplotlib lines, kept only when the new rendering is better."""
