"""The encoding of a text file."""

import re
from itertools import islice

_CANDIDATES = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "gb18030", "cp932", "cp949", "big5"),
)
_WEIGHTS = {"cp1252": 1.8}  # A lone £ or m³ is no evidence, and would lose narrowly to Polish letters.
_LINES = 2000


def encoding_of(content: bytes) -> str:
    """chardet's answer. It is shown the lines with letters beyond ASCII, since rows of numbers drown them."""
    if content.isascii() and 0 not in content:  # There are no such lines, and chardet takes long to load.
        return "utf-8"
    import chardet

    lines = (line[0] for line in re.finditer(rb"[^\r\n]+[\r\n]*", content))
    sample = b"".join(islice((line for line in lines if not line.isascii() or 0 in line), _LINES))
    guesses = chardet.detect_all(
        sample, ignore_threshold=True, max_bytes=len(sample) + 1, include_encodings=_CANDIDATES, compat_names=False
    )
    best = max(guesses, key=lambda each: each["confidence"] * _WEIGHTS.get(each["encoding"] or "", 1))["encoding"]
    return "utf-8" if best in (None, "ascii") else str(best)
