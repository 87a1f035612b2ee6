"""What a user can state about a table. Each entry is `VALUE`, or `NAME=VALUE` for one file or column."""

import re
from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache
from typing import Annotated, Literal, get_args

from pydantic import AfterValidator, BeforeValidator

_OfCells = Literal[
    "day-first", "month-first", "year-first", "1900s", "2000s", "years", "quarters", "months",
    "decimal-point", "decimal-comma", "numbers", "text", "h:mm", "m:ss",
    "codes-missing", "limits-missing", "limits-as-numbers", "fill-down", "split", "merge", "without-totals", "as-is",
]  # fmt: skip
_OfRows = Literal[
    "once", "every-row", "without-repeats", "weighted", "unweighted", "blanks-left-out", "blanks-zero", "blanks-shown",
    "all-periods", "whole-periods", "window-of-rows", "window-of-time", "some-values", "all-values", "running-total",
]  # fmt: skip
Reading = Literal[_OfCells, _OfRows]
OF_CELLS = frozenset(get_args(_OfCells))
"""The readings that say what a column's cells are. The others say how its rows count."""
Stated = str | float | Sequence[str | float] | Mapping[str, str | float | Sequence[str | float]]
"""As a caller gives it: one entry, several, or the values for each name."""


def entries_of(given: object) -> object:
    if isinstance(given, Mapping):
        listed = {name: value if isinstance(value, list | tuple) else [value] for name, value in given.items()}
        return [f"{name}={value}" for name, values in listed.items() for value in values]
    entries = given if isinstance(given, list | tuple) else [given]
    return [str(entry) if type(entry) in (int, float) else entry for entry in entries]


def stated(entries: Sequence[str], name: str) -> list[str]:
    """The values for all, and then those for this file or column. So the last one wins."""
    pairs = [entry.rpartition("=") for entry in entries]
    return [value.strip() for wanted in ("", name.lower()) for key, _, value in pairs if key.strip().lower() == wanted]


def for_file(entries: Sequence[str], title: str) -> tuple[str, ...]:
    """Adds `COLUMN=READING` after each `FILE:COLUMN=READING` about this file, which may yet be a column's name."""
    prefix, found = f"{title}:", []
    for entry in entries:
        found.append(entry)
        if entry[: len(prefix)].lower() == prefix.lower():
            found.append(entry[len(prefix) :])
    return tuple(found)


def for_whole_file(entries: Sequence[str], title: str) -> tuple[str, ...]:
    """Each `FILE=VALUE` about this file or sheet becomes a `VALUE` that outranks those for all files."""
    prefix = f"{title}=".lower()
    own = [entry for entry in entries if entry.lower().startswith(prefix)]
    return (*(entry for entry in entries if entry not in own), *(entry[len(prefix) :] for entry in own))


@lru_cache(maxsize=16)
def _by_column(entries: tuple[str, ...]) -> dict[str, list[str]]:
    readings: dict[str, list[str]] = {}
    for entry in entries:
        column, _, reading = entry.rpartition("=")
        readings.setdefault(column.strip().lower(), []).append(reading.strip())
    return readings


def last_said(entries: tuple[str, ...], column: str, readings: Collection[str]) -> str | None:
    """Which of these readings was stated last for the column."""
    said = _by_column(entries).get(column.strip().lower(), [])
    return next((reading for reading in reversed(said) if reading in readings), None)


def _values(entries: tuple[str, ...]) -> list[str]:
    return [entry.rpartition("=")[2].strip() for entry in entries]


def _known_encodings(entries: tuple[str, ...]) -> tuple[str, ...]:
    for name in _values(entries):
        try:
            "a".encode(name)
        except (LookupError, ValueError):
            raise ValueError("give an encoding such as utf-8, cp1250 or shift_jis") from None
    return entries


def _row_numbers(entries: tuple[str, ...]) -> tuple[str, ...]:
    for rows in _values(entries):
        match = re.fullmatch(r"none|0|([1-9]\d{0,6})(?:-([1-9]\d{0,6}))?", rows)
        if not match or (match[2] and int(match[2]) < int(match[1])):
            raise ValueError('give a row such as 3, several such as 3-4, or "none"')
    return entries


def _known_readings(entries: tuple[str, ...]) -> tuple[str, ...]:
    if not all(entry.rpartition("=")[0].strip() for entry in entries) or {*_values(entries)} - {*get_args(Reading)}:
        raise ValueError(
            f"give COLUMN=READING or FILE:COLUMN=READING, where READING is one of {', '.join(get_args(Reading))}"
        )
    return entries


Entries = Annotated[tuple[str, ...], BeforeValidator(entries_of)]
Encodings = Annotated[Entries, AfterValidator(_known_encodings)]
HeaderRows = Annotated[Entries, AfterValidator(_row_numbers)]
Readings = Annotated[Entries, AfterValidator(_known_readings)]
