"""Dates as people write them, and the filters that they make."""

import calendar
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from figloop.charts.conditions import Filter, period_of
from figloop.planner.clauses import Condition, GroupBy
from figloop.planner.forks import Fork
from figloop.planner.grammar.conditions import filter_on
from figloop.planner.patterns import Context, Match, Rules, Tagged
from figloop.planner.terms import could_be_a_year
from figloop.tables.calendar_words import MONTHS, WEEKDAYS, place_in
from figloop.text import quoted

_ORDINALS = ("first", "second", "third", "fourth")
_OPERATORS = {"since": ">=", "from": ">=", "starting": ">=", "after": ">", "before": "<", "prior": "<"}
_OPERATORS |= {"until": "<=", "till": "<=", "through": "<=", "up": "<=", "onward": ">=", "later": ">=", "earlier": "<="}
_SHORTHANDS = {
    "MONTH": " | ".join(name[:end].lower() for name in MONTHS for end in (3, None)) + " | sept",
    "WEEKDAY": " | ".join(name[:end].lower() for name in WEEKDAYS for end in (3, None)),
    "TH": "(st | nd | rd | th)?",
    "UNTIL": "to | through | thru | until | till | dash",
}
dates, filters = Rules(_SHORTHANDS), Rules(_SHORTHANDS)


@dataclass(frozen=True)
class Date:
    year: int | None = None
    rest: str = ""
    """What follows the year in ISO form, such as `-03` or `Q2`."""

    def __str__(self) -> str:
        return f"{self.year}{self.rest}"

    @property
    def unit(self) -> str:
        if not self.rest:
            return "year"
        if len(self.rest) > len("-03"):
            return "day"
        period = "quarter" if "Q" in self.rest else "month"
        return period if self.year else f"{period}_of_year"


def _is_a_year(number: Any) -> bool:
    return isinstance(number, float) and number % 1 == 0 and could_be_a_year(number)


def _dated(match: Match, rest: str) -> object:
    """A number after it that is no year is given back."""
    year = match["year"]
    if _is_a_year(year):
        return Tagged("DATE", Date(int(year), rest))
    return [Tagged("DATE", Date(None, rest)), *match.groups.get("year", ())]


dates.add("iso:ISO", lambda match: Tagged("DATE", Date(int(match["iso"][:4]), match["iso"][4:].replace("/", "-"))))


@dates.on(
    "day:NUM TH of? month:MONTH (COMMA? year:NUM)?",
    "month:MONTH day:NUM TH (COMMA? year:NUM)?",
    "month:MONTH (of? year:NUM)?",
)
def _month(match: Match) -> object:
    month, day = (place_in("months", match["month"]) or 0) + 1, match["day"]
    is_a_verb = match.words == "may" and not match.follows("in", "for", "to", "from", "since")
    if is_a_verb or (day is not None and day not in range(1, calendar.monthrange(2000, month)[1] + 1)):
        return None
    return _dated(match, f"-{month:02}" + (f"-{day:02.0f}" if day else ""))


@dates.on(
    "q quarter:(1 | 2 | 3 | 4) of? year:NUM",
    "year:NUM q quarter:(1 | 2 | 3 | 4)",
    "q quarter:(1 | 2 | 3 | 4)",
    "quarter:(first | second | third | fourth) ~quarter (of? year:NUM)?",
)
def _quarter(match: Match) -> object:
    quarter = match["quarter"]
    return _dated(match, f"Q{_ORDINALS.index(quarter) + 1 if quarter in _ORDINALS else int(quarter)}")


@dates.on("half:(first | second) half of year:NUM", "h half:(1 | 2) year:NUM")
def _half(match: Match) -> Tagged | None:
    months = ("-01", "-06") if match["half"] in ("first", 1) else ("-07", "-12")
    return Tagged("RANGE", [Date(int(match["year"]), month) for month in months]) if _is_a_year(match["year"]) else None


@filters.on("year? year:NUM")
def _year(match: Match) -> Tagged | None:
    """Comparisons have taken the numbers that belong to another column."""
    return Tagged("DATE", Date(int(match["year"]))) if _is_a_year(match["year"]) and "," not in match.words else None


