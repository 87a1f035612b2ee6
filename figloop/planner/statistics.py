"""Decides how rows that share a place are combined, where the request does not say."""

from collections.abc import Sequence

import pandas as pd

from figloop.charts.chart import Chart
from figloop.charts.marks import mark_of
from figloop.charts.rows import Rows
from figloop.charts.steps.derive import DatePart, TimeUnit
from figloop.charts.steps.select import Keep
from figloop.planner.patterns import Context
from figloop.text import listing, quoted

_MOST_DATES = {"line": 300, "area": 300, "band": 300}


def rows_of(chart: Chart, context: Context) -> Rows:
    """Filtered, and with its dates grouped."""
    rows = Rows(context.traits.table)
    for step in chart.steps[len(context.traits.steps) :]:
        step.apply(rows)
    if chart.where:
        Keep(do="filter", where=chart.where).apply(rows)
    if chart.time_unit and chart.x:
        DatePart(do="date_part", column=chart.x, part=chart.time_unit).apply(rows)
    return rows


def has_repeats(frame: pd.DataFrame, keys: Sequence[str | None]) -> bool:
    named = list(dict.fromkeys(filter(None, keys)))
    return bool(frame.dropna(subset=named).duplicated(named).any())


def with_a_statistic(chart: Chart, context: Context, *, is_counted: bool = False) -> Chart:
    """A sum for amounts, and a mean for levels. Where a column's name does not tell which it is, both are offered."""
    if chart.aggregate or chart.x is None or mark_of(chart.kind).values != "one":
        return chart
    if not has_repeats(rows_of(chart, context).frame, (chart.x, chart.color, chart.facet)):
        return chart
    traits, names = context.traits, listing(map(quoted, chart.measures))
    if all(each in traits.words and traits.is_identifier(each) for each in chart.measures):
        context.doubts.append(f"{names} identifies things, so its values are counted: say 'number of' or 'total'")
        return chart._changed(aggregate="distinct")
    derived = {step.name: step.value for step in chart.steps if step.do == "derive"}
    usual = {
        traits.usual_statistic(part) for each in chart.measures for part in getattr(derived.get(each), "of", [each])[:1]
    }
    if any(getattr(derived.get(each), "op", "") == "*" for each in chart.measures):
        usual = {"sum"}
    is_a_whole = (
        chart.kind in ("pie", "area") or chart.stacked or (chart.window and chart.window.how in ("share", "cumulative"))
    )
    if is_counted or chart.per or (is_a_whole and "mean" not in usual):
        return chart._changed(aggregate="sum")
    if chart.error:
        return chart._changed(aggregate="mean")
    if usual not in ({"sum"}, {"mean"}) or is_a_whole:
        context.doubts.append(
            f"several rows share each {quoted(chart.x)}, and {names} could be their average, as drawn, "
            f"or their total: say which"
        )
    return chart._changed(aggregate="sum" if usual == {"sum"} else "mean")


def readable_unit(chart: Chart, context: Context, *, is_named: bool) -> TimeUnit | None:
    """Where rows are combined anyway, hundreds of points would show noise and hide the course."""
    dates = rows_of(chart, context).frame[chart.x]
    most = _MOST_DATES.get(chart.kind, 100) if is_named or not chart.color else 100
    if (
        dates.nunique() <= most
        or (is_named and chart.kind in _MOST_DATES)
        or (chart.window and chart.window.how == "rolling")
    ):
        return None
    days = (dates.max() - dates.min()).days
    return "hour" if days < 5 else "day" if days < 120 else "week" if days < 500 else "month" if days < 5000 else "year"
