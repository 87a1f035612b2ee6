"""A Chart in words, so that the user can see how a request was understood."""

from figloop.charts.chart import ERROR_BARS, Chart
from figloop.charts.rows import Rows
from figloop.planner.columns import OF_ROWS
from figloop.planner.repeats import things_counted_once
from figloop.text import listing

LAYER_NAMES = {
    "fit": "a linear fit",
    "line": "a reference line",
    "span": "a shaded span",
    "values": "value labels",
    "note": "a note",
    "highlight": "a highlight",
    "second_axis": "a second axis",
    "points": "each row as a point",
    "error_bars": "error bars",
    "compare": "tests between groups",
}


def reading_of(chart: Chart, rows: Rows) -> str:
    kind = chart.kind if chart.kind in ("histogram", "heatmap") else f"{chart.kind} chart"
    parts = [
        f"{kind} of {_what_is_shown(chart)}",
        chart.window
        and (f"a rolling mean of {chart.window.size}" if chart.window.how == "rolling" else f"as {chart.window.how}"),
        chart.color and f"a colour for each {chart.color}",
        chart.facet and f"a panel for each {chart.facet}",
        chart.top and f"the {'bottom' if chart.sort == 'ascending' else 'top'} {chart.top}",
        chart.error and f"{ERROR_BARS[chart.error]} as error bars",
        chart.log and "a log scale",
        chart.stacked and "stacked",
        chart.horizontal and "horizontal",
        chart.sort and not chart.top and f"{chart.sort} by {chart.sort_by or 'value'}",
        *(f"each {thing} once" for thing in things_counted_once(chart)),
        *(f"only {condition}" for condition in rows.conditions),
        chart.having and "only some totals",
        *(f"with {LAYER_NAMES[layer.add]}" for layer in chart.layers),
    ]
    return ", ".join(str(part) for part in parts if part)


def _what_is_shown(chart: Chart) -> str:
    x = f"{chart.time_unit.replace('_', ' ')} of {chart.x}" if chart.time_unit else chart.x
    if chart.kind in OF_ROWS:
        return listing(filter(None, [x, *chart.measures]))
    link = "against" if chart.kind == "scatter" else "by"
    return f"{_what_is_measured(chart)} {link} {x}" if x else _what_is_measured(chart)


def _what_is_measured(chart: Chart) -> str:
    derived = {step.name for step in chart.steps if step.do == "derive"}
    is_named_as_a_share = chart.aggregate == "rate" and derived.issuperset(chart.measures)
    if chart.aggregate == "count":
        words = "the number of rows"
    elif chart.aggregate and not is_named_as_a_share:
        words = f"{chart.aggregate} of {listing(chart.measures)}"
    else:
        words = listing(chart.measures)
    if not chart.per:
        return words
    is_in_its_name = any(step.do == "derive" and chart.per.lower() in step.name.lower() for step in chart.steps)
    return words if is_in_its_name else f"{words} per {chart.per}"
