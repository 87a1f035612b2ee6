"""Names that have an order in time or along a scale: of columns, or in a column's cells."""

import re
from collections.abc import Sequence
from itertools import takewhile

from figloop.tables.calendar_words import place_in, places_in
from figloop.tables.written_dates import are_regular_months, plausible, readings_of
from figloop.text import literal

YEAR = r"(?:1[6-9]|2[01])\d\d"
_QUARTERS = (
    re.compile(r"(?i)(?:(?:FY)?(?P<year>\d{2,4})[ -]?)?[QH](?P<part>[1-4])"),
    re.compile(r"(?i)[QH](?P<part>[1-4])[ -/]?(?:FY)?'?(?P<year>\d{2,4})"),
    re.compile(rf"(?P<year>{YEAR})[ -]?[KST](?P<part>[1-4])"),  # Kwartaal, semester, trimestre.
    re.compile(rf"(?P<part>[1-4])Q ?(?P<year>{YEAR}|\d\d)"),
)
_FISCAL_YEAR = re.compile(rf"(?=FY|.*[-/–])(?:FY ?)?(?P<start>{YEAR}|(?<=Y)\d\d)(?:[-/–](?:\d\d)?(?P<end>\d\d))?")
_WEEK = re.compile(r"(\d{4})[ -]?W(\d\d?)")
_ON_A_SCALE = re.compile(r"(?P<before>X|[^\W\d]+[ _])?(?P<number>\d+(?:\.\d+)?) ?(?P<unit>[^\W\d]{0,3})")
_FEWEST_ON_A_SCALE, _LOOKED_AT = 5, 30


def steps_named(names: Sequence[str], cells: str = "") -> tuple[str, str] | None:
    """If the names are steps of one kind: a word for it, and code that types a column of them, which is `cells`."""
    if all(re.fullmatch(rf"{YEAR}", name) for name in names):
        return "year", f"{cells}.astype(int)"
    if all(re.fullmatch(rf"(?:[XYF]|FY|YR|Year)?[ _]?{YEAR}(?: \[YR\d+\])?", name) for name in names):
        return "year", rf'{cells}.str.extract(r"(\d{{4}})", expand=False).astype(int)'
    if ordered := natural_order(names, in_any_language=may_be_months(names)):
        word, ranks = ordered
        return word, f"pd.Categorical({cells}, {literal(sorted(names, key=ranks.__getitem__))}, ordered=True)"
    for word, form in (("month", r"-\d\d"), ("date", r"-\d\d-\d\d")):
        if all(re.fullmatch(YEAR + form, name) for name in names):
            return word, f'pd.to_datetime({cells}, format="ISO8601")'
    if dimension := _scale_of(names):
        return dimension, rf'pd.to_numeric({cells}.str.extract(r"([\d.]+)", expand=False))'
    return _written_dates(names, cells) if re.search(r"\d", names[0]) else None


def _written_dates(names: Sequence[str], cells: str) -> tuple[str, str] | None:
    readings = readings_of(names)
    # Columns run in order, which settles whether the day comes first.
    spellings = [spelling for spelling in plausible(readings) if readings[spelling].is_monotonic_increasing]
    if spellings[1:] and any(are_regular_months(readings[spelling]) for spelling in spellings):
        # They are days or months. Left as they are written, they are right either way.
        return "date", f"pd.Categorical({cells}, {literal(list(names))}, ordered=True)"
    daily = [spelling for spelling in spellings if (readings[spelling][1:] - readings[spelling][:-1]).max().days == 1]
    if len(chosen := daily or spellings) != 1:
        return None
    return "date" if "%d" in chosen[0] else "month", f"pd.to_datetime({cells}, format={literal(chosen[0])})"


def may_be_months(names: Sequence[str]) -> bool:
    """Other languages take long to load, and have many short names. Most of their months begin as in English."""
    return sum(place_in("months", name[:3]) is not None for name in names[:_LOOKED_AT]) > 1


def first_months(names: Sequence[str]) -> dict[str, int]:
    """If they are the parts of a year, such as Jan, Q1, or 1 to 12: the month from 1 in which each begins."""
    if [name.lstrip("M0") for name in names] == [str(month) for month in range(1, 13)]:
        return {name: place + 1 for place, name in enumerate(names)}
    if {name.upper() for name in names} <= {"Q1", "Q2", "Q3", "Q4"}:
        return {name: 3 * int(name[1]) - 2 for name in names}
    places = places_in("months", names, in_any_language=may_be_months(names))
    return {name: place + 1 for name, place in zip(names, places, strict=False)}


def natural_order(names: Sequence[str], *, in_any_language: bool = False) -> tuple[str, dict[str, int]] | None:
    """If they are months, weekdays, quarters, weeks or fiscal years: that word, and the rank of each."""
    for word, ranks in (
        ("month", places_in("months", names, in_any_language=in_any_language)),
        ("weekday", places_in("days", names, in_any_language=in_any_language)),
        ("quarter", _quarters(names)),
        ("week", _weeks(names)),
        ("year", _fiscal_years(names)),
    ):
        if ranks:
            return word, dict(zip(names, ranks, strict=True))
    return None


def _scale_of(names: Sequence[str]) -> str | None:
    """For numbers in order, such as `400 nm` and `402 nm`. `Trial 1` and `Trial 2` only count."""
    steps = [step for name in names if (step := _ON_A_SCALE.fullmatch(name))]
    if len(steps) < max(len(names), _FEWEST_ON_A_SCALE) or len({(step["before"], step["unit"]) for step in steps}) > 1:
        return None
    numbers, word = [float(step["number"]) for step in steps], (steps[0]["before"] or "").strip("X _")
    is_in_order = sorted({*numbers}) in (numbers, numbers[::-1])
    only_counts = bool(word) and not steps[0]["unit"] and numbers[0] <= 1
    return (word or steps[0]["unit"] or "position") if is_in_order and not only_counts else None


def _quarters(names: Sequence[str]) -> list[int]:
    ranks = []
    for name in names:
        if not (found := next(filter(None, (form.fullmatch(name) for form in _QUARTERS)), None)):
            return []
        ranks.append(4 * int(found["year"] or 0) + int(found["part"]))
    return ranks


def _fiscal_years(names: Sequence[str]) -> list[int]:
    """Such as 2005-06 and 2006-07, which are no June and July."""
    years = list(filter(None, takewhile(bool, map(_FISCAL_YEAR.fullmatch, names))))
    are_spans = all(not year["end"] or int(year["end"]) == (int(year["start"]) + 1) % 100 for year in years)
    return [int(year["start"]) for year in years] if are_spans and len(years) == len(names) else []


def _weeks(names: Sequence[str]) -> list[int]:
    weeks = list(filter(None, takewhile(bool, map(_WEEK.fullmatch, names))))
    return [100 * int(week[1]) + int(week[2]) for week in weeks] if len(weeks) == len(names) else []
