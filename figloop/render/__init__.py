"""Figures as pictures and as plain data: the probe, the Scene, SVG."""
