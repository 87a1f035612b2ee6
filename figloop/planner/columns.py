"""Settles what a clause means on this table, in a first request and in a follow-up alike."""

import textwrap
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from figloop.charts.conditions import Filter
from figloop.charts.names import Name
from figloop.charts.rows import Rows
from figloop.errors import InputError
from figloop.planner.clauses import GroupBy, Measure
from figloop.planner.forks import Fork
from figloop.planner.lexicon import Lexicon
from figloop.planner.patterns import Context
from figloop.planner.terms import stems_of
from figloop.tables.column_names import IDENTIFIERS, is_a_date
from figloop.tables.doubts import with_options
from figloop.text import quoted

OF_ROWS = ("histogram", "density", "ecdf")
OF_SAMPLES = ("box", "violin")
_CYCLES = {"hour": "hour_of_day", "day": "hour_of_day", "week": "weekday", "year": "month_of_year"}
_TALLIES = {"count", "n", "num", "number", "frequency", "freq", "cnt"}
_LONGEST_LABEL = 200
_FINEST_FIRST = ["hour_of_day", "hour", "weekday", "part_of_week", "day", "week", "month_of_year", "month"]
_FINEST_FIRST += ["quarter_of_year", "quarter", "year"]


def _counts(unit: str, name: Sequence[str]) -> bool:
    """As `study day` does. A row of units gives `Day d` and `Week wk`, where the unit follows cut short."""
    return unit in name[-1:] or (unit in name[-2:-1] and {*name[-1]} <= {*unit})


def dated(grouping: GroupBy, context: Context) -> GroupBy:
    """With the column that a unit of time, or "over time", is about."""
    lexicon, unit, column = context.lexicon, grouping.unit, context.calendar
    if grouping.column is not None:
        return grouping
    if not lexicon.profile.is_date(column):
        named = [name for name, words in lexicon.words.items() if unit and _counts(unit, words)]
        times = [column] if column else context.profile.times
        column = next(iter(named or (times if unit in (None, "year") else [])), None)
    if column is None or (unit and column != context.calendar and unit not in lexicon.words[column]):
        wanted = f"each {unit.replace('_', ' ')}" if unit else "a course over time"
        why = " ".join(with_options(asked) for name, asked in lexicon.table.doubts.items() if is_a_date(name))
        raise InputError(f"It asks for {wanted}, and the table has no dates for that. {why}".strip())
    is_within = not grouping.lead.isdisjoint(("through", "during", "throughout"))
    cycle = _CYCLES.get(unit or "") if is_within or (unit, grouping.link) == ("hour", "by") else None
    if cycle and lexicon.profile.is_date(column):
        readings = {f"Each {name.replace('_of_', ' of the ')}": name for name in (cycle, unit or "")}
        unit = context.choose(Fork("which-period", "Which periods are meant?", column), readings)
    return replace(grouping, column=column, unit=unit if lexicon.profile.is_date(column) else None)


def is_a_cycle(unit: str | None) -> bool:
    """It comes round again, as a weekday or an hour of the day does."""
    return unit == "weekday" or "_of_" in (unit or "")


def pools(drawn: str | None, compared: str | None) -> bool:
    """Whether one mark of the drawn unit holds rows of several compared periods, as an hour of the day does months."""
    if drawn is None or compared is None or drawn in (compared, compared.removesuffix("_of_year")):
        return False
    return is_a_cycle(drawn) or _FINEST_FIRST.index(drawn) > _FINEST_FIRST.index(compared)


def period_step(column: str | None, unit: str) -> dict[str, Any]:
    """It makes the column by which each period gets a colour or a panel."""
    return {"do": "date_part", "column": column, "part": unit, "name": unit.removesuffix("_of_year").replace("_", " ")}


def merged(groupings: list[GroupBy], context: Context) -> list[GroupBy]:
    """One for each column, with the most telling of what was said about it."""
    found: dict[str | None, GroupBy] = {}
    drawn = {grouping.column for grouping in groupings if not grouping.is_spare}
    for grouping in groupings:
        if not (grouping.is_spare and grouping.column in drawn):
            found[grouping.column] = _as_one(found.get(grouping.column, grouping), grouping, context)
    return list(found.values())


def _as_one(earlier: GroupBy, later: GroupBy, context: Context) -> GroupBy:
    link = later.link if later.link and earlier.link in ("", "values") else earlier.link
    both = replace(earlier, role=earlier.role or later.role, link=link, lead=earlier.lead | later.lead)
    if earlier.unit and later.unit and earlier.unit != later.unit:
        fine, coarse = sorted((earlier.unit, later.unit), key=_FINEST_FIRST.index)
        return _in_two_units(both, fine, coarse, context)
    return replace(both, unit=earlier.unit or later.unit)


