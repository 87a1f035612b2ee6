"""Reads a file or a stream that may be larger than its limit."""

import io
from typing import IO

_PIECE = 2**20


def read_until_past(file: IO[bytes] | io.BufferedIOBase, limit: int) -> bytes:
    """All of it, or enough to show that it has more than `limit` bytes.

    `file.read(limit)` would take that much memory first, however small the file is.
    """
    content = io.BytesIO()
    while content.tell() <= limit:
        if content.write(file.read(_PIECE)) < _PIECE:
            break
    return content.getvalue()
