"""Recognises a column of dates."""

import pandas as pd

_DAYS = ["%Y-%m-%d", "%Y/%m/%d", "%m/%d/%Y", "%d/%m/%Y", "%m/%d/%y", "%d/%m/%y", "%d.%m.%Y", "%d %b %Y", "%b %d, %Y"]
_SPELLINGS = [day + time for time in ("", " %H:%M", " %H:%M:%S", "T%H:%M:%S") for day in _DAYS] + ["%Y-%m"]


def date_format(column: "pd.Series[str]") -> str | None:
    """The one spelling that fits every value. Where day and month could be either way round, there is none."""
    values = column.dropna()
    if values.empty or not any(character.isdigit() for character in values.iloc[0]):
        return None
    fitting = [each for each in _SPELLINGS if _fits(values[:1], each) and _fits(values, each)]
    return fitting[0] if len(fitting) == 1 else None


def _fits(values: "pd.Series[str]", spelling: str) -> bool:
    return bool(pd.to_datetime(values, format=spelling, errors="coerce").notna().all())
