"""Charts, their compiler and the planner that needs no model."""
