"""The lines that narrow and group a table before it is drawn.

Each step is also carried out here, because the drawing is laid out for the rows that remain.
"""

import math
import operator
import re
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from figloop.charts.chart import Chart, Filter
from figloop.charts.labels import describe_filter
from figloop.charts.validation import MAX_SERIES
from figloop.errors import InputError
from figloop.tables.table import Table, kind_of
from figloop.text import count_of, listing, literal, quoted

MAX_PANELS, MAX_BOXES = 12, 24
_PERIODS = {"hour": "h", "day": "D", "week": "W", "month": "M", "quarter": "Q", "year": "Y"}
_COMPARISONS = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


def cell(column: str, frame: str = "df") -> str:
    return f"{frame}[{literal(column)}]"


@dataclass
class Rows:
    """The table as the script holds it after `lines`."""

    frame: pd.DataFrame
    lines: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def distinct(self, column: str) -> int:
        return int(self.frame[column].nunique())


def prepare(chart: Chart, table: Table) -> Rows:
    rows = Rows(table.frame[list(dict.fromkeys([*chart.columns, *(each.column for each in chart.where)]))])
    for where in chart.where:
        _narrow(rows, where)
        if rows.frame.empty:
            raise InputError(f"No row of {table.name} has {describe_filter(chart, where)}. Change that filter.")
    _drop_incomplete(rows, chart)
    if chart.time_unit and chart.x:
        _group_dates(rows, chart.x, _PERIODS[chart.time_unit], as_text=chart.kind not in ("line", "area", "scatter"))
    if chart.top:
        _keep_top(rows, chart)
    if chart.color and not has_color_scale(chart, rows):
        _bound(rows, chart.color, MAX_BOXES if chart.kind == "heatmap" else MAX_SERIES)
    if chart.x and chart.kind in ("pie", "box", "heatmap") and not chart.time_unit:
        _bound(
            rows,
            chart.x,
            MAX_SERIES if chart.kind == "pie" else MAX_BOXES,
            chart.measures[0] if chart.kind == "pie" and chart.measures and chart.aggregate in (None, "sum") else None,
        )
    if chart.facet:
        _bound(rows, chart.facet, MAX_PANELS)
    return rows


def has_color_scale(chart: Chart, rows: Rows) -> bool:
    if chart.kind != "scatter" or chart.color is None:
        return False
    return kind_of(rows.frame[chart.color]) == "number" and rows.distinct(chart.color) > MAX_SERIES


def _narrow(rows: Rows, where: Filter) -> None:
    column: Any = rows.frame[where.column]
    code, kind = cell(where.column), kind_of(column)
    given = where.value if isinstance(where.value, tuple) else (where.value,)
    values: list[Any] = [f"{value:.12g}" if isinstance(value, float) else value for value in given]
    if kind == "date" and all(re.fullmatch(r"\d{4}", value) for value in values):
        column, code, kind = column.dt.year, f"{code}.dt.year", "number"
    elif kind == "text" and column.dtype != "str":
        column, code = column.astype(str), f"{code}.astype(str)"
    try:
        if kind == "number":
            values = [int(float(value)) if float(value).is_integer() else float(value) for value in values]
        if len(values) == 1:
            kept, test = _COMPARISONS[where.op](column, values[0]), f"{code} {where.op} {literal(values[0])}"
        elif where.op in ("==", "!=") and kind != "date":
            kept = column.isin(values) == (where.op == "==")
            test = f"{'~' * (where.op == '!=')}{code}.isin({literal(values)})"
        else:
            raise ValueError
    except (TypeError, ValueError, OverflowError):
        shown = listing(map(quoted, map(str, values))) or "nothing"
        raise InputError(f"The {kind}s in {quoted(where.column)} cannot be compared with {shown}.") from None
    rows.frame = rows.frame[kept]
    rows.lines.append(f"df = df[{test}]")


def _drop_incomplete(rows: Rows, chart: Chart) -> None:
    """A row needs its place and its groups. A missing measure only leaves a gap."""
    for name in chart.columns:
        missing = int(rows.frame[name].isna().sum())
        if missing == len(rows.frame):
            raise InputError(f"The column {quoted(name)} has no values to draw. Choose another.")
        if missing:
            rows.notes.append(f"Not drawn: {count_of(missing, 'row')} with no {quoted(name)}.")
        if rows.frame[name].dtype == float and (endless := int((rows.frame[name].abs() == math.inf).sum())):
            rows.notes.append(f"Not drawn: {count_of(endless, 'row')} where {quoted(name)} is infinite.")
            rows.frame = rows.frame[rows.frame[name].abs() != math.inf]
            rows.lines.append(f"df = df[~np.isinf({cell(name)})]")
    needed = [name for name in (chart.x, chart.color, chart.facet) if name and rows.frame[name].isna().any()]
    if needed:
        rows.frame = rows.frame.dropna(subset=needed)
        rows.lines.append(f"df = df.dropna(subset={literal(needed)})")
    if rows.frame.empty:
        raise InputError(f"No row has all of {listing(map(quoted, needed))}. Choose other columns.")


def _group_dates(rows: Rows, column: str, period: str, *, as_text: bool) -> None:
    periods = rows.frame[column].dt.to_period(period)
    rows.frame = rows.frame.assign(**{column: periods.astype(str) if as_text else periods.dt.start_time})
    rows.lines.append(
        f'{cell(column)} = {cell(column)}.dt.to_period("{period}").{"astype(str)" if as_text else "dt.start_time"}'
    )


def _keep_top(rows: Rows, chart: Chart) -> None:
    column = chart.x if chart.kind in ("bar", "pie", "box") else chart.color
    assert column is not None and chart.top is not None
    grouped, code = rows.frame.groupby(column), f"df.groupby({literal(column)})"
    how, end = chart.aggregate or "mean", "nsmallest" if chart.sort == "ascending" else "nlargest"
    measure = chart.measures[0] if chart.measures else chart.x or ""
    sizes = grouped.size() if how == "count" else grouped[measure].agg(how)
    code += ".size()" if how == "count" else f"[{literal(measure)}].{how}()"
    rows.frame = rows.frame[rows.frame[column].isin(getattr(sizes, end)(chart.top).index)]
    rows.lines.append(f"df = df[{cell(column)}.isin({code}.{end}({chart.top}).index)]")


def _bound(rows: Rows, column: str, limit: int, weight: str | None = None) -> None:
    """Keeps the commonest values, or those with the largest total of `weight`."""
    distinct = rows.distinct(column)
    if distinct <= limit:
        return
    values = rows.frame[column]
    sizes = rows.frame.groupby(column)[weight].sum() if weight else values.value_counts()
    common = sizes.nlargest(limit - 1).index
    code = f"df.groupby({literal(column)})[{literal(weight)}].sum()" if weight else f"{cell(column)}.value_counts()"
    rows.frame = rows.frame.assign(**{column: values.astype(str).where(values.isin(common), "Other")})
    rows.lines += [
        f"common = {code}.nlargest({limit - 1}).index",
        f'{cell(column)} = {cell(column)}.astype(str).where({cell(column)}.isin(common), "Other")',
    ]
    rows.notes.append(
        f"{quoted(column)} has {distinct:,} values: the {limit - 1} largest groups are shown, and the rest as 'Other'."
    )
