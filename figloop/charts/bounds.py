"""Keeps the groups of a Chart to its top few, and to as many as can be told apart."""

from figloop.charts.chart import MOST_PANELS, Chart
from figloop.charts.plot import Mark
from figloop.charts.rows import Rows
from figloop.charts.steps.aggregate import Statistic
from figloop.charts.steps.select import Top
from figloop.text import quoted

_MOST_IN_GREY = 100


def top_of(chart: Chart, mark: Mark, by: str | None, how: Statistic) -> Top:
    column = chart.x if mark.has_categories else chart.color
    assert column is not None and chart.top is not None
    smallest = chart.sort == "ascending" and chart.sort_by in (None, *chart.measures)
    return Top(do="top", n=chart.top, column=column, by=by, how=how, smallest=smallest)


def bound_groups(chart: Chart, rows: Rows, mark: Mark, *, with_top: bool) -> None:
    if chart.top and with_top:
        by = None if chart.aggregate == "count" else next(iter(chart.measures), chart.x)
        top_of(chart, mark, by, chart.aggregate or "mean").apply(rows)
    if chart.top and not with_top:
        return
    total = next(iter(chart.measures), None) if chart.aggregate == "sum" else None
    if chart.color and chart.color != chart.x and mark.most_colors:
        bound(chart, rows, mark, chart.color, mark.most_colors, total)
    if chart.x and mark.most_categories and not chart.time_unit:
        is_a_total = mark.values == "one" and chart.measures and chart.aggregate in (None, "sum")
        bound(chart, rows, mark, chart.x, mark.most_categories, chart.measures[0] if is_a_total else None)
    if chart.facet:
        bound(chart, rows, mark, chart.facet, MOST_PANELS, total)


def bound(chart: Chart, rows: Rows, mark: Mark, column: str, limit: int, weight: str | None = None) -> None:
    """Keeps the commonest values, or those with the largest total of `weight`."""
    limit = _MOST_IN_GREY if column == chart.color and bool(chart.layers_that_add("highlight")) else limit
    if rows.distinct(column) <= limit:
        return
    if mark.values == "one" and chart.aggregate is None and weight is None:
        # The rest has no one value, so it is left out.
        count = rows.distinct(column)
        Top(do="top", n=limit, column=column, by=chart.measures[0], how="mean").apply(rows)
        rows.notes.append(
            f"{quoted(column)} has {count:,} values: "
            f"the {limit} with the largest {quoted(chart.measures[0])} are shown."
        )
        rows.conditions.append(f"for the {limit} largest of {count:,}")
        return
    Top(do="top", n=limit - 1, column=column, by=weight, rest=True).apply(rows)
