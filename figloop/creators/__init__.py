"""The commander's loop and the coders."""
