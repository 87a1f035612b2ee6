"""Dates as people write them, and names that have a natural order."""

import re
import warnings
from collections.abc import Sequence
from functools import lru_cache

import pandas as pd

from figloop.tables.load_steps import LoadSteps, cell
from figloop.text import literal, quoted

_NUMERIC = [
    sep.join(order) for sep in "/-." for year in ("%Y", "%y") for order in (("%m", "%d", year), ("%d", "%m", year))
]
_WORDED = [day.replace("%b", month) for month in ("%b", "%B") for day in (
    "%d %b %Y", "%d-%b-%Y", "%d-%b-%y", "%d %b %y", "%d/%b/%Y", "%d%b%Y", "%d. %b %Y", "%b %d, %Y", "%b %d %Y",
    "%b. %d, %Y", "%A, %b %d, %Y", "%a, %d %b %Y", "%A, %d %b %Y", "%a %b %d %Y",
)]  # fmt: skip
_TIMES = ("", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p", ", %I:%M:%S %p", " %H:%M:%S GMT")
_MONTHS_ONLY = ["%Y/%m", "%m/%Y", "%b %Y", "%B %Y", "%b-%Y", "%b-%y", "%Y %b", "%Y-%b", "%YM%m"]
_SPELLINGS = [day + time for time in _TIMES for day in ("%Y/%m/%d", "%Y.%m.%d", *_NUMERIC, *_WORDED)] + _MONTHS_ONLY
_ISO = re.compile(r"\d{4}-\d{1,2}(-\d{1,2}([T ][\d:.]+)?)?\s?(?P<zone>Z|UTC|[-+]\d{2}:?\d{2})?")
_MONTHS = "january february march april may june july august september october november december"
_WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday"
_QUARTER = re.compile(r"(?:(?:FY)?(\d{2,4})[ -]?)?[QH]([1-4])(?:[ -/]?(?:FY)?'?(\d{2,4}))?", re.IGNORECASE)


def convert_dates(loading: LoadSteps, column: str, values: Sequence[str], order: str | None) -> bool:
    """`values` are its distinct cells, and `order` the user's word: day-first or month-first."""
    if not values or len(values[0]) > 40 or not re.search(r"\d", values[0]):
        return False
    if _ISO.fullmatch(values[0]):
        return _convert_iso(loading, column, values)
    readings = {
        each: dates
        for each in _spellings_with(_punctuation(values[0]))
        if _parsed(values[:1], each) is not None and (dates := _parsed(values, each)) is not None
    }
    if not readings:
        return False
    first = next(iter(readings))
    rival = next((each for each, dates in readings.items() if not dates.equals(readings[first])), None)
    # With dots between them, the day comes first everywhere.
    spelling = rival if rival and (order == "day-first" or (order is None and "%m.%d" in first)) else first
    if rival and order is None and "%m.%d" not in first:
        loading.doubts[column] = (
            f"In the column {quoted(column)}, day and month may be either way round, as in {quoted(values[-1])}. "
            "Settle it with --date-order day-first or --date-order month-first."
        )
    loading.do(f"{cell(column)} = pd.to_datetime({cell(column)}, format={literal(spelling)})")
    if spelling in readings and re.match("%[dm][/.-]%[dm]", spelling) and column not in loading.doubts:
        loading.notes.append(
            f"read {quoted(column)} as dates with the {'day' if spelling[1] == 'd' else 'month'} first"
        )
    return True


def _punctuation(text: str) -> str:
    return re.sub(r"[\w\s%]", "", text)


@lru_cache(maxsize=256)
def _spellings_with(punctuation: str) -> tuple[str, ...]:
    """pandas takes a millisecond to refuse a spelling, and there are hundreds."""
    return tuple(each for each in _SPELLINGS if _punctuation(each) == punctuation)


def _parsed(values: Sequence[str], spelling: str) -> pd.DatetimeIndex | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            return pd.to_datetime(pd.Index(values), format=spelling, utc=True)
    except (ValueError, OverflowError):
        return None


def _convert_iso(loading: LoadSteps, column: str, values: Sequence[str]) -> bool:
    """One time zone keeps its own clock. Several are brought to UTC."""
    in_words = values[0].endswith("UTC")
    if _parsed([each.removesuffix("UTC").strip() for each in values] if in_words else values, "ISO8601") is None:
        return False
    zoned = any((match := _ISO.fullmatch(each)) and match["zone"] for each in (*values[:50], *values[-50:]))
    zones = {match["zone"] if (match := _ISO.fullmatch(each)) else None for each in values} if zoned else set()
    source = cell(column) + ('.str.removesuffix("UTC").str.strip()' if in_words else "")
    code = f'pd.to_datetime({source}, format="ISO8601"{", utc=True" if len(zones) > 1 else ""})'
    try:
        loading.do(f"{cell(column)} = {code}" + (".dt.tz_localize(None)" if zoned else ""))
    except ValueError:
        return False
    if len(zones) > 1:
        loading.notes.append(f"brought the time zones in {quoted(column)} to UTC")
    return True


def convert_ordered(loading: LoadSteps, column: str, values: Sequence[str]) -> bool:
    """Month names, weekdays and quarters keep their words, and get their natural order."""
    if not 1 < len(values) <= 400:
        return False
    for ranks in (_ranks(values, _MONTHS.split()), _ranks(values, _WEEKDAYS.split()), _quarters(values)):
        if ranks:
            order = [value for _, value in sorted(zip(ranks, values, strict=True))]
            loading.do(f"{cell(column)} = pd.Categorical({cell(column)}, {literal(order)}, ordered=True)")
            return True
    return False


def _ranks(values: Sequence[str], names: list[str]) -> list[int]:
    stems = [value.lower().rstrip(".") for value in values]
    ranks = [
        next((rank for rank, name in enumerate(names) if len(stem) > 2 and name.startswith(stem)), -1) for stem in stems
    ]
    return [] if -1 in ranks else ranks


def _quarters(values: Sequence[str]) -> list[int]:
    matches = [match for value in values if (match := _QUARTER.fullmatch(value))]
    return [4 * int(each[1] or each[3] or 0) + int(each[2]) for each in matches] if len(matches) == len(values) else []
