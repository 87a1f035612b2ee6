"""The lines that draw each kind of chart into one panel, `ax`."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from figloop.charts import labels
from figloop.charts.chart import Chart, Kind
from figloop.charts.preparing import Rows, cell, has_color_scale
from figloop.errors import InputError
from figloop.tables.table import kind_of
from figloop.text import keywords, literal, quoted

MAX_BARS = 50
_UPRIGHT_CHARACTERS = 70  # Of tick labels, across one full-width panel.


@dataclass
class Drawing:
    body: list[str]
    before: list[str] = field(default_factory=list)
    """Lines that serve every panel."""
    after: list[str] = field(default_factory=list)
    legend: bool = False
    horizontal: bool = False
    least_height: float = 0
    largest_value: float = 0
    subtitle: str = ""


def draw(chart: Chart, rows: Rows, frame: str) -> Drawing:
    """`frame` is the variable that holds the panel's rows."""
    drawing = _KINDS[chart.kind](chart, rows, frame)
    if chart.color and not has_color_scale(chart, rows):
        drawing.before.insert(0, f"groups = {cell(chart.color)}.drop_duplicates().sort_values()")
        drawing.legend = True
    drawing.legend |= len(chart.measures) > 1 and chart.aggregate != "count"
    return drawing


def _summary(chart: Chart, rows: Rows, frame: str) -> list[str]:
    """Makes `values`: a row for each x, and a column for each series."""
    keys = [name for name in (chart.x, chart.color) if name]
    grouped = f"{frame}.groupby({literal(keys if chart.color else chart.x)})"
    measures = literal(chart.y if chart.color else list(chart.measures))
    if chart.aggregate == "count":
        values = f"{grouped}.size()" + ("" if chart.color else '.to_frame("Count")')
    elif chart.aggregate:
        values = f"{grouped}[{measures}].{chart.aggregate}({'min_count=1' * (chart.aggregate == 'sum')})"
    elif rows.frame.duplicated([*keys, *filter(None, [chart.facet])]).any():
        raise InputError(f"Several rows share one {quoted(chart.x or '')}. Choose an aggregate, such as the mean.")
    else:
        values = f"{frame}.set_index({literal(keys if chart.color else chart.x)})[{measures}]"
        values += ".sort_index()" * (kind_of(rows.frame[keys[0]]) != "text" or _is_ordered(rows.frame[keys[0]]))
    return [f"values = {values}" + ".unstack().reindex(columns=groups)" * bool(chart.color)]


def _is_ordered(column: "pd.Series[float]") -> bool:
    return isinstance(column.dtype, pd.CategoricalDtype) or kind_of(column) != "text"


def _largest(chart: Chart, rows: Rows) -> float:
    grouped = rows.frame.groupby([name for name in (chart.x, chart.color, chart.facet) if name])
    if chart.aggregate == "count":
        return float(grouped.size().max())
    measures = list(chart.measures)
    values = grouped[measures].agg(chart.aggregate) if chart.aggregate else rows.frame[measures]
    return float(values.abs().max().max())


def _line(chart: Chart, rows: Rows, frame: str) -> Drawing:
    points = rows.distinct(chart.x or "")
    style = keywords({"marker": "o", "markersize": 4} if points <= 30 else {"linewidth": 0.9} if points > 300 else {})
    body = _summary(chart, rows, frame)
    if chart.color:
        body += ["for name, series in values.items():", f"    ax.plot(series.dropna(), label=name{style})"]
    elif chart.aggregate == "count":
        body.append(f'ax.plot(values["Count"]{style})')
    else:
        for measure in chart.measures:
            body.append(f"ax.plot({cell(measure, 'values')}, label={literal(labels.label(chart, measure))}{style})")
    if chart.aggregate == "count":
        body.append("ax.update_datalim([(ax.dataLim.x0, 0)])")
    return Drawing(body, largest_value=_largest(chart, rows))


def _bar(chart: Chart, rows: Rows, frame: str) -> Drawing:
    assert chart.x is not None
    places = rows.frame[chart.x].drop_duplicates()
    ordered = _is_ordered(places) or chart.time_unit is not None
    if ordered and len(places) > 3 * MAX_BARS:
        raise InputError(f"{quoted(chart.x)} has {len(places):,} values, too many for bars. Use a line or a histogram.")
    drawing = Drawing(_summary(chart, rows, frame), largest_value=_largest(chart, rows))
    shown = len(places) if ordered else min(len(places), MAX_BARS)
    if chart.facet or not ordered:
        _order_bars(drawing, chart, by_size=not ordered, limit=shown if shown < len(places) else None)
    if shown < len(places):
        drawing.subtitle = f"the {shown} largest of {len(places):,}"
        rows.notes.append(f"{quoted(chart.x)} has {len(places):,} values: the {shown} largest are shown.")
    if kind_of(places) == "date":
        drawing.body.append("values.index = values.index.astype(str)")
    if len(chart.measures) > 1:
        drawing.body.append(f"values.columns = {literal([labels.label(chart, each) for each in chart.measures])}")
    characters = shown * (places.astype(str).str.len().max() + 1) * (2.5 if chart.facet else 1)
    drawing.horizontal = (
        not ordered and characters > _UPRIGHT_CHARACTERS if chart.horizontal is None else chart.horizontal
    )
    options = keywords({"width": 0.8, "rot": 0, "legend": False} | ({"stacked": True} if chart.stacked else {}))
    drawing.body.append(f"values.plot.{'barh' if drawing.horizontal else 'bar'}(ax=ax{options})")
    if drawing.horizontal:
        series = 1 if chart.stacked else rows.distinct(chart.color) if chart.color else len(chart.measures)
        drawing.body.append("ax.yaxis.set_inverted(True)")
        drawing.least_height = 1.2 + shown * max(0.2, 0.1 * series)
    return drawing


