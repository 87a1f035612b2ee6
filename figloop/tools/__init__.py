"""The tool loop, and what a model may call."""
