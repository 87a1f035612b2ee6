"""The changes from one draft to the next."""

import difflib


def diff_lines(before: str, after: str) -> list[str]:
    """A unified diff, without its file header."""
    return list(difflib.unified_diff(before.splitlines(), after.splitlines(), lineterm="", n=2))[2:]
