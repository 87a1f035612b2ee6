"""The dates that a column of text may hold."""

import re
import unicodedata
import warnings
from collections.abc import Sequence

import numpy as np
import pandas as pd

from figloop.tables.calendar_words import MONTHS, formats_of, places_in
from figloop.text import literal

_FEWEST_REGULAR = 3
_LIKELY_YEARS = range(1600, 2200)
_WORD = re.compile(r"[^\W\d_]{3,}")
WRITTEN_ZONE = r"(?<=[\dMm]) ?(?:(?:GMT|UTC)?[-+]\d\d?:?\d\d|(?:GMT|UTC)(?:[-+]\d\d?)?|[A-Z]{1,2}[SDE]T)(?= \d{4}$|$)"
_CLOCK = re.compile(r" \d\d?(?P<rest>:[\d:.]+ ?)(?P<half>[AP]M)?")
_ORDINAL = r"(?<=\d)(?:st|nd|rd|th|er)\b"


def respelled_readings(values: Sequence[str]) -> tuple[str, dict[str, pd.DatetimeIndex]]:
    """With the pandas methods that first bring the cells to one spelling, if they need any."""
    methods, readings = "", readings_of(values)
    if not readings and not "".join(values).isascii():
        methods, values = '.str.normalize("NFKC")', [unicodedata.normalize("NFKC", value) for value in values]
        readings = readings_of(values)
    for changes_for in (_respellings, _english_months):
        if not readings and (changes := changes_for(values)):
            for pattern, replacement in changes.items():
                methods += f".str.replace({literal(pattern)}, {literal(replacement)}, regex=True)"
                values = [re.sub(pattern, replacement, value) for value in values]
            readings = readings_of(values)
    return methods, readings


def _respellings(values: Sequence[str]) -> dict[str, str]:
    """Patterns and their replacements, after which one format can read all of these dates."""
    text, changes = "\n".join(values), dict[str, str]()
    if re.search(_ORDINAL, text):
        changes[_ORDINAL] = ""
    if ":" in text and re.search(f"(?m){WRITTEN_ZONE}", text):
        changes[WRITTEN_ZONE] = ""
    if (clock := _CLOCK.search(text)) and re.search(r"(?m)^[^:\n]+$", text):  # Midnight is left out.
        zeros = re.sub(r"\d", "0", clock["rest"])
        changes[r"^([^:]+)$"] = rf"\1 12{zeros}AM" if clock["half"] else rf"\1 0{zeros.rstrip()}"
    if re.search(r":\d\d\.\d", text) and re.search(r"(?m):\d\d:\d\d$", text):  # And so is no fraction.
        changes[r"(:\d\d:\d\d)$"] = r"\1.0"
    if re.search(r"(?m)^[A-Za-z]{3}-\d\d$", text) and re.search(r"(?m)^\d\d?-[A-Za-z]{3}$", text):
        # A spreadsheet took Jan-01 for a day, and wrote 1-Jan.
        changes |= {r"^(\d)-([A-Za-z]{3})$": r"\2-0\1", r"^(\d\d)-([A-Za-z]{3})$": r"\2-\1"}
    return changes


def _english_months(values: Sequence[str]) -> dict[str, str]:
    """The same for month names in another language, or cut short in another way, such as `Sept.`."""
    words = sorted({*_WORD.findall("\n".join(values))} - {"Uhr"})
    places = places_in("months", words, in_any_language=True) if len(words) <= 2 * len(MONTHS) else []
    return {rf"{word}\b\.?": MONTHS[place][:3] for word, place in zip(words, places, strict=False)}


def readings_of(values: Sequence[str]) -> dict[str, pd.DatetimeIndex]:
    """The different dates that these may be, by their spelling."""
    readings: dict[str, pd.DatetimeIndex] = {}
    for spelling in formats_of(values[0]):
        if _parsed(values[:1], spelling) is not None and (dates := _parsed(values, spelling)) is not None:
            if "%d" not in spelling and not all(year in _LIKELY_YEARS for year in dates.year):  # 5/1000 is a dose.
                continue
            if not any(map(dates.equals, readings.values())):
                readings[spelling] = dates
    return readings


def plausible(readings: dict[str, pd.DatetimeIndex]) -> list[str]:
    """The likeliest first. A year comes first only if that scatters the dates no more.

    With dots between them the day precedes the month, unless the other way round gives regular months.
    """

    def span(spelling: str) -> pd.Timedelta:
        return readings[spelling].max() - readings[spelling].min()

    spellings = list(readings)
    if any(spelling.startswith("%d.") for spelling in readings):
        month_first = [spelling for spelling in readings if spelling.startswith("%m.")]
        spellings = [spelling for spelling in readings if spelling not in month_first]
        spellings += [spelling for spelling in month_first if are_regular_months(readings[spelling])]
    year_last = [spelling for spelling in spellings if not spelling.startswith("%y")]
    if not year_last:
        return spellings
    usual = min(map(span, year_last))

    def is_compact(spelling: str) -> bool:
        return span(spelling) <= usual if "-" in spelling else span(spelling) < usual / 3  # Dashes suggest ISO.

    return [spelling for spelling in spellings if spelling in year_last or is_compact(spelling)]


def are_regular_months(dates: pd.DatetimeIndex) -> bool:
    """They share a day of the month, and most follow at one step, so that a missing month does not hide it."""
    months = np.unique(dates.year * 12 + dates.month)
    if dates.day.nunique() > 1 or len(months) < _FEWEST_REGULAR:
        return False
    steps = np.diff(months)
    return bool((steps == steps.min()).mean() > 0.5)


def _parsed(values: Sequence[str], spelling: str) -> pd.DatetimeIndex | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            return pd.to_datetime(pd.Index(values), format=spelling, utc=True)
    except (ValueError, OverflowError):
        return None
