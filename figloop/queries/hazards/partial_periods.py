"""Half a month's total looks like a fall, and its growth is simply wrong."""

from collections.abc import Iterator

import pandas as pd
from sqlglot import exp

from figloop.queries import dates
from figloop.queries.hazards.rival import Rival, doubt
from figloop.queries.nodes import column
from figloop.queries.query import Query, TableColumn
from figloop.queries.rewriting import on_rows
from figloop.text import listing, quoted

CODE = "partial-period"
TOTALS = ("sum", "count", "distinct")
_LONG_PERIODS = ("week", "month", "quarter", "year")
_WITHIN_A_YEAR = {dates.WEEK_OF_THE_YEAR: "week", dates.CALENDAR_MONTH: "month", dates.QUARTER_OF_THE_YEAR: "quarter"}
_WITHIN_EACH = (dates.WEEKDAY, dates.HOUR_OF_THE_DAY)
_DISCLOSING = frozenset({"partial", "incomplete", "ytd", "mtd"})


def rivals(query: Query) -> Iterator[Rival]:
    value = query.value
    if value.statistic not in TOTALS or value.form in ("share", "cumulative"):
        return
    for date, period, incomplete in partial_periods(query):
        kept = exp.select("*")
        for part in incomplete:
            start, end = (str(moment.start_time) for moment in (part, part + 1))
            kept = kept.where(exp.or_(column(date.name) < start, column(date.name) >= end))
        covered = date.table.profile.dates(date.name)
        question = (
            f"{quoted(date.name)} runs from {covered.first:%Y-%m-%d} to {covered.last:%Y-%m-%d}, "
            f"so it has only a part of the {period} {listing(map(str, incomplete))}."
        )
        is_a_change = value.form in ("change", "growth")
        choices = doubt(
            "change-from-a-part" if is_a_change else CODE,
            date,
            question,
            {"all-periods": f"Draw every {period}", "whole-periods": f"Draw only whole {period}s"},
        )
        rival = on_rows(query, date.variable, kept)
        excuses = frozenset() if is_a_change else _DISCLOSING
        yield from Rival(choices, rival, is_certain=is_a_change, unless_said=excuses).unless_answered(date)


def partial_periods(query: Query) -> Iterator[tuple[TableColumn, str, list[pd.Period]]]:
    """Each column of dates that it groups by, the length of the groups, and those that the table has only a part of."""
    grouped = [_of_the_date_itself(part) for key in query.keys for part in dates.date_parts_in(key)]
    parts = [(query.column_of(part.date), part.name) for part in grouped if part.name not in _WITHIN_EACH]
    for date in {date for date, _ in parts if date and date.table.kinds[date.name] == "date"}:
        period = _shortest_period(date, {name for own, name in parts if own == date})
        if period is None or _compares_like_with_like(query, date):
            continue
        if incomplete := date.table.profile.dates(date.name).incomplete(period):
            yield date, period, incomplete


def _of_the_date_itself(part: dates.DatePart) -> dates.DatePart:
    """A period may be named by parts of its first day, as 2024Q4 is."""
    inner = dates.date_part(part.date)
    return part._replace(date=inner.date) if inner and dates.lies_within(inner.name, part.name) else part


def _shortest_period(date: TableColumn, parts: set[str]) -> str | None:
    covered = date.table.profile.dates(date.name)
    if "year" in parts or covered.first.year == covered.last.year:
        parts = {_WITHIN_A_YEAR.get(part, part) for part in parts}
    return next((period for period in _LONG_PERIODS if period in parts), None) if parts <= {*_LONG_PERIODS} else None


def _compares_like_with_like(query: Query, date: TableColumn) -> bool:
    """As when each year is cut to its first half."""
    parts = [part for test in query.filters for part in dates.date_parts_in(test) if query.column_of(part.date) == date]
    return any(part.name not in dates.PERIODS for part in parts)
