"""A line for each subject across conditions: the columns of y, or the values of x for each `pair`."""

from figloop.charts.categories import categories_of
from figloop.charts.chart import Chart
from figloop.charts.comparisons.subjects import subject_of
from figloop.charts.marks.box import measures_as_categories, paired_by_row
from figloop.charts.plot import Drawing, Mark, Plot
from figloop.charts.rows import Rows
from figloop.charts.series import each_series
from figloop.errors import InputError
from figloop.text import literal, quoted

_MOST_LINES = 500


def problem(chart: Chart, rows: Rows) -> str | None:
    is_right = len(chart.measures) == 1 and chart.pair if chart.x else len(chart.measures) > 1
    return None if is_right else "A paired chart needs two or more columns in y and no x; or x, y and pair."


def arranged(chart: Chart, rows: Rows) -> Chart:
    subject = subject_of(chart)
    chart = chart.changed(pair=subject) if subject else paired_by_row(chart, rows)
    return chart if chart.x else measures_as_categories(chart, rows)


def draw(plot: Plot) -> Drawing:
    rows, pair, name, color = plot.rows, plot.chart.pair or "", plot.rows.name(plot.x), plot.chart.color
    if rows.frame.duplicated([*plot.keys, pair]).any():
        raise InputError(f"Several rows share one {quoted(pair)} and {quoted(plot.x)}. Aggregate them in a step first.")
    if (count := rows.distinct(pair)) > _MOST_LINES:
        raise InputError(f"{count:,} lines cannot be followed, and the limit is {_MOST_LINES}. Use a box or a violin.")
    subject = rows.noun(pair)
    title = f"{plot.subject()} for each {subject}{plot.by(plot.x if name.words else None)}"
    drawing = Drawing([], title, name.words and str(name), str(plot.name()), y=plot.values())
    ticks, series = categories_of(plot).ticks(drawing, may_lie=False), each_series(plot)
    label = f'{series.label} if place == 0 else ""' if color else "str(subject)"
    loop = "place, (subject, row) in enumerate(values.iterrows())" if color else "subject, row in values.iterrows()"
    drawing.body = [
        *series.drawn(
            f"values = {series.rows}.pivot(index={literal(pair)}, columns={literal(plot.x)}, "
            f"values={literal(plot.measures[0])}).reindex(columns=order)",
            f"for {loop}:",
            f'    ax.plot(row.to_numpy(float), marker="o", color={series.color}, alpha={0.7 if count < 40 else 0.45}, '
            f"linewidth={plot.page.thin_line}, label={label})",
        ),
        *ticks,
        "ax.set_xlim(-0.35, len(order) - 0.65)",
    ]
    series.add_to(drawing)
    drawing.shown = [plot.shown("line", plot.measures[0], [*plot.keys, pair])]
    drawing.remarks.append(f"Each of the {count:,} lines is one {subject}.")
    return drawing


MARK = Mark(
    draw,
    problem,
    arranged,
    frozenset({"pair", "highlight", "line", "span", "compare"}),
    "rows",
    needs_x=False,
    has_categories=True,
)
