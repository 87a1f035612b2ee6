"""Dates as people write them."""

import re
from collections.abc import Sequence
from datetime import date
from itertools import islice

import numpy as np
import pandas as pd

from figloop.command_line import option_advice
from figloop.tables.column_names import is_a_quantity, is_a_subject, is_an_identifier
from figloop.tables.reading.load_steps import LoadSteps, cell, named
from figloop.tables.reading.time_zones import ISO, convert_iso, doubt_mixed_zones
from figloop.tables.written_dates import WRITTEN_ZONE, are_regular_months, plausible, respelled_readings
from figloop.text import literal, quoted

_FIRST = {"%d": "day-first", "%m": "month-first", "%y": "year-first"}
_PACKED = (
    *((".0f", "%Y%m%d%H%M%S"[:length]) for length in (4, 6, 8, 10, 12)),
    ("08.0f", "%d%m%Y"),
    ("08.0f", "%m%d%Y"),
    ("09.6f", "%d.%m%Y"),  # A spreadsheet took the other dot for a mark of thousands.
    (".2f", "%Y.%m"),
)
"""How to write a number with all of its digits, and the date that those then are."""
_NAMES_DATES = re.compile(r"(?i)date|datum|day|month|period|timestamp|yyyymm|^column 1$")
_TELLING_DAYS = 5
_LONGEST, _SAMPLE = 60, 500
_MAY_BE_A_DATE = re.compile(r"\d{4}|\d\W.*\W\d|^[^\W\d]{3,5}\.?[- ]\d\d$|^\d\d?-\w{3}$")
_FORESEEN = 25
"""How many years ahead a date may plausibly lie."""


