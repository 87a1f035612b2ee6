"""The model list and the project settings."""
