"""English to Charts, and to edits of a Chart, with no model."""