@filters.on("between first:DATE and last:DATE", "from? first:DATE UNTIL last:DATE")
def _range(match: Match) -> Tagged:
    first, last = match["first"], match["last"]
    wraps = first.rest > last.rest  # "November to February 2024".
    if last.year and not first.year:
        first = replace(first, year=last.year - wraps)
    elif first.year and not last.year:
        last = replace(last, year=first.year + wraps)
    return Tagged("RANGE", [first, last])


def _years(context: Context, column: str) -> list[int]:
    """For a date without one: that of the chart's filter, else all of the table's."""
    earlier = [test for test in context.earlier_filters if test.column == column]
    stated = {period_of(value).year for test in earlier if test.op in ("==", "between") for value in test.values}
    return sorted(stated or map(int, context.lexicon.table.frame[column].dt.year.dropna().unique()))


def _condition(match: Match, op: str, given: list[Date]) -> Condition | None:
    context, profile, named = match.context, match.context.profile, match["column"]
    column = named or context.calendar
    if column is None or (named and not (profile.is_date(named) or profile.is_year(named))):
        return None
    if not profile.is_date(column):
        years = [context.lexicon.as_stored(column, date.year) for date in given if date.year and not date.rest]
        return Condition(filter_on(column, op, years)) if len(years) == len(given) else None
    if year := next((date.year for date in reversed(given) if date.year), None):
        return Condition(_in_year(year, column, op, given))
    test = _in_every_year(column, op, given, context)
    return Condition(test) if test else None


def _in_year(year: int, column: str, op: str, given: list[Date]) -> Filter:
    return filter_on(column, op, [str(replace(date, year=date.year or year)) for date in given])


def _in_every_year(column: str, op: str, given: list[Date], context: Context) -> Filter | None:
    """None where it matters which year is meant, as in "since March"."""
    are_months = all(date.unit == "month_of_year" for date in given)
    if op == "between" and are_months and given[0].rest > given[1].rest:  # "November to February".
        first, last = (int(date.rest[1:]) for date in given)
        op, given = "==", [Date(None, f"-{month:02}") for month in (*range(1, last + 1), *range(first, 13))]
    tests = [_in_year(year, column, op, given) for year in _years(context, column)]
    if len(tests) <= 1:
        return tests[0]
    if op not in ("==", "between") or given != sorted(given, key=lambda date: date.rest):
        return None

    def has_rows(first: Any, last: Any) -> bool:
        """The title must not name years that have none."""
        dates = context.lexicon.table.frame[column]
        return bool(period_of(first).start_time <= dates.max() and period_of(last).end_time >= dates.min())

    if op == "==":
        periods = tuple(period for test in tests for period in test.values)
        return Filter(column=column, value=tuple(period for period in periods if has_rows(period, period)) or periods)
    tests = [test for test in tests if has_rows(*test.values)] or tests
    return Filter(any_of=tuple(tests)) if len(tests) > 1 else tests[0]


_SUBJECT = "((where | with | whose | if | for) column:COL (is | are | was)?)?"


@filters.on(f"{_SUBJECT} (in | for | during | over)? RANGE (COMMA? (both WORD?)? (included | inclusive) COMMA?)?")
def _within(match: Match) -> object:
    if match.first("RANGE") == [Date(None, "-01"), Date(None, "-12")]:
        return []  # That is every month.
    return _condition(match, "between", match.first("RANGE"))


@filters.on(
    "(from | since)? DATE (and | or)? op:(onward | later | earlier)",
    "from DATE op:on (?= STOP | COMMA | $)",
    f"{_SUBJECT} op:(since | starting (from | in | on)? | after | before | prior to | up (to | until) | until | "
    f"till | through) DATE",
)
def _bound(match: Match) -> Condition | None:
    return _condition(match, _OPERATORS.get(match["op"], ">="), match.all("DATE"))


@filters.on(
    f"{_SUBJECT} op:(in | for | during | on | from | of)? DATE "
    "((COMMA | and | or | vs | versus | compared (to | with))+ in? DATE)* pooled:(combined | pooled | together)?"
)
def _during(match: Match) -> object:
    if match["op"] == "from" and len(match.all("DATE")) <= 1:
        question = f"Does {quoted(match.words)} mean that period alone, or all since?"
        fork = Fork("in-or-since", question, match.context.calendar or "", match.words)
        if match.context.choose(fork, {"That period alone": False, "All since": True}):
            return _condition(match, ">=", match.all("DATE"))
    kept = _condition(match, "==", match.all("DATE"))
    if kept and len(match.all("DATE")) <= 1:
        return [kept, *match.groups.get("pooled", ())]
    return [kept, *_periods_apart(match, kept.filter.column)] if kept and not match["pooled"] else kept