def convert_dates(loading: LoadSteps, column: str, values: Sequence[str]) -> bool:
    """`values` are its distinct cells."""
    if not values or len(values[0]) > _LONGEST or not _MAY_BE_A_DATE.search(values[0]):
        return False
    if ISO.fullmatch(values[0]) and convert_iso(loading, column, values):
        return True
    methods, readings = respelled_readings(values[:: len(values) // _SAMPLE + 1])
    if readings and len(values) >= _SAMPLE:  # The sample rules out a long column of codes at a glance.
        methods, readings = respelled_readings(values)
    if not readings:
        return " 24:00" in "".join(values) and _convert_with_ends_of_days(loading, column, values)
    spelling = _chosen_spelling(loading, column, values, readings)
    if spelling is None:
        return False
    cells = loading.frame[column]
    loading.do(f"{cell(column)} = pd.to_datetime({cell(column)}{methods}, format={literal(spelling)})")
    if "%y" in spelling:
        _settle_century(loading, column, values, readings[spelling])
    if literal(WRITTEN_ZONE) in methods:
        doubt_mixed_zones(loading, column, cells)
    return True


def _chosen_spelling(
    loading: LoadSteps, column: str, values: Sequence[str], readings: dict[str, pd.DatetimeIndex]
) -> str | None:
    """The stated one, or the only plausible one, or else the likeliest, which leaves a Doubt."""
    order = loading.said(column, "day-first", "month-first", "year-first") or loading.settings.date_order
    spellings = [spelling for spelling in readings if _FIRST.get(spelling[:2]) == order] or plausible(readings)
    if len(spellings) > 1:
        has_semicolons = loading.separator == ";"
        spellings.sort(key=lambda spelling: _likelihood(spelling, readings[spelling], has_semicolons), reverse=True)
        orders = list(dict.fromkeys(_FIRST[spelling[:2]] for spelling in spellings))
        what = "the year may come first or last" if "year-first" in orders else "day and month may be either way round"
        question = f"In the column {quoted(column)}, {what}, as in {named(values)}."
        loading.ask(column, "date-order", question, orders, option_advice("--date-order settles every column."))
    elif spellings and re.match(r"%[dmy].%[dm]", spellings[0]):
        loading.notes.append(f"read {quoted(column)} as dates with the {_FIRST[spellings[0][:2]].replace('-', ' ')}")
    return next(iter(spellings), None)


def _convert_with_ends_of_days(loading: LoadSteps, column: str, values: Sequence[str]) -> bool:
    """Loggers write 24:00 for the midnight that begins the next day."""
    code = cell(column)
    days = loading.do(
        f'days = pd.to_timedelta({code}.str.contains(" 24:00", na=False).astype(int), unit="D")',
        f'{code} = {code}.str.replace(" 24:00", " 00:00")',
    )["days"]
    if are_dates := convert_dates(loading, column, [value.replace(" 24:00", " 00:00") for value in values]):
        loading.do(f"{code} = {code} + days", days=days)
    return are_dates


def convert_packed_dates(loading: LoadSteps, column: str) -> bool:
    """Numbers such as 2024031409. Unless their name says so, enough of them must be dates to rule out chance."""
    cells, is_named = loading.frame[column], bool(_NAMES_DATES.search(column))
    first: list[float] = list(islice(filter(pd.notna, cells), 1))  # It rules out most columns.
    fitting: dict[str, str] = {}
    for digits, spelling in (form for form in _PACKED if _have_years(first, *form)):
        if (dates := _unpacked(cells.dropna().unique().tolist(), digits, spelling)) is not None:
            varies = dates.day.nunique() >= _TELLING_DAYS and (dates.month.nunique() > 1 or "%H" in spelling)
            if is_named or varies:
                fitting[spelling] = digits
    if not fitting or is_an_identifier(column) or (not is_named and (is_a_quantity(column) or is_a_subject(column))):
        return False
    spelling = next(iter(fitting))
    if list(fitting) == ["%d%m%Y", "%m%d%Y"]:
        question = f"In the column {quoted(column)}, day and month may be either way round, as in {first[0]:.0f}."
        order = loading.said(column, "day-first", "month-first") or loading.settings.date_order
        order = order or loading.ask(column, "date-order", question, ["day-first", "month-first"])
        spelling = "%m%d%Y" if order == "month-first" else spelling
    texts = f'{cell(column)}.map("{{:{fitting[spelling]}}}".format, na_action="ignore")'
    loading.do(f"{cell(column)} = pd.to_datetime({texts}, format={literal(spelling)})")
    loading.notes.append(f"read the numbers in {quoted(column)} as dates")
    return True


def _have_years(numbers: list[float], digits: str, spelling: str) -> bool:
    """Each has as many digits as the spelling, and a likely year in its place."""
    place, length = spelling.index("%Y"), len(spelling) + 2
    earliest = "1900" if "%H" in spelling else "1700"  # Seconds since 1970 begin with 17 too.
    texts = (format(number, digits) for number in numbers)
    return bool(numbers) and all(len(text) == length and earliest <= text[place:][:4] <= "2100" for text in texts)


def _unpacked(numbers: list[float], digits: str, spelling: str) -> pd.DatetimeIndex | None:
    """If each gives a date, with no digit left over."""
    if not _have_years(numbers, digits, spelling):
        return None
    texts = [format(number, digits) for number in numbers]
    dates = pd.to_datetime(texts, format=spelling, errors="coerce")
    return None if dates.hasnans or list(map(float, texts)) != numbers else dates


def _likelihood(spelling: str, dates: pd.DatetimeIndex, has_semicolons: bool) -> tuple[bool, ...]:
    """Dates usually come in order, and days that all stop by the 12th are usually months. Habit decides the rest."""
    is_in_order = dates.is_monotonic_increasing or dates.is_monotonic_decreasing
    are_months = are_regular_months(dates) and (dates[0].day == 1 or dates.month.nunique() == 12)
    is_european = has_semicolons or "." in spelling
    return is_in_order, are_months, is_european and spelling.startswith("%d")


def _settle_century(loading: LoadSteps, column: str, values: Sequence[str], dates: pd.DatetimeIndex) -> None:
    """The years are taken to be one stretch, which begins after their widest gap and not in the future."""
    years, now = np.unique(dates.year % 100), date.today().year
    gaps_before = (years - np.roll(years, 1) - 1) % 100
    start = int(years[gaps_before.argmax()])
    length = int(((years - start) % 100).max())
    first = now - (now - start) % 100  # The latest year so far that ends in those digits.
    if first + length > now + 2 * _FORESEEN:
        first -= 100
    if said := loading.said(column, "1900s", "2000s"):
        first = int(said[:4]) + start
    elif first + 100 <= now + 2:
        first += 100  # A plan for next year.
    elif first + 100 + length <= now + _FORESEEN:
        question = f"In the column {quoted(column)}, {named(values)} may be from {first} on, or from {first + 100} on."
        loading.ask(column, "century", question, ["1900s", "2000s"])
    code = cell(column)
    if dates.year.max() >= first + 100:
        loading.do(f"{code} = {code}.mask({code}.dt.year >= {first + 100}, {code} - pd.DateOffset(years=100))")
    elif dates.year.min() < first:
        loading.do(f"{code} = {code}.mask({code}.dt.year < {first}, {code} + pd.DateOffset(years=100))")
    span = f"{first} to {first + length}" if length else str(first)
    loading.notes.append(f"read the two-digit years in {quoted(column)} as {span}")
