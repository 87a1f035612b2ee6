"""Times that carry a zone, and ISO dates and times, which may."""

import re
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any
from zoneinfo import ZoneInfo, available_timezones

import pandas as pd

from figloop.tables.reading.load_steps import LoadSteps, cell, named
from figloop.tables.written_dates import WRITTEN_ZONE
from figloop.text import quoted

_ZONE = r"\s?(?:Z|UTC|[-+]\d\d(?::?\d\d)?)"
ISO = re.compile(rf"\d{{4}}-\d{{1,2}}(-\d{{1,2}}([T ][\d:.]+({_ZONE})?|Z)?)?")
_OFFSET = re.compile(r"(?:GMT|UTC)?(?P<sign>[-+])(?P<hours>\d\d?):?(?P<minutes>\d\d)?")
_SHORTEST_SEASON = pd.Timedelta(days=60)


def convert_iso(loading: LoadSteps, column: str, values: Sequence[str]) -> bool:
    """One place keeps its own clock, in summer and winter. Several are brought to UTC."""
    texts = pd.Series(values, dtype="str")
    zoned = texts[texts.str.contains(rf":\d\d(?:\.\d+)?{_ZONE}$|Z$")]
    moments = pd.to_datetime(texts.str.replace(" ?UTC$", "Z", regex=True), format="ISO8601", utc=True, errors="coerce")
    if moments.isna().any():
        return False
    bare = pd.to_datetime(zoned.str.replace(f"{_ZONE}$", "", regex=True), format="ISO8601")
    offsets = bare - moments[zoned.index].dt.tz_localize(None)
    code = cell(column)
    if zoned.empty:
        loading.do(f'{code} = pd.to_datetime({code}, format="ISO8601")')
    elif len(zoned) == len(texts) and (_is_one_place(offsets, moments) or (bare == bare.dt.normalize()).all()):
        loading.do(f'{code} = pd.to_datetime({code}.str.replace(r"{_ZONE}$", "", regex=True), format="ISO8601")')
        if offsets.nunique() > 1:
            loading.notes.append(f"kept the local clock in {quoted(column)}, in summer and winter")
    else:
        source = code + ('.str.replace(" ?UTC$", "Z", regex=True)' if texts.str.endswith("UTC").any() else "")
        loading.do(f'{code} = pd.to_datetime({source}, format="ISO8601", utc=True).dt.tz_localize(None)')
        loading.notes.append(f"brought the time zones in {quoted(column)} to UTC")
    if not zoned.empty:
        restore_midnights(loading, column)
    return True


def restore_midnights(loading: LoadSteps, column: str) -> None:
    """Days that were stored in UTC begin at 23:00 in winter and 22:00 in summer, and would count for the day before."""
    moments = loading.frame[column].dropna().drop_duplicates()
    clock = moments - moments.dt.normalize()
    is_evening = clock.nunique() == 2 and clock.max() >= pd.Timedelta(hours=12) and not (moments.dt.second > 0).any()
    if is_evening and moments.dt.normalize().is_unique and _is_one_place(clock, moments):
        loading.do(f'{cell(column)} = {cell(column)}.dt.ceil("D")')
        loading.notes.append(f"read the times in {quoted(column)} as local midnights")


def _is_one_place(offsets: "pd.Series[pd.Timedelta]", moments: "pd.Series[pd.Timestamp]") -> bool:
    """Its clock moves by an hour, and stays so for a season."""
    is_an_hour = offsets.max() - offsets.min() in (pd.Timedelta(0), pd.Timedelta(hours=1))
    return is_an_hour and _last_a_season(offsets, moments)


def _last_a_season(zones: "pd.Series[Any]", moments: "pd.Series[pd.Timestamp]") -> bool:
    in_order = zones[moments.sort_values().index]
    changes = moments[in_order.index[1:][(in_order != in_order.shift()).to_numpy()[1:]]]
    return not (changes.diff() < _SHORTEST_SEASON).any()


def doubt_mixed_zones(loading: LoadSteps, column: str, cells: "pd.Series[str]") -> None:
    """The column now has the clock times of these `cells`. Those of different places cannot be compared."""
    zones = cells.str.extract(f"({WRITTEN_ZONE})", expand=False).dropna().str.strip()
    if zones.nunique() <= 1:
        return
    # The hour that autumn repeats would look like many changes of the clock.
    days = loading.frame[column][zones.index].dt.normalize().drop_duplicates()
    if not (_some_place_has(zones.unique().tolist(), days.max().year) and _last_a_season(zones, days)):
        question = f"The column {quoted(column)} has times in the zones {named(zones.unique())}, each on its own clock."
        loading.report_flaw(column, "mixed-zones", f"{question} Write them in one zone, or as ISO times.")


def _some_place_has(zones: Sequence[str], year: int) -> bool:
    """As its summer and winter time."""
    wanted, seasons = set(map(_offset_or_name, zones)), (datetime(year, 1, 1), datetime(year, 7, 1))
    return any(
        wanted <= {*map(place.tzname, seasons), *map(place.utcoffset, seasons)}
        for place in map(ZoneInfo, available_timezones())
    )


def _offset_or_name(zone: str) -> timedelta | str:
    if not (offset := _OFFSET.fullmatch(zone)):
        return zone
    length = timedelta(hours=int(offset["hours"]), minutes=int(offset["minutes"] or 0))
    return -length if offset["sign"] == "-" else length
