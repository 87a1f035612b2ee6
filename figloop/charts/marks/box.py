"""A box for each category: its median, its quartiles, and whiskers."""

from figloop.charts.categories import categories_of
from figloop.charts.chart import Chart
from figloop.charts.comparisons.methods import method_of
from figloop.charts.groups import define_samples, series_column, side_by_side, width_of_a_group
from figloop.charts.plot import Drawing, Mark, Plot, Shown
from figloop.charts.rows import Rows, cell
from figloop.charts.series import define_fills, each_series
from figloop.charts.steps.unpivot import Unpivot
from figloop.errors import InputError

MOST_BOXES, _MOST_OUTLIERS = 24, 20_000
SAMPLES = "list(samples.values()), positions=list(places.values())"
_SIDEWAYS = (
    'sideways = {"orientation": "horizontal"} if plt.matplotlib.__version_info__ >= (3, 10) else {"vert": False}'
)


def problem(chart: Chart, rows: Rows) -> str | None:
    if not chart.measures or (chart.x and chart.measures[1:]):
        return f"A {chart.kind} chart shows one measure by x, or several measures and no x."
    return None


def arranged(chart: Chart, rows: Rows) -> Chart:
    """With no x, each measure is a category."""
    if chart.x:
        return chart
    if any(method_of(layer, chart).is_paired and not layer.subject for layer in chart.layers_that_add("compare")):
        chart = paired_by_row(chart, rows)
    return measures_as_categories(chart, rows)


def paired_by_row(chart: Chart, rows: Rows) -> Chart:
    pair = rows.free_name("row")
    rows.run(f"{cell(pair)} = range(1, len(df) + 1)")
    rows.sql.assign({pair: f"row_number() OVER (ORDER BY {rows.sql.order()})"})
    return chart.changed(pair=pair)


def measures_as_categories(chart: Chart, rows: Rows) -> Chart:
    shared = Plot(chart, rows, list(chart.measures)).name()
    names, values = rows.free_name("measure"), rows.free_name("value")
    Unpivot(do="unpivot", columns=chart.measures, names_to=names, values_to=values).apply(rows)
    rows.names |= {values: shared, names: shared.worded("")}
    return chart.changed(x=names, y=values)


def samples_of(plot: Plot) -> tuple[Drawing, list[str], str]:
    """An empty drawing whose body makes `samples`, `places` and `fills`; its last lines; and its option to lie."""
    rows, measure, name = plot.rows, plot.measures[0], plot.rows.name(plot.x)
    title = f"Distribution of {rows.name(measure).lower}{plot.by(plot.x if name.words else None)}"
    drawing = Drawing([], title, name.words and str(name), str(plot.name()), y=plot.values())
    ticks = categories_of(plot).ticks(drawing, wanted=plot.chart.horizontal)
    if series_column(plot):
        if (count := rows.distinct(plot.x) * side_by_side(plot)) > 2 * MOST_BOXES:
            raise InputError(
                f"{count} groups are too many for one panel: {2 * MOST_BOXES} fit. Use facet for the series."
            )
        series = each_series(plot)
        series.add_to(drawing)
        drawing.least_height *= max(1, 0.7 * side_by_side(plot))
        ticks += ['for box, name in zip(parts["boxes"], colors):', f"    box.set_label({series.label})"]
        ticks += [] if drawing.horizontal else ["ax.set_xlim(-0.55, len(order) - 0.45)"]
    define_fills(plot, drawing)
    define_samples(plot, drawing)
    drawing.before += [_SIDEWAYS] if drawing.horizontal else []
    keys = rows.sql.names(plot.keys)
    sql = rows.sql.select(f"{keys}, median({rows.sql.name(measure)})", f"GROUP BY {keys}")
    drawing.shown = [Shown("box", sql, plot.keys, measure)]
    return drawing, ticks, ", **sideways" if drawing.horizontal else ""


def draw(plot: Plot) -> Drawing:
    drawing, ticks, sideways = samples_of(plot)
    has_points, is_crowded = bool(plot.chart.layers_that_add("points")), len(plot.rows.frame) > _MOST_OUTLIERS
    outliers = "showfliers=False" if has_points or is_crowded else 'flierprops={"marker": ".", "color": "0.3"}'
    plot.rows.notes += ["There are too many outliers to draw one by one."] if is_crowded else []
    width = min(0.55, 0.8 * width_of_a_group(plot))
    drawing.body += [
        f"parts = ax.boxplot({SAMPLES}, widths={width:.2g}, patch_artist=True, "
        f'medianprops={{"color": "black"}}, {outliers}{sideways})',
        'for box, fill in zip(parts["boxes"], fills):',
        f"    box.set_facecolor((fill, {0.2 if has_points else 0.45}))",
        *ticks,
    ]
    drawing.remarks.append(
        "A box spans the quartiles around the median, and its whiskers reach the last value within 1.5 times that span."
    )
    return drawing


TAKES = frozenset({"highlight", "line", "span", "points", "compare", "color_by_x", "horizontal"})
MARK = Mark(
    draw,
    problem,
    arranged,
    TAKES,
    "rows",
    needs_x=False,
    has_categories=True,
    most_categories=MOST_BOXES,
)
