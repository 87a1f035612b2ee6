"""What the kinds of chart share: the lines that draw one panel, `ax`, and the summary that most draw from."""

from dataclasses import dataclass, field

import pandas as pd

from figloop.charts.chart import Chart
from figloop.charts.preparing import Rows
from figloop.errors import InputError
from figloop.tables.table import kind_of
from figloop.text import literal, quoted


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
    title_characters: int = 72
    has_axes: bool = True
    """False where there is no value axis to rule, format and label."""
    axis_labels: tuple[str, str] | None = None


def summary(chart: Chart, rows: Rows, frame: str) -> list[str]:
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
        values += ".sort_index()" * (kind_of(rows.frame[keys[0]]) != "text" or is_ordered(rows.frame[keys[0]]))
    return [f"values = {values}" + ".unstack().reindex(columns=groups)" * bool(chart.color)]


def is_ordered(column: "pd.Series[float]") -> bool:
    return isinstance(column.dtype, pd.CategoricalDtype) or kind_of(column) != "text"


def largest(chart: Chart, rows: Rows) -> float:
    grouped = rows.frame.groupby([name for name in (chart.x, chart.color, chart.facet) if name])
    if chart.aggregate == "count":
        return float(grouped.size().max())
    measures = list(chart.measures)
    values = grouped[measures].agg(chart.aggregate) if chart.aggregate else rows.frame[measures]
    return float(values.abs().max().max())


def errors(chart: Chart, frame: str) -> list[str]:
    """Makes `errors`, in the shape of `values`."""
    if not chart.error:
        return []
    keys, measures = ([chart.x, chart.color], chart.y) if chart.color else (chart.x, list(chart.measures))
    spread = {
        "sd": "grouped.std()",
        "sem": "grouped.sem()",
        "ci": "(grouped.sem() * stats.t.ppf(0.975, grouped.count() - 1))",
    }
    return [
        f"grouped = {frame}.groupby({literal(keys)})[{literal(measures)}]",
        f"errors = {spread[chart.error]}{'.unstack()' * bool(chart.color)}.reindex_like(values)",
    ]
