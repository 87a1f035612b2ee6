"""A point for each category, with its error bar: a mean, or an estimate as in a forest plot."""

from figloop.charts.categories import categories_of
from figloop.charts.chart import Chart
from figloop.charts.error_bars import errors_code, has_error_bars, name_error_bars
from figloop.charts.groups import series_column, shifts_of, side_by_side
from figloop.charts.plot import Drawing, Mark, Plot
from figloop.charts.rows import Rows, cell
from figloop.charts.series import each_series
from figloop.errors import InputError
from figloop.text import literal, quoted

_MOST_CATEGORIES = 60


def problem(chart: Chart, rows: Rows) -> str | None:
    if chart.color == chart.x and rows.kind(chart.x or "") == "date":
        return "Points of dates take one colour. Mark a period with a span instead."
    return "A point chart shows one measure. Unpivot the others, and use color." if chart.measures[1:] else None


def draw(plot: Plot) -> Drawing:
    chart, rows, column = plot.chart, plot.rows, series_column(plot)
    if (count := rows.distinct(plot.x)) > _MOST_CATEGORIES:
        raise InputError(f"{quoted(plot.x)} has {count:,} values, and {_MOST_CATEGORIES} fit. Use `top` or a filter.")
    drawing = Drawing([], plot.subject() + plot.by(plot.x), str(rows.name(plot.x)), str(plot.name()), y=plot.values())
    ticks, series = categories_of(plot).ticks(drawing, wanted=chart.horizontal), each_series(plot)
    drawing.before += series.before
    place = f"order.get_indexer({cell(plot.x, series.rows)})"
    if column:
        drawing.define(f"shifts = {literal(shifts_of(plot))}")
        drawing.keys, drawing.keys_are_chosen = series.keys, series.is_picked
        drawing.least_height *= max(1, 0.7 * side_by_side(plot))
        place += " + shifts[name]"
    where = f"{series.y}, {place}" if drawing.horizontal else f"{place}, {series.y}"
    # A mean and the rows around it are one series, and only a legend would need its name.
    has_rows = bool(chart.layers_that_add("points"))
    style = f"color={series.color}" if has_rows and not column else series.style
    look = f'marker="{"s" if drawing.horizontal and not has_rows else "o"}", linestyle="", {style}, zorder=4'
    look += f", markersize={plot.page.font * 0.6:.1f}" if has_rows else ""
    call = f"ax.plot({where}, {look})"
    if has_error_bars(chart):
        errors = f"{drawing.letter('y')}err={errors_code(plot, series.rows, series.y)}"
        call = f"ax.errorbar({where}, {errors}, {look}, elinewidth={plot.page.thin_line}, capsize=2)"
    drawing.body = [
        *series.drawn(call),
        *ticks,
        *([] if drawing.horizontal else ["ax.set_xlim(-0.6, len(order) - 0.4)"]),
    ]
    name_error_bars(plot, drawing)
    drawing.shown = [plot.shown("points", plot.measures[0])]
    return drawing


_TAKES = "error error_bars horizontal color_by_x line span values points compare"
MARK = Mark(draw, problem, takes=frozenset(_TAKES.split()), has_categories=True)
