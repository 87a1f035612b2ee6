"""The lines that draw each kind of chart."""

from collections.abc import Callable

from figloop.charts.chart import Chart, Kind
from figloop.charts.drawing import Drawing
from figloop.charts.kinds.distributions import box, histogram, scatter
from figloop.charts.kinds.summaries import area, bar, line
from figloop.charts.kinds.wholes import heatmap, pie
from figloop.charts.preparing import Rows, cell, has_color_scale

_KINDS: dict[Kind, Callable[[Chart, Rows, str], Drawing]] = {
    "line": line,
    "area": area,
    "bar": bar,
    "scatter": scatter,
    "histogram": histogram,
    "box": box,
    "heatmap": heatmap,
    "pie": pie,
}


def draw(chart: Chart, rows: Rows, frame: str) -> Drawing:
    """`frame` is the variable that holds the panel's rows."""
    drawing = _KINDS[chart.kind](chart, rows, frame)
    if chart.color and not has_color_scale(chart, rows):
        drawing.before.insert(0, f"groups = {cell(chart.color)}.drop_duplicates().sort_values()")
        drawing.legend = drawing.has_axes
    drawing.legend |= len(chart.measures) > 1 and chart.aggregate != "count" and chart.x is not None
    return drawing
