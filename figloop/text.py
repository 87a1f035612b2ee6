"""Small helpers for text that people read."""

import math
import re
from collections.abc import Iterable, Mapping

_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """Replace what a terminal would obey, or UTF-8 cannot hold, and keep the rest."""
    return _CONTROLS.sub("\ufffd", text.replace("\r\n", "\n"))


def shorten(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1] + "…"


def one_line(text: str, limit: int = 200) -> str:
    return shorten(" ".join(printable(text).split()), limit)


def quoted(text: str) -> str:
    return f"'{one_line(text, 40)}'"


def count_of(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def listing(items: Iterable[str], limit: int = 4) -> str:
    """`a, b and c`, ending in `and 2 more` past the limit."""
    shown = list(items)
    if len(shown) > limit:
        shown = [*shown[:limit], f"{len(shown) - limit} more"]
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def literal(value: object) -> str:
    """Plain data as Python source. All text that enters a script goes through here, so it stays text."""
    if isinstance(value, str):
        code = repr(str(value))
        return f'"{code[1:-1]}"' if code[0] == "'" and '"' not in value else code
    if isinstance(value, dict):
        return "{" + ", ".join(f"{literal(key)}: {literal(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(literal, value)) + "]"
    if isinstance(value, tuple):
        return "(" + ", ".join(map(literal, value)) + ("," if len(value) == 1 else "") + ")"
    if isinstance(value, float):
        return repr(float(value)) if math.isfinite(value) else f'float("{value}")'
    if value is None or isinstance(value, int):
        return repr(value)
    raise TypeError(f"{type(value).__name__} has no literal")


def keywords(options: Mapping[str, object]) -> str:
    """`, name=value` for each option, to follow a call's first argument."""
    return "".join(f", {name}={literal(value)}" for name, value in options.items())


def fenced(code: str, language: str) -> str:
    """A Markdown block that nothing in the code can close."""
    fence = "`" * max(3, 1 + max(map(len, re.findall("`+", code)), default=0))
    return f"{fence}{language}\n{code.rstrip()}\n{fence}"
