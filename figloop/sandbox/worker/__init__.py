"""The code that runs inside the sandbox.

It imports nothing else of figloop and suits Python 3.9, so that it also runs in the user's own interpreter.
"""
