"""Decides how rows that share a place are combined, where the request does not say."""

from collections.abc import Sequence

import pandas as pd

from figloop.charts.chart import Chart
from figloop.charts.conditions import Filter
from figloop.charts.marks import mark_of
from figloop.charts.rows import Rows
from figloop.charts.steps.derive import DatePart
from figloop.charts.steps.select import Keep
from figloop.planner.forks import MEAN_OR_TOTAL, Fork
from figloop.planner.patterns import Context
from figloop.planner.terms import stems_of
from figloop.tables.column_names import STOCKS
from figloop.tables.reading.totals import goes_with
from figloop.text import listing, quoted

_NAMES = {"mean": "The average", "sum": "The total", "distinct": "The number of different values"}
_NEARLY_UNIQUE = 0.4
_DAYS_SHOWN_BY = {"hour": 5, "day": 120, "week": 500, "month": 5000}
_OF_A_COURSE = ("line", "area", "band")
_MOST_DATES = 100
_MOST_DATES_ON_ONE_LINE = 300


def rows_of(chart: Chart, context: Context) -> Rows:
    """Filtered, and with its dates grouped."""
    rows = Rows(context.lexicon.table)
    for step in (step for step in chart.steps if step not in context.lexicon.steps):
        step.apply(rows)
    if chart.where:
        Keep(do="filter", where=chart.where).apply(rows)
    if chart.time_unit and chart.x:
        DatePart(do="date_part", column=chart.x, part=chart.time_unit).apply(rows)
    return rows


def has_repeats(frame: pd.DataFrame, keys: Sequence[str | None]) -> bool:
    named = list(dict.fromkeys(filter(None, keys)))
    return bool(frame.dropna(subset=named).duplicated(named).any())


def with_a_statistic(chart: Chart, context: Context, *, is_listed: bool = False) -> Chart:
    """A sum for amounts, and a mean for levels. Where a column's name does not tell which it is, both are readings.

    `is_listed` says that the columns were only named, as if each row had a place of its own.
    """
    if chart.aggregate or chart.x is None or mark_of(chart.kind).values != "one":
        return chart
    rows = rows_of(chart, context)
    rows.require(*chart.columns)
    if not has_repeats(rows.frame, (chart.x, chart.color, chart.facet)):
        return chart
    usual = {_usual_statistic(measure, chart, context) for measure in chart.measures}
    if usual != {"sum"} and (narrowed := _with_grand_totals(chart, rows)) != chart:
        return with_a_statistic(narrowed, context)
    is_a_whole = chart.kind in ("pie", "area") or chart.stacked
    is_a_whole |= chart.window is not None and chart.window.how in ("share", "cumulative")
    is_by_chance = is_listed and not chart.time_unit and context.profile.is_unique(chart.x, _NEARLY_UNIQUE)
    if all(map(context.profile.is_identifier, chart.measures)):
        hows = ["distinct", "sum"]
    elif chart.per or (not is_by_chance and (usual == {"sum"} or (is_a_whole and "mean" not in usual))):
        hows = ["sum"]
    elif usual == {"mean"} and not (is_a_whole or is_by_chance):
        hows = ["mean"]
    else:
        hows = ["sum", "mean"] if usual == {"sum"} else ["mean", "sum"]
    return chart.changed(aggregate=one_statistic(hows, chart.measures, context))


def one_statistic(hows: Sequence[str], measures: Sequence[str], context: Context) -> str:
    question = f"Each bar or point stands for several rows. What does it show of {listing(map(quoted, measures))}?"
    return context.choose(Fork(MEAN_OR_TOTAL, question, next(iter(measures), "")), {_NAMES[how]: how for how in hows})


def _with_grand_totals(chart: Chart, rows: Rows) -> Chart:
    """The table's own figure for all is better than a mean of its parts."""
    for column, totals in rows.table.totals.items():
        is_pooled = column in rows.frame and rows.distinct(column) == rows.table.distinct(column) > 1
        keys = filter(None, (chart.x, chart.color, chart.facet))
        if is_pooled and totals.grand and not (totals.doubt or any(goes_with(rows.frame, column, key) for key in keys)):
            return chart.changed(where=(*chart.where, Filter(column=column, value=totals.grand)))
    return chart


def _usual_statistic(measure: str, chart: Chart, context: Context) -> str | None:
    """A formula goes by its first column, but a product such as price times quantity adds up."""
    formula = next((step.value for step in chart.steps if step.do == "derive" and step.name == measure), None)
    if getattr(formula, "op", None) == "*":
        return "sum"
    column = str(getattr(formula, "of", [measure])[0])
    is_a_stock = chart.time_unit and STOCKS & {*stems_of(column)}
    return None if is_a_stock else context.lexicon.usual_statistic(column)


def with_a_readable_unit(chart: Chart, context: Context, *, is_named: bool) -> Chart:
    """Where rows are combined anyway, hundreds of points would show noise and hide the course."""
    if not (context.profile.is_date(chart.x) and chart.aggregate) or chart.time_unit or chart.kind == "scatter":
        return chart
    dates = rows_of(chart, context).frame[chart.x]
    is_a_course = chart.kind in _OF_A_COURSE
    most = _MOST_DATES_ON_ONE_LINE if is_a_course and not chart.color else _MOST_DATES
    is_rolling = chart.window and chart.window.how == "rolling"
    if dates.nunique() <= most or (is_named and is_a_course) or is_rolling:
        return chart
    days = (dates.max() - dates.min()).days
    return chart.changed(time_unit=next((unit for unit, limit in _DAYS_SHOWN_BY.items() if days < limit), "year"))
