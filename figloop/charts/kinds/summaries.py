"""Lines, areas and bars: one value for each x and series."""

import math

from figloop.charts import labels
from figloop.charts.chart import Chart
from figloop.charts.drawing import Drawing, errors, is_ordered, largest, summary
from figloop.charts.preparing import Rows, cell
from figloop.errors import InputError
from figloop.tables.table import kind_of
from figloop.text import keywords, literal, quoted

MAX_BARS, MAX_LINE_POINTS = 50, 20_000
_LABEL_CHARACTERS = 40
_UPRIGHT_CHARACTERS = 70  # Of tick labels, across one full-width panel.


def line(chart: Chart, rows: Rows, frame: str) -> Drawing:
    points = rows.distinct(chart.x or "")
    style = keywords({"marker": "o", "markersize": 4} if points <= 30 else {"linewidth": 0.9} if points > 300 else {})
    body = [*summary(chart, rows, frame), *_thinning(rows, points), *errors(chart, frame)]
    if chart.color:
        body += ["for name, series in values.items():", f"    ax.plot(series.dropna(), label=name{style})"]
    elif chart.aggregate == "count":
        body.append(f'ax.plot(values["Count"]{style})')
    else:
        for measure in chart.measures:
            body.append(f"ax.plot({cell(measure, 'values')}, label={literal(labels.label(chart, measure))}{style})")
    if chart.error:
        body += [
            "for line, name in zip(ax.lines, values):",
            "    low, high = values[name] - errors[name], values[name] + errors[name]",
            "    ax.fill_between(values.index, low, high, color=line.get_color(), alpha=0.2, linewidth=0)",
        ]
    if chart.aggregate == "count" and not chart.log:
        body.append("ax.update_datalim([(ax.dataLim.x0, 0)])")
    return Drawing(body, largest_value=largest(chart, rows))


def _thinning(rows: Rows, points: int) -> list[str]:
    """More points than pixels only cost time. The extremes of each stretch keep the line's shape."""
    if points <= MAX_LINE_POINTS:
        return []
    stretch = points // (MAX_LINE_POINTS // 5)
    rows.notes.append(f"The line has {points:,} points: of every {stretch:,}, the highest and the lowest are drawn.")
    return [
        "filled = values.fillna(values.mean()).fillna(0).reset_index(drop=True)",
        f"stretches = filled.groupby(np.arange(len(values)) // {stretch})",
        "values = values.iloc[np.union1d(stretches.idxmin(), stretches.idxmax())]",
    ]


def area(chart: Chart, rows: Rows, frame: str) -> Drawing:
    if (rows.frame[list(chart.measures)] < 0).any(axis=None) and (chart.color or len(chart.measures) > 1):
        raise InputError("Stacked areas cannot show negative values. Use a line chart.")
    names = (
        "values.columns.map(str)"
        if chart.color or not chart.measures
        else literal([labels.label(chart, each) for each in chart.measures])
    )
    body = [*summary(chart, rows, frame), *_thinning(rows, rows.distinct(chart.x or ""))]
    body += [f"ax.stackplot(values.index, values.fillna(0).T, labels={names})", "ax.margins(x=0)"]
    return Drawing(body, largest_value=largest(chart, rows))


def bar(chart: Chart, rows: Rows, frame: str) -> Drawing:
    assert chart.x is not None
    places = rows.frame[chart.x].drop_duplicates()
    ordered = (is_ordered(places) or chart.time_unit is not None) and not (chart.sort or chart.top)
    if ordered and len(places) > 3 * MAX_BARS:
        raise InputError(f"{quoted(chart.x)} has {len(places):,} values, too many for bars. Use a line or a histogram.")
    drawing = Drawing(summary(chart, rows, frame), largest_value=largest(chart, rows))
    shown = len(places) if ordered else min(len(places), MAX_BARS)
    if chart.facet or not ordered:
        _order_bars(drawing, chart, by_size=not ordered, limit=shown if shown < len(places) else None)
    if shown < len(places):
        drawing.subtitle = f"the {shown} largest of {len(places):,}"
        rows.notes.append(f"{quoted(chart.x)} has {len(places):,} values: the {shown} largest are shown.")
    drawing.body += errors(chart, frame)
    both = "errors.{0} = " * bool(chart.error) + "values.{0}"
    if kind_of(places) == "date":
        drawing.body.append(f"{both.format('index')} = values.index.astype(str)")
    longest = int(places.astype(str).str.len().max())
    if longest > _LABEL_CHARACTERS:
        drawing.body.append(f"{both.format('index')} = values.index.astype(str).str.wrap({_LABEL_CHARACTERS})")
    if len(chart.measures) > 1:
        drawing.body.append(
            f"{both.format('columns')} = {literal([labels.label(chart, each) for each in chart.measures])}"
        )
    characters = shown * (longest + 1) * (2.5 if chart.facet else 1)
    drawing.horizontal = (
        not ordered and characters > _UPRIGHT_CHARACTERS if chart.horizontal is None else chart.horizontal
    )
    options = keywords({"width": 0.8, "rot": 0, "legend": False} | ({"stacked": True} if chart.stacked else {}))
    options += f", {'xerr' if drawing.horizontal else 'yerr'}=errors, capsize=3" * bool(chart.error)
    drawing.body.append(f"values.plot.{'barh' if drawing.horizontal else 'bar'}(ax=ax{options})")
    if drawing.horizontal:
        series = 1 if chart.stacked else rows.distinct(chart.color) if chart.color else len(chart.measures)
        drawing.body.append("ax.yaxis.set_inverted(True)")
        drawing.title_characters -= min(longest, _LABEL_CHARACTERS) * 3 // 4
        drawing.least_height = 1.2 + shown * max(
            0.2, 0.1 * series, 0.17 * min(3, math.ceil(longest / _LABEL_CHARACTERS))
        )
    return drawing


def _order_bars(drawing: Drawing, chart: Chart, *, by_size: bool, limit: int | None) -> None:
    """One order for all panels."""
    rising = chart.sort == "ascending"
    if not chart.facet:
        totals = f"values.sum(axis=1).sort_values(ascending={rising}).index"
        drawing.body.append(f"values = values.loc[{totals}{f'[:{limit}]' if limit else ''}]")
        return
    order = f"{cell(chart.x or '')}.drop_duplicates().sort_values()"
    if by_size:
        grouped = f"df.groupby({literal(chart.x)})"
        counts = chart.aggregate == "count"
        sizes = (
            f"{grouped}.size()" if counts else f"{grouped}[{literal(chart.measures[0])}].{chart.aggregate or 'sum'}()"
        )
        order = f"{sizes}.sort_values(ascending={rising}).index{f'[:{limit}]' if limit else ''}"
    drawing.before.append(f"order = {order}")
    drawing.body.append("values = values.reindex(order)")
