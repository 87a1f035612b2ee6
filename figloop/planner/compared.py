"""Values and periods that a request sets against each other. No mark may hold the rows of several of them."""

from figloop.charts.chart import Chart
from figloop.charts.conditions import Filter, period_of
from figloop.planner.clauses import Condition
from figloop.planner.columns import pools
from figloop.planner.patterns import Context
from figloop.planner.row_filters import row_filters
from figloop.planner.terms import stems_of
from figloop.text import quoted

_UNITS = {"D": "day", "M": "month", "Q": "quarter", "Y": "year"}
"""By the letter of their frequency, from the shortest."""


def ask_about_pooled_values(chart: Chart, context: Context) -> None:
    said = {*stems_of(context.text)}
    is_a_comparison = context.is_a_comparison or not said.isdisjoint(("vs", "versus"))
    if not is_a_comparison or not said.isdisjoint(stems_of("combined pooled together")):
        return
    for test in row_filters(chart):
        lists_several = test.op == "==" and len(test.values) > 1
        if lists_several and test not in context.earlier_filters and not _keeps_values_apart(chart, test, context):
            reason = f"the values of {quoted(test.column)} are drawn as one"
            context.pass_over(Condition(test), reason, "color", "facet")


def _keeps_values_apart(chart: Chart, test: Filter, context: Context) -> bool:
    for step in chart.steps:
        if step.do == "date_part" and step.name == test.column:
            return keeps_periods_apart(chart, step.column, step.part)
    if context.profile.is_date(test.column):
        return keeps_periods_apart(chart, test.column, unit_listed_in(test))
    return test.column in _keys_of(chart)


def unit_listed_in(test: Filter) -> str:
    """Of its dates. May and July are months of the year, however many years they are listed for."""
    periods = [period_of(value) for value in test.values]
    letters = {period.freqstr[0] for period in periods}
    unit = next((unit for letter, unit in _UNITS.items() if letter in letters), "hour")
    differ_within_a_year = len({period.month for period in periods}) > 1
    return f"{unit}_of_year" if unit in ("month", "quarter") and differ_within_a_year else unit


def keeps_periods_apart(chart: Chart, column: str | None, compared: str | None) -> bool:
    """Whether its axis, colours or panels tell such periods of a column of dates apart."""
    return not all(pools(drawn, compared) for drawn in _units_drawn(chart, column))


def _units_drawn(chart: Chart, column: str | None) -> list[str | None]:
    """None stands for the dates as they are."""
    units: dict[str | None, str | None] = {column: None}
    for step in chart.steps:
        if step.do == "date_part" and step.column == column:
            units[step.name or column] = step.part
    if chart.time_unit and chart.x == column:
        units[column] = chart.time_unit
    drawn = [unit for name, unit in units.items() if name in _keys_of(chart)]
    if "year" in drawn:  # With its year, a month of the year is one month.
        drawn += [unit.removesuffix("_of_year") for unit in drawn if unit]
    return drawn


def _keys_of(chart: Chart) -> list[str]:
    """A running total carries the rows of one place on to the next."""
    runs_on = chart.window is not None and chart.window.how == "cumulative"
    return [column for column in chart.columns if not (runs_on and column == chart.x)]
