"""Reads what `--size` takes: 7x4in, 89mm, 1200x800px, or a journal's 2col."""

import math
import re

from figloop.configs.journals import MM_AN_INCH, JournalRules, inches_of
from figloop.editing.page import PRINT_DPI
from figloop.errors import InputError
from figloop.text import listing

_UNITS_AN_INCH = {"in": 1.0, "cm": 2.54, "mm": 25.4, "pt": 72.0}
_SIZE = re.compile(r"(\d+\.?\d*)\s*(in|cm|mm|pt|px)?\s*(?:[x×]\s*(\d+\.?\d*)\s*(in|cm|mm|pt|px)?)?", re.IGNORECASE)
_COLUMNS = re.compile(r"(\d+\.?\d*)[\s-]*col(?:umns?)?", re.IGNORECASE)
_INCHES = (0.5, 60.0)
_PIXEL_DPI = 100


def read_size(size: str, dpi: int | None, journal: JournalRules | None) -> tuple[float, float | None, int | None]:
    """The width and any height in inches, and the dpi. A size in pixels always has one."""
    return _in_inches(_in_millimetres(size, journal), dpi, PRINT_DPI if journal else _PIXEL_DPI)


def _in_millimetres(size: str, journal: JournalRules | None) -> str:
    """A width that is given in columns."""
    match = _COLUMNS.match(size.strip())
    if not match:
        return size
    if journal is None:
        raise InputError(f"--size {size!r} counts a journal's columns. Add --journal, or give a width such as 89mm.")
    if float(match[1]) not in journal.columns:
        known = listing(f"{count:g}col" for count in journal.columns)
        raise InputError(f"--size {size!r} is not one of {journal.title}'s widths, which are {known}.")
    return f"{inches_of(journal.columns[float(match[1])]) * MM_AN_INCH:.4f}mm{size.strip()[match.end() :]}"


def _in_inches(size: str, dpi: int | None, pixel_dpi: int) -> tuple[float, float | None, int | None]:
    match = _SIZE.fullmatch(size.strip())
    if not match:
        raise InputError(f"--size {size!r} cannot be read. Write it as 7x4in, 18x12cm, 1200x800px or 89mm (a width).")
    units = [(match[2] or match[4] or "in").lower(), (match[4] or match[2] or "in").lower()]
    dpi = dpi or (pixel_dpi if "px" in units else None)
    sides = [
        float(number) / _UNITS_AN_INCH.get(unit, dpi or pixel_dpi)
        for number, unit in zip((match[1], match[3]), units, strict=True)
        if number
    ]
    if not all(_INCHES[0] <= side <= _INCHES[1] for side in sides):
        raise InputError(f"--size {size!r} is outside {_INCHES[0]:g} to {_INCHES[1]:g} inches. Check its unit.")
    # Rounded up, since matplotlib drops a last pixel that is not whole.
    width, *height = (math.ceil(side * 10_000 - 1e-6) / 10_000 for side in sides)
    return width, height[0] if height else None, dpi
