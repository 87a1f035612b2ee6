"""Scatters, histograms and boxes: every row counts by itself."""

import numpy as np

from figloop.charts import labels
from figloop.charts.chart import Chart
from figloop.charts.drawing import Drawing
from figloop.charts.preparing import Rows, cell, has_color_scale
from figloop.errors import InputError
from figloop.tables.table import kind_of
from figloop.text import keywords, literal, quoted

MAX_POINTS = 20_000


def scatter(chart: Chart, rows: Rows, frame: str) -> Drawing:
    assert chart.x is not None
    count = len(rows.frame)
    size, alpha = (28, 0.85) if count <= 200 else (18, 0.7) if count < 500 else (14, 0.55) if count < 2000 else (8, 0.5)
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
    is_dense = count > MAX_POINTS and not chart.aggregate
    if (
        is_dense
        and not (chart.color or chart.facet or chart.log or len(chart.measures) > 1)
        and kind_of(rows.frame[chart.x]) == "number"
    ):
        rows.notes.append(f"There are {count:,} points, so their density is drawn.")
        drawing.body.append(
            f'cells = ax.hexbin({cell(chart.x)}, {cell(y)}, gridsize=70, mincnt=1, bins="log", linewidths=0.2)'
        )
        drawing.after.append('fig.colorbar(cells, ax=ax, label="Rows", format="{x:,.0f}").minorticks_off()')
        return drawing
    if is_dense:
        rows.notes.append(f"There are {count:,} points, of which a random {MAX_POINTS:,} are drawn.")
        drawing.before.append(f"df = df.sample({MAX_POINTS}, random_state=0)")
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


def histogram(chart: Chart, rows: Rows, frame: str) -> Drawing:
    assert chart.x is not None
    measures = [chart.x, *chart.measures]
    values = rows.frame[measures].to_numpy(dtype=float, na_value=np.nan)
    values = values[np.isfinite(values)]
    everything = cell(chart.x) if len(measures) == 1 else f"df[{literal(measures)}].stack()"
    if not len(values):
        raise InputError(f"The column {quoted(chart.x)} has no finite values to draw. Choose another.")
    if chart.log == "x":
        edges = f"np.geomspace({everything}.min(), {everything}.max(), 30)"
    elif np.all(values == values.round()) and np.ptp(values) <= 40:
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


def box(chart: Chart, rows: Rows, frame: str) -> Drawing:
    if chart.x is None:
        before = []
        samples = f"[{frame}[name].dropna() for name in {literal(list(chart.measures))}]"
        names, count, longest = literal([labels.label(chart, each) for each in chart.measures]), len(chart.measures), 10
    else:
        before = [f"order = {cell(chart.x)}.drop_duplicates().sort_values()"]
        samples = f"[{frame}.loc[{cell(chart.x, frame)} == name, {literal(chart.y)}].dropna() for name in order]"
        names, count = "order.astype(str)", rows.distinct(chart.x)
        longest = rows.frame[chart.x].drop_duplicates().astype(str).str.len().max()
    lying = count * (longest + 1) > (28 if chart.facet else 70) if chart.horizontal is None else chart.horizontal
    look = 'patch_artist=True, boxprops={"facecolor": "C0", "alpha": 0.5}, medianprops={"color": "black"}'
    fliers = ', flierprops={"marker": ".", "markersize": 3}' if len(rows.frame) <= MAX_POINTS else ", showfliers=False"
    body = [
        f"samples = {samples}",
        f"ax.boxplot(samples, {look}{fliers}" + ', orientation="horizontal"' * bool(lying) + ")",
        f"ax.set_{'y' if lying else 'x'}ticks(range(1, len(samples) + 1), {names})",
        *(["ax.yaxis.set_inverted(True)"] if lying else []),
    ]
    rows.notes += [] if len(rows.frame) <= MAX_POINTS else ["There are too many outliers to draw one by one."]
    return Drawing(body, before, horizontal=bool(lying), least_height=1.2 + 0.28 * count if lying else 0)
