"""Whether a Chart can be drawn from a table. Each message tells a user or a model what to change."""

from difflib import get_close_matches

from figloop.charts.chart import Chart
from figloop.errors import InputError
from figloop.tables.table import Table
from figloop.text import listing, quoted

MAX_SERIES = 8


def columns_of(table: Table) -> str:
    return f"The columns of {table.name} are {listing(map(quoted, table.kinds), 40)}."


def require_column(table: Table, name: str) -> None:
    if name not in table.kinds:
        close = get_close_matches(name, table.kinds, n=1)
        guess = f" Did you mean {quoted(close[0])}?" if close else ""
        raise InputError(f"There is no column {quoted(name)}.{guess} {columns_of(table)}")


def validate(chart: Chart, table: Table) -> None:
    for name in (*chart.columns, *(each.column for each in chart.where)):
        require_column(table, name)
    if problem := _problem(chart, table):
        raise InputError(problem)


def _problem(chart: Chart, table: Table) -> str | None:
    counts = chart.aggregate == "count"
    numeric = [*(() if counts else chart.measures), *([chart.x] if chart.kind == "histogram" and chart.x else [])]
    roles = [name for name in (chart.x, chart.color, chart.facet, *(() if counts else chart.measures)) if name]
    for name in numeric:
        if table.kinds[name] != "number":
            return (
                f"The column {quoted(name)} holds {table.kinds[name]}s, and a {chart.kind} chart needs numbers there."
            )
    if chart.top and not (chart.x if chart.kind in ("bar", "pie", "box") else chart.color):
        return "A top few can be kept only of categories."
    if chart.x is None:
        is_whole = (chart.kind == "box" and chart.measures) or (chart.kind == "heatmap" and len(chart.measures) > 1)
        return None if is_whole else f"A {chart.kind} chart needs a column for x."
    if chart.kind == "heatmap" and (
        (chart.color is None and chart.time_unit != "month") or chart.facet or len(chart.measures) > 1
    ):
        return "A heatmap needs two categories, x and color, and at most one measure."
    if chart.kind in ("pie", "box") and (chart.color or len(chart.measures) > 1):
        return f"A {chart.kind} chart shows one measure by one category. Use facet for a second category."
    if chart.error and (chart.kind not in ("bar", "line") or chart.aggregate != "mean"):
        return "Error bars go on a bar or line chart of a mean."
    if len(set(roles)) < len(roles):
        return "Each column can play only one of the parts x, y, color and facet."
    if chart.kind != "histogram" and not chart.measures and not counts:
        return f'A {chart.kind} chart needs a column for y, or the aggregate "count".'
    if len(chart.measures) > MAX_SERIES:
        return f"More than {MAX_SERIES} measures cannot be told apart in one chart. Choose fewer."
    if len(chart.measures) > 1 and chart.color:
        return "Colour cannot show both several measures and a column's values. Use facet for the column."
    if chart.time_unit and table.kinds[chart.x] != "date":
        return f"Grouping by {chart.time_unit} needs dates, and {quoted(chart.x)} holds none."
    if chart.kind == "scatter" and (counts or table.kinds[chart.x] == "text"):
        return "A scatter chart needs numbers or dates on both axes. Use a bar chart for categories and counts."
    return None