def _order_bars(drawing: Drawing, chart: Chart, *, by_size: bool, limit: int | None) -> None:
    """One order for all panels."""
    if not chart.facet:
        totals = "values.sum(axis=1).sort_values(ascending=False).index"
        drawing.body.append(f"values = values.loc[{totals}{f'[:{limit}]' if limit else ''}]")
        return
    order = f"{cell(chart.x or '')}.drop_duplicates().sort_values()"
    if by_size:
        grouped = f"df.groupby({literal(chart.x)})"
        counts = chart.aggregate == "count"
        sizes = (
            f"{grouped}.size()" if counts else f"{grouped}[{literal(chart.measures[0])}].{chart.aggregate or 'sum'}()"
        )
        order = f"{sizes}.sort_values(ascending=False).index{f'[:{limit}]' if limit else ''}"
    drawing.before.append(f"order = {order}")
    drawing.body.append("values = values.reindex(order)")


def _scatter(chart: Chart, rows: Rows, frame: str) -> Drawing:
    assert chart.x is not None
    count = len(rows.frame)
    size, alpha = (28, 0.85) if count <= 200 else (16, 0.65) if count <= 2000 else (6, 0.35)
    style = keywords({"s": size, "alpha": alpha, "linewidths": 0})
    drawing = Drawing([], largest_value=float(rows.frame[list(chart.measures)].abs().max().max()))
    if chart.aggregate:
        keys = [name for name in (chart.x, chart.color) if name]
        summary = (
            f"{frame}.groupby({literal(keys)}, as_index=False)[{literal(list(chart.measures))}].{chart.aggregate}()"
        )
        drawing.body.append(f"values = {summary}")
        frame = "values"
    y = chart.measures[0]
    if chart.color and has_color_scale(chart, rows):
        scale = f"c={cell(chart.color, frame)}, vmin={cell(chart.color)}.min(), vmax={cell(chart.color)}.max()"
        drawing.body.append(f"points = ax.scatter({cell(chart.x, frame)}, {cell(y, frame)}, {scale}{style})")
        name = literal(labels.label(chart, chart.color))
        drawing.after.append(f"fig.colorbar(points, ax=fig.axes, label={name})")
    elif chart.color:
        drawing.body += [
            "for name in groups:",
            f"    group = {frame}[{cell(chart.color, frame)} == name]",
            f"    ax.scatter({cell(chart.x, 'group')}, {cell(y, 'group')}, label=name{style})",
        ]
    else:
        for measure in chart.measures:
            name = literal(labels.label(chart, measure))
            drawing.body.append(f"ax.scatter({cell(chart.x, frame)}, {cell(measure, frame)}, label={name}{style})")
    return drawing


def _histogram(chart: Chart, rows: Rows, frame: str) -> Drawing:
    assert chart.x is not None
    measures = [chart.x, *chart.measures]
    values = rows.frame[measures].to_numpy(dtype=float, na_value=np.nan)
    values = values[np.isfinite(values)]
    everything = cell(chart.x) if len(measures) == 1 else f"df[{literal(measures)}].stack()"
    if not len(values):
        raise InputError(f"The column {quoted(chart.x)} has no finite values to draw. Choose another.")
    if np.all(values == values.round()) and np.ptp(values) <= 40:
        edges = f"np.arange({everything}.min() - 0.5, {everything}.max() + 1)"
    else:
        count = int(np.clip(np.sqrt(len(values)), 6, 40))
        extremes = f"{everything}.min(), {everything}.max()"
        edges = f"plt.MaxNLocator({count}, steps=[1, 2, 5, 10]).tick_values({extremes})"
        edges += ".round(12)" * bool(np.ptp(values) > 1e-6)  # Or 0.6 would fall short of the edge 3 * 0.2.
    drawing = Drawing([], before=[f"bins = {edges}"], legend=len(measures) > 1)
    overlaid = ', bins=bins, histtype="step", linewidth=1.8'
    if chart.color:
        drawing.body += [
            "for name in groups:",
            f"    group = {frame}[{cell(chart.color, frame)} == name]",
            f"    ax.hist({cell(chart.x, 'group')}{overlaid}, label=str(name))",
        ]
    elif len(measures) > 1:
        for measure in measures:
            name = literal(labels.label(chart, measure))
            drawing.body.append(f"ax.hist({cell(measure, frame)}.dropna(){overlaid}, label={name})")
    else:
        drawing.body.append(f'ax.hist({cell(chart.x, frame)}, bins=bins, edgecolor="white", linewidth=0.6)')
    return drawing


_KINDS: dict[Kind, Callable[[Chart, Rows, str], Drawing]] = {
    "line": _line,
    "bar": _bar,
    "scatter": _scatter,
    "histogram": _histogram,
}
