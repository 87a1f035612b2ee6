"""Observes a figure as it is drawn, inside the sandbox.

Like the sandbox's worker, which is all that it imports of figloop, it suits Python 3.9.
"""
