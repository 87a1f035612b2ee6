"""Bars: alone, side by side, or stacked."""

import pandas as pd

from figloop.charts.categories import categories_of
from figloop.charts.error_bars import error_columns, errors_code, has_error_bars, name_error_bars, reach_columns
from figloop.charts.groups import group_width
from figloop.charts.plot import Drawing, Mark, Plot
from figloop.charts.series import SeriesCode, category_colors, each_series, is_by_category
from figloop.charts.steps.select import Top
from figloop.errors import InputError
from figloop.text import literal, quoted

MOST_BARS = 50


def table_of_values(
    plot: Plot, columns: list[str] | None = None, *, name: str = "values", is_reindexed: bool = True
) -> str:
    """A row for each x, and a column for each series."""
    columns, color = columns or plot.measures, plot.chart.color
    if color and color != plot.x:
        table = f"{plot.frame}.pivot(index={literal(plot.x)}, columns={literal(color)}, values={literal(columns[0])})"
        return f"{name} = {table}.reindex({'order, ' if is_reindexed else ''}columns=list(colors))"
    in_order = ".reindex(order)" if is_reindexed and plot.chart.facet else ""
    return f"{name} = {plot.frame}.set_index({literal(plot.x)})[{literal(columns)}]{in_order}"


def stack_totals(plot: Plot) -> "pd.Series[float]":
    places = [key for key in plot.keys if key != plot.chart.color]
    return plot.rows.frame.groupby(places)[plot.measures].sum().sum(axis=1)


def draw(plot: Plot) -> Drawing:
    subtitle = _cut_to_size(plot)
    chart = plot.chart
    is_single = len(plot.measures) == 1 and chart.color in (None, plot.x)
    title = plot.subject() + plot.by(plot.x) + subtitle
    drawing = Drawing([], title, str(plot.rows.name(plot.x)), str(plot.name()), y=plot.values(), from_zero=True)
    ticks = categories_of(plot).ticks(drawing, wanted=chart.horizontal)
    series = each_series(plot, by_color=not is_single)
    drawing.body = [*(_single(plot, drawing, series) if is_single else _several(plot, drawing, series)), *ticks]
    if (plot.values() < 0).any() and not chart.log:
        drawing.body.append(f'ax.ax{"v" if drawing.horizontal else "h"}line(0, color="0.3", linewidth=0.8)')
    name_error_bars(plot, drawing)
    drawing.shown = [plot.shown("bars", column) for column in plot.measures]
    return drawing


def _cut_to_size(plot: Plot) -> str:
    rows, count = plot.rows, plot.rows.distinct(plot.x)
    if rows.is_ordered(plot.x) and not (plot.chart.sort or plot.chart.top):
        if count > 3 * MOST_BARS:
            raise InputError(f"{quoted(plot.x)} has {count:,} values, too many for bars. Use a line or a histogram.")
    elif count > max(MOST_BARS, min(plot.chart.top or 0, 3 * MOST_BARS)):
        smallest = plot.chart.sort == "ascending" and plot.chart.sort_by is None
        Top(do="top", n=MOST_BARS, column=plot.x, by=plot.measures[0], smallest=smallest).apply(rows)
        end = f"the {MOST_BARS} {'smallest' if smallest else 'largest'}"
        rows.notes.append(f"{quoted(plot.x)} has {count:,} values: {end} are shown.")
        return f": {end} of {count:,}"
    return ""


def _call(plot: Plot, drawing: Drawing, errors: str) -> tuple[str, str]:
    """The function, and its last options."""
    bars = f', {drawing.letter("y")}err={errors}, capsize=2, error_kw={{"linewidth": 0.9}}' if errors else ""
    paleness = ", alpha=0.4" if plot.chart.layers_that_add("points") else ""
    return "ax.barh" if drawing.horizontal else "ax.bar", bars + paleness


def _single(plot: Plot, drawing: Drawing, series: SeriesCode) -> list[str]:
    color = series.color
    if is_by_category(plot):
        if plot.rows.kind(plot.x) == "date":
            raise InputError("Bars of dates take one colour. Mark a period with a span instead.")
        colors = category_colors(plot)
        usual = max(colors.values(), key=list(colors.values()).count)
        drawing.before.append(f"colors = {literal({key: own for key, own in colors.items() if own != usual})}")
        color = f"[colors.get(name, {literal(usual)}) for name in {plot.cell(plot.x)}]"
    call, errors = _call(plot, drawing, errors_code(plot, plot.frame, series.y) if has_error_bars(plot.chart) else "")
    places = f"order.get_indexer({plot.cell(plot.x)})" if plot.chart.facet else "range(len(order))"
    return [f"{call}({places}, {series.y}, 0.7, color={color}, label={series.label}{errors})"]


def _several(plot: Plot, drawing: Drawing, series: SeriesCode) -> list[str]:
    assert series.names is not None
    chart, count = plot.chart, len(series.names)
    series.add_to(drawing)
    lines, reach = [table_of_values(plot)], ""
    if (given := error_columns(chart)) and given.low and given.high:
        lines += [table_of_values(plot, [given.low], name="lows"), table_of_values(plot, [given.high], name="highs")]
        reach = "[values[name] - lows[name], highs[name] - values[name]]"
    elif has_error_bars(chart):
        lines.append(table_of_values(plot, reach_columns(plot), name="errors"))
        reach = "errors.iloc[:, place]"
    call, errors = _call(plot, drawing, reach)
    loop = (
        "for place, name in enumerate(colors):"
        if chart.color
        else f"for place, (name, label) in enumerate({literal(series.names)}.items()):"
    )
    if not chart.stacked:
        width = group_width(count)
        drawing.least_height = drawing.least_height and max(
            drawing.least_height, plot.page.lines(5 + 0.55 * count * plot.rows.distinct(plot.x))
        )
        places = f"np.arange(len(order)) + (place - {(count - 1) / 2:g}) * {width}"
        return [*lines, loop, f"    {call}({places}, values[name], {width}, {series.style}{errors})"]
    start = "values.iloc[:, :place].sum(axis=1)"
    if (plot.values() < 0).any():  # Losses stack downwards from zero.
        below, above = (f"values.iloc[:, :place].clip({side}=0).sum(axis=1)" for side in ("upper", "lower"))
        start = f"np.where(values[name] < 0, {below}, {above})"
    drawing.y = stack_totals(plot)
    if chart.log:  # The axis must start below the lowest part, and not only below the lowest stack.
        drawing.y = pd.concat([drawing.y, plot.values()])
    return [
        *lines,
        loop,
        f"    start = {start}",
        f"    {call}(range(len(order)), values[name], 0.7, start, {series.style}, "
        f'edgecolor="white", linewidth=0.4{errors})',
    ]


_TAKES = (
    "error error_bars window stacked horizontal color_by_x highlight line span values note second_axis points compare"
)
MARK = Mark(draw, takes=frozenset(_TAKES.split()), has_categories=True)
