"""The sandbox, and what comes out of it."""
