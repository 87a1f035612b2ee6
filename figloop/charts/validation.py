"""Whether a Chart's columns fit their parts. Each message tells a user or a model what to change."""

from figloop.charts.chart import KINDS, Chart
from figloop.charts.error_bars import error_columns
from figloop.charts.layers.compare import validate_compare
from figloop.charts.marks import mark_of
from figloop.charts.plot import MOST_SERIES, Mark
from figloop.charts.rows import Rows
from figloop.charts.steps.aggregate import weight_of
from figloop.errors import InputError
from figloop.text import listing

_OPTIONAL = ("error", "window", "size", "pair", "bins", "bin_width")


def validate(chart: Chart, rows: Rows) -> None:
    """`rows` are those that the Chart's steps leave."""
    rows.require(*chart.columns, chart.sort_by, *(name for condition in chart.where for name in condition.columns))
    mark = mark_of(chart.kind)
    if chart.aggregate not in ("count", "distinct", "rate") or mark.values == "rows":
        rows.require(*chart.measures, holding="number", purpose=f"a {chart.kind} chart")
    rows.require(chart.per, holding="number", purpose="a ratio")
    if chart.x is None and mark.needs_x:
        raise InputError(f"A {chart.kind} chart needs a column for x.")
    if problem := mark.problem(chart, rows) or _unused(chart, mark) or _problem(chart, mark, rows):
        raise InputError(problem)
    _validate_layers(chart, mark, rows)
    ignored = [name for name in ("stacked", "horizontal") if getattr(chart, name) and name not in mark.takes]
    rows.unmet += [f"{name}, which a {chart.kind} chart cannot be" for name in ignored]


def _validate_layers(chart: Chart, mark: Mark, rows: Rows) -> None:
    if chart.layers_that_add("error_bars")[1:] or chart.layers_that_add("compare")[1:]:
        raise InputError('A Chart takes one "error_bars" and one "compare". Put all the pairs in the one.')
    is_plain = not (chart.measures[1:] or chart.window or chart.per or chart.stacked)
    if given := error_columns(chart):
        rows.require(*given.columns, holding="number", purpose="an error bar")
        if chart.aggregate or not is_plain:
            raise InputError(
                "Error bars from columns go on one y as the table has it: no aggregate, window, `per` or stack. "
                'For the spread of the rows behind a mean, use "error".'
            )
    if mark.values == "one" and (chart.layers_that_add("compare") or chart.layers_that_add("points")):
        is_weighted = chart.measures and weight_of(rows, chart.measures[0])
        if chart.aggregate not in ("mean", "median") or is_weighted or not is_plain:
            raise InputError(
                "Tests and points need the rows behind a plain mean or median of one y, with no weights, window, "
                "`per` or stack. Set the aggregate, or use a box."
            )
    for layer in chart.layers_that_add("compare"):
        validate_compare(layer, chart, rows)


def _unused(chart: Chart, mark: Mark) -> str | None:
    for asked in (*(name for name in _OPTIONAL if getattr(chart, name)), *(layer.add for layer in chart.layers)):
        if asked not in mark.takes:
            able = listing((kind for kind in KINDS if asked in mark_of(kind).takes), 12)
            return f'A {chart.kind} chart takes no "{asked}". These kinds do: {able}.'
    return None


def _problem(chart: Chart, mark: Mark, rows: Rows) -> str | None:
    counts = chart.aggregate == "count"
    color = None if chart.color == chart.x and "color_by_x" in mark.takes and not chart.measures[1:] else chart.color
    roles = [name for name in (chart.x, color, chart.facet, *(() if counts else chart.measures)) if name]
    if chart.top and not (chart.x if mark.has_categories else chart.color):
        return "A top few can be kept only of categories."
    if chart.error and chart.aggregate != "mean":
        return 'Error bars go on a mean. For columns that hold them, add the layer "error_bars".'
    if chart.per and (
        chart.error or chart.per in chart.measures or chart.aggregate == "count" or mark.values == "rows"
    ):
        return "`per` divides one column's aggregate by another's, and takes no error bars."
    if (
        chart.window
        and chart.window.overlay
        and (chart.kind, chart.window.how, color, chart.measures[1:]) != ("line", "rolling", None, ())
    ):
        return "Only a single line can have its rolling mean drawn over it."
    if chart.error and chart.window:
        return "Error bars do not carry through a window. Leave out one of them."
    if len(set(roles)) < len(roles):
        return "Each column can play only one of the parts x, y, color and facet."
    if not (chart.measures or counts or "measure_on_x" in mark.takes):
        return f'A {chart.kind} chart needs a column for y, or the aggregate "count".'
    if len(chart.measures) > MOST_SERIES and (chart.x or mark.needs_x):
        return f"More than {MOST_SERIES} measures cannot be told apart in one chart. Choose fewer."
    if len(chart.measures) > 1 and color and chart.x:
        return "Colour cannot show both several measures and a column's values. Use facet for the column."
    if chart.time_unit and (chart.x is None or rows.kind(chart.x) != "date"):
        return f"Grouping by {chart.time_unit} needs dates, and x has none."
    return None
