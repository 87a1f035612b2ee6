"""The result's format: the length of a JSON document, the document, then the raw bytes that it points to."""

from __future__ import annotations

import json
from typing import Any

import numpy as np

LENGTH_BYTES = 8


def pack(result: dict[str, Any]) -> list[bytes]:
    chunks: list[bytes] = []
    offset = 0

    def reference(value: Any) -> Any:
        nonlocal offset
        if isinstance(value, np.generic):
            return value.item()
        start = offset
        is_bytes = isinstance(value, bytes)
        chunks.append(value if is_bytes else np.asarray(value, dtype="<f8").tobytes())
        offset += len(chunks[-1])
        return {"$raw": [start, offset], "shape": None if is_bytes else value.shape}

    document = json.dumps(result, default=reference).encode()
    return [len(document).to_bytes(LENGTH_BYTES, "little"), document, *chunks]


def unpack(packed: bytes) -> Any:
    """The reverse of `pack`. The bytes are untrusted: anything malformed raises ValueError."""
    end = LENGTH_BYTES + int.from_bytes(packed[:LENGTH_BYTES], "little")
    raw = memoryview(packed)[end:]
    unclaimed = len(raw)

    def resolve(entry: dict[str, Any]) -> Any:
        nonlocal unclaimed
        if "$raw" not in entry:
            return entry
        chunk = raw[slice(*entry["$raw"])]
        unclaimed -= len(chunk)
        if unclaimed < 0:
            raise ValueError("the same bytes are claimed twice")
        return bytes(chunk) if entry["shape"] is None else np.frombuffer(chunk, "<f8").reshape(entry["shape"])

    try:
        return json.loads(packed[LENGTH_BYTES:end], object_hook=resolve)
    except (TypeError, KeyError, BufferError, OverflowError, RecursionError) as error:
        raise ValueError(f"malformed result: {type(error).__name__}") from None