def _periods_apart(match: Match, column: str | None) -> list[GroupBy | Tagged]:
    """Periods that are compared are told apart, and so are years that are listed."""
    context, year = match.context, next((date.year for date in match.all("DATE") if date.year), None)
    units = {replace(date, year=year).unit for date in match.all("DATE")}
    is_set_against = match.has("vs", "versus", "compared")
    is_compared = is_set_against or context.is_a_comparison
    if units == {"year"} and (is_set_against or (match.has("and") and context.lexicon.implied)):
        return [GroupBy(None, "year", link="values")]
    unit = min(units) if context.profile.is_date(column) else None
    if match.has("or") or (context.previous and not is_compared):
        return []
    if len(units) > 1:  # They would be drawn as one.
        return [Tagged("UNKNOWN")]
    periods = GroupBy(column, unit, link="values", is_spare=True, is_compared=is_compared)
    return [periods] if is_compared or units == {"year"} else []


@filters.on(
    "(in | for | over | during)? (last | past | latest | most recent) count:NUM unit:(~day | ~week | ~month | "
    "~quarter | ~year)"
)
def _latest(match: Match) -> Condition | None:
    context, count, unit = match.context, match["count"], match.groups["unit"][0].stem
    if context.calendar is None or count % 1 or not 1 <= count <= 500:
        return None
    last = context.lexicon.table.frame[context.calendar].max()
    context.notes.append(
        f"'{match.words}' is counted back from the end of the table, {str(last).removesuffix(' 00:00:00')}."
    )
    is_possible = unit == "year" or context.profile.is_date(context.calendar)
    test = {"column": context.calendar, "op": "last", "value": int(count), "unit": unit}
    return Condition(Filter.model_validate(test)) if is_possible else None


@filters.on("(in | for | during | over)? which:(this | current | last | previous) unit:(~month | ~quarter | ~year)")
def _latest_period(match: Match) -> Condition | None:
    """Today's date is not the table's, so it is always asked."""
    context, column, unit = match.context, match.context.calendar, match.groups["unit"][0].stem
    if column is None or not (context.profile.is_date(column) or unit == "year"):
        return None
    end = context.lexicon.table.frame[column].max()
    readings: dict[str, float | str]
    if context.profile.is_number(column):
        readings = {str(year): float(year) for year in (end, end - 1)}
    else:
        latest = pd.Period(end, unit[0].upper())
        readings = {str(period): str(period) for period in (latest, latest - 1)}
    fork = Fork("which-period", f"Which {unit} is {quoted(match.words)}?", column, match.words, is_always_asked=True)
    return Condition(Filter(column=column, value=context.choose(fork, readings)))


filters.add("(from? (monday | mon) UNTIL (sunday | sun) order?)", [])  # That is how a week is drawn.


@filters.on(
    "on? WEEKDAY ((vs | versus | compared (to | with)) WEEKDAY)+",
    "on? (WEEKDAY | weekend) ((COMMA | and | or)+ WEEKDAY)*",
    "on weekday | weekday (?= only)",
    "lead:(only | excluding | without | exclude) weekday",
)
def _weekdays(match: Match) -> object:
    column, names = match.context.calendar, [name[:3] for name in WEEKDAYS]
    if match.has("weekend"):
        days = names[5:]
    elif match.has("weekday"):
        days = names[:5]
    else:
        days = [name for term in match.terms if (name := term.stem[:3].title()) in names]
    step = {"do": "date_part", "column": column, "part": "weekday", "name": "day of the week"}
    kept = Condition(Filter(column="day of the week", value=tuple(days)), steps=(step,))
    if not match.context.profile.is_date(column):
        return None
    is_compared = match.context.is_a_comparison or match.has("vs", "versus")
    if is_compared and len(days) > 1 and not match.has("weekend", "weekday"):
        return [kept, GroupBy(column, "weekday", link="values", is_spare=True, is_compared=True)]
    return [*match.groups.get("lead", ()), kept]
