"""A grid of values by two categories; of months by year; or of the correlations between measures."""

import math
from itertools import product

from figloop.charts.categories import Categories, categories_of
from figloop.charts.chart import Chart
from figloop.charts.marks.box import MOST_BOXES
from figloop.charts.numbers import Notation
from figloop.charts.plot import Drawing, Mark, Plot, Shown
from figloop.charts.rows import Rows
from figloop.charts.series import measure_names
from figloop.charts.sql import constants
from figloop.charts.steps.derive import DatePart
from figloop.text import literal

_MOST_NUMBERED_CELLS = 150


def problem(chart: Chart, rows: Rows) -> str | None:
    is_grid = (chart.color or chart.time_unit == "month") and len(chart.measures) <= 1
    is_right = (is_grid if chart.x else len(chart.measures) > 1 and not chart.color) and not chart.facet
    if chart.look.colors:
        return "A heatmap's colours follow its values, and cannot be chosen."
    return None if is_right else "A heatmap needs two categories, x and color, and at most one measure."


def arranged(chart: Chart, rows: Rows) -> Chart:
    if chart.x is None or chart.color:
        return chart
    year = rows.free_name("year")
    DatePart(do="date_part", column=chart.x, part="year", name=year).apply(rows)
    return chart.changed(color=year, time_unit="month_of_year")


def draw(plot: Plot) -> Drawing:
    drawing, categories, scale, down = _grid(plot) if plot.chart.x else _correlations(plot)
    notation = Notation.of(plot.values(), plot.chart.look.y_format) if plot.chart.x else Notation("{x:.2f}")
    meaning = literal(plot.chart.y_label or (str(plot.name()) if plot.chart.x else "Correlation"))
    ticks = Notation.of(plot.values(), None, for_ticks=True).formatter if plot.chart.x else '"{x:g}"'
    longest, letters = max(map(len, down)), max(12, plot.page.letters(0.22 * plot.width))
    room = plot.width - plot.page.inches(min(longest, letters) + 17)
    names = (
        f"[textwrap.fill(str(name), {letters}) for name in values.index]"
        if longest > letters
        else "values.index.astype(str)"
    )
    has_holes = plot.chart.x is not None and len(plot.values()) < len(down) * len(categories.texts)
    drawing.remarks += ["A grey cell has no value."] if has_holes else []
    drawing.body += [
        f'cells = ax.imshow(values.astype(float), aspect="auto", {scale})',
        *categories.ticks(drawing, may_lie=False, room=room),
        f"ax.set_yticks(range(len(values)), {names})",
        *(['ax.set_facecolor("0.8")'] if has_holes else []),
        "ax.tick_params(length=0)",
        "ax.spines[:].set_visible(False)",
        f"bar = fig.colorbar(cells, ax=ax, label={meaning}, aspect=30, pad=0.02)",
        f"bar.ax.yaxis.set_major_formatter({ticks})",
    ]
    widest = len(notation.text(-plot.values().abs().max() if plot.chart.x else -1))
    if plot.chart.layers_that_add("values") or (
        len(categories.texts) * len(down) <= _MOST_NUMBERED_CELLS
        and len(categories.texts) * plot.page.inches(widest) <= room
    ):
        drawing.body += [
            "for (row, column), value in np.ndenumerate(values.astype(float)):",
            "    if not np.isnan(value):",
            '        ink = "white" if np.dot(cells.to_rgba(value)[:3], (0.3, 0.59, 0.11)) < 0.5 else "black"',
            f"        ax.text(column, row, {notation.code('value' if plot.chart.x else 'round(value, 2) + 0')}, "
            f'ha="center", va="center", color=ink)',
        ]
    lines_a_row = 0.3 + math.ceil(longest / letters)
    drawing.least_height = max(drawing.least_height, plot.page.lines(9 + lines_a_row * len(down)))
    drawing.grid = "none"
    drawing.own_fields = frozenset({"y_label", "y_format"})
    return drawing


def _grid(plot: Plot) -> tuple[Drawing, Categories, str, list[str]]:
    color, measure, (low, high) = plot.chart.color or "", plot.measures[0], plot.values().agg(["min", "max"])
    body = [
        f"values = df.pivot(index={literal(color)}, columns={literal(plot.x)}, values={literal(measure)})"
        f".reindex(columns=order)"
    ]
    drawing = Drawing(body, plot.subject() + plot.by(plot.x), str(plot.rows.name(plot.x)), str(plot.rows.name(color)))
    drawing.shown = [plot.shown("field", measure)]
    is_mixed = low < -0.1 * high and high > -0.1 * low  # Where gains and losses mix, zero is white.
    scale = 'cmap="RdBu", norm=plt.matplotlib.colors.CenteredNorm()' if is_mixed else 'cmap="viridis"'
    return drawing, categories_of(plot), scale, [str(level) for level in plot.rows.levels(color)]


def _correlations(plot: Plot) -> tuple[Drawing, Categories, str, list[str]]:
    names = measure_names(plot, plot.measures)
    drawing = Drawing([f"values = df[{literal(plot.measures)}].corr().set_axis(order)"], "Correlations")
    drawing.remarks.append("Each cell is Pearson's correlation, over the rows that have both values.")
    drawing.shown = [_each_pair(plot, names)]
    categories = Categories(plot, [f"order = pd.Index({literal(names)})"], "order", names, is_sequence=False)
    return drawing, categories, 'cmap="RdBu_r", vmin=-1, vmax=1', names


def _each_pair(plot: Plot, names: list[str]) -> Shown:
    sql = plot.rows.sql
    across, down = zip(*product(names, names), strict=True)
    correlations = ", ".join(f"corr({sql.names(pair)})" for pair in product(plot.measures, plot.measures))
    columns = {"across": constants(across), "down": constants(down), "correlation": correlations}
    listed = ", ".join(f"unnest([{cells}]) AS {name}" for name, cells in columns.items())
    return Shown("field", sql.select(listed), ["across", "down"], "correlation")


MARK = Mark(
    draw,
    problem,
    arranged,
    frozenset({"window", "values", "mixed_units"}),
    needs_x=False,
    has_categories=True,
    most_categories=MOST_BOXES,
    most_colors=MOST_BOXES,
)