def _in_two_units(grouping: GroupBy, fine: str, coarse: str, context: Context) -> GroupBy:
    """Months by year are a calendar. "Daily sales by month" is plain only if there is a row for each day."""
    if (fine, coarse) in (("hour_of_day", "hour"), ("weekday", "day"), ("month_of_year", "month")):
        return replace(grouping, unit=fine)  # "At what time of day? Count by hour."
    if coarse == "year" and fine.startswith(("month", "quarter")):
        link = "by" if grouping.link == "values" else grouping.link
        return replace(grouping, unit=fine.partition("_")[0], is_by_year=True, link=link)
    if fine == "day" and context.profile.is_daily(grouping.column):
        return replace(grouping, unit=coarse)
    question = "The request names two periods. Which is drawn?"
    fork = Fork("two-periods", question, grouping.column or "", is_always_asked=True)
    readings = {f"Each {unit.replace('_', ' ')}": unit for unit in (coarse, fine)}
    return replace(grouping, unit=context.choose(fork, readings))


def counted(measure: Measure, keys: list[Any], context: Context) -> Measure:
    """ "The number of X" counts rows, counts the different values of X, or adds X up."""
    column, how, profile = measure.column, measure.how, context.profile
    is_spelled_out = IDENTIFIERS & {*stems_of(column or "")} & {*stems_of(context.text)}
    is_a_serial_number = profile.is_identifier(column) or context.lexicon.numbers_rows(column)
    if how in ("sum", "mean") and is_a_serial_number and not is_spelled_out:
        if how == "mean":
            context.pass_over(measure, f"{quoted(column or '')} identifies things, so they are counted", "y")
        how = "count"  # "The total patients" is no sum of their numbers.
    if how not in ("count", "distinct"):
        return measure
    is_a_label = column not in profile.measures or context.lexicon.numbers_rows(column)
    if column is None or column in keys or (is_a_label and profile.is_unique(column) and not profile.blanks(column)):
        readings = _counts_of_rows(replace(measure, column=None, how="count", is_counted=False), keys, context)
    else:
        readings = _counts_of_a_column(replace(measure, how=how), column, context)
    return context.choose(Fork("what-is-counted", "What is counted?", column or ""), readings)


def _counts_of_rows(rows: Measure, keys: list[Any], context: Context) -> dict[str, Measure]:
    """A table may have counted them already, as one with `n` or `Cell count` has."""
    lexicon, said = context.lexicon, {*stems_of(context.text)}
    tallies = [
        column
        for column in lexicon.profile.measures
        if column not in keys and _TALLIES & {*lexicon.words[column]} and {*lexicon.words[column]} <= _TALLIES | said
    ]
    if lexicon.implied and not said.isdisjoint(lexicon.subject_words):
        tallies.append(lexicon.implied)
    return {"The rows": rows} | {f"The total of {column}": Measure(column, "sum") for column in tallies}


def _counts_of_a_column(measure: Measure, column: str, context: Context) -> dict[str, Measure]:
    lexicon, profile = context.lexicon, context.profile
    different = {f"The different values of {column}": replace(measure, how="distinct")}
    rows = {"The rows": Measure(None, "count", role=measure.role)}
    if measure.how == "distinct" or lexicon.is_a_thing(column):
        return different
    if column not in profile.measures:
        return different | rows
    total = {f"The total of {column}": replace(measure, how="sum")}
    usual, is_plural = lexicon.usual_statistic(column), column.lower().endswith("s") and profile.is_whole(column)
    is_a_tally = profile.is_a_tally(column) or (usual == "sum" and column.lower().endswith("s"))
    may_be_a_tally = is_plural and not usual and not profile.is_discrete(column)
    if (is_a_tally or may_be_a_tally) and not lexicon.counts_off(column):
        return total
    return total | rows | different


def share_label(test: Filter, whole: str | None, context: Context) -> str:
    """From the filter, and not from the request, whose words for it may be a noun, a verb or a clause."""
    of_what = f" of {Name.of(whole).lower}" if whole else ""
    return textwrap.shorten(
        f"Share{of_what} {test.words(Rows(context.lexicon.table))}", _LONGEST_LABEL, placeholder="…"
    )


def labels_of(measures: list[Measure]) -> dict[str, str]:
    return {measure.column or "count": measure.label for measure in measures if measure.label}


def steps_that_derive(measures: list[Measure]) -> list[dict[str, Any]]:
    return [
        {"do": "derive", "name": measure.column, "value": measure.formula} for measure in measures if measure.formula
    ]


def second_axis(measure: Measure, lexicon: Lexicon) -> dict[str, Any]:
    how = measure.how or lexicon.usual_statistic(measure.column)
    return {"add": "second_axis", "y": measure.column, "aggregate": how}
