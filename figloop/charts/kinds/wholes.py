"""Pies and heatmaps, which have no value axis."""

from figloop.charts import labels
from figloop.charts.chart import Chart
from figloop.charts.drawing import Drawing, largest, summary
from figloop.charts.preparing import Rows, cell
from figloop.errors import InputError
from figloop.text import literal

_MOST_NUMBERED_CELLS = 150
_CALENDAR = [
    "months = pd.to_datetime(values.index)",
    "values = values.iloc[:, 0].set_axis([months.year, months.month]).unstack()",
    'values.columns = pd.to_datetime(values.columns, format="%m").strftime("%b")',
]


def pie(chart: Chart, rows: Rows, frame: str) -> Drawing:
    """Its names and shares go in a legend, where thin slices cannot make them collide."""
    assert chart.x is not None
    if chart.measures and (rows.frame.groupby(chart.x)[chart.measures[0]].sum() < 0).any():
        raise InputError("A pie cannot show negative values. Use a bar chart.")
    order = f".reindex({cell(chart.x)}.unique()).fillna(0)" if chart.facet else ".dropna().sort_values(ascending=False)"
    if not chart.facet and (rows.frame[chart.x] == "Other").any():
        order += '.sort_index(key=lambda names: names == "Other", kind="stable")'
    place = '"upper center", bbox_to_anchor=(0.5, 0)' if chart.facet else '"center left", bbox_to_anchor=(1, 0.5)'
    body = [
        *summary(chart, rows, frame),
        f"shares = values.iloc[:, 0]{order}",
        'names = [f"{name} ({share:.1%})" for name, share in (shares / shares.sum()).items()]',
        "ax.pie(shares, labels=names, labeldistance=None, startangle=90, counterclock=False,",
        '       wedgeprops={"edgecolor": "white"})',
        f"ax.legend(loc={place})",
    ]
    return Drawing(body, has_axes=False, axis_labels=("", ""), least_height=5 if chart.facet else 0)


def heatmap(chart: Chart, rows: Rows, frame: str) -> Drawing:
    if chart.x is None:
        names = [labels.label(chart, each) for each in chart.measures]
        body = [
            f"values = {frame}[{literal(list(chart.measures))}].corr()",
            f"values.index = values.columns = {literal(names)}",
        ]
        scale, meaning, number = ', cmap="RdBu_r", vmin=-1, vmax=1', "Correlation", ".2f"
        across = down = len(names)
        longest, axis_labels = max(map(len, names)), ("", "")
    else:
        body, meaning = summary(chart, rows, frame), labels.y_label(chart)
        scale, number = _color_scale(chart, rows), ",.0f" if largest(chart, rows) >= 100 else ".3g"
        if chart.color is None:
            body += _CALENDAR
            across, down, longest, axis_labels = 12, rows.frame[chart.x].str[:4].nunique(), 3, ("Month", "Year")
        else:
            body.append("values = values.T")
            across, down = rows.distinct(chart.x), rows.distinct(chart.color)
            longest = rows.frame[chart.x].drop_duplicates().astype(str).str.len().max()
            axis_labels = (labels.x_label(chart), labels.label(chart, chart.color))
    turned = ', rotation=45, ha="right", rotation_mode="anchor"' * bool(across * (longest + 1) > 55)
    step = f"[::{-(-across // 24)}]" * (across > 24)
    body += [
        f'cells = ax.imshow(values.astype(float), aspect="auto"{scale})',
        f"ax.set_xticks(range(values.shape[1]){step}, values.columns.map(str){step}{turned})",
        "ax.set_yticks(range(values.shape[0]), values.index.map(str))",
        f'fig.colorbar(cells, ax=ax, label={literal(meaning)}, format="{{x:,.10g}}")',
    ]
    if across * down <= _MOST_NUMBERED_CELLS and across <= 12:
        body += [
            "for (row, column), value in np.ndenumerate(values.astype(float)):",
            "    if not np.isnan(value):",
            '        ink = "white" if np.dot(cells.to_rgba(value)[:3], (0.3, 0.59, 0.11)) < 0.5 else "black"',
            f'        ax.text(column, row, format(value, "{number}"), ha="center", va="center", color=ink, size=8)',
        ]
    return Drawing(body, has_axes=False, axis_labels=axis_labels, least_height=1.8 + 0.25 * down)


def _color_scale(chart: Chart, rows: Rows) -> str:
    """Where gains and losses mix, zero is white."""
    if chart.aggregate == "count":
        return ', cmap="viridis"'
    values = rows.frame.groupby([name for name in (chart.x, chart.color) if name])[chart.measures[0]]
    low, high = values.agg(chart.aggregate or "mean").agg(["min", "max"])
    is_mixed = low < -0.1 * high and high > -0.1 * low
    return ', cmap="RdBu", norm=plt.matplotlib.colors.CenteredNorm()' if is_mixed else ', cmap="viridis"'
