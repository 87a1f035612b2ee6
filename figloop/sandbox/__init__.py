"""Runs untrusted code: its policy, its limits and the worker processes."""
