"""Error bars and bands: a spread of the rows behind a mean, or columns that the table has ready."""

from dataclasses import replace

import numpy as np
import pandas as pd

from figloop.charts.chart import ERROR_BARS, Chart, error_column
from figloop.charts.layer_specs import ErrorColumns
from figloop.charts.plot import Drawing, Ends, Plot
from figloop.charts.rows import cell, plain
from figloop.charts.series import text_of
from figloop.errors import InputError
from figloop.text import literal, quoted

_MOST_BARS = 500


def error_columns(chart: Chart) -> ErrorColumns | None:
    return next(iter(chart.layers_that_add("error_bars")), None)


def has_error_bars(chart: Chart) -> bool:
    return bool(chart.error or error_columns(chart))


def reach_columns(plot: Plot) -> list[str]:
    """For each measure, the column of its ± value. Empty where the two ends have a column each."""
    if layer := error_columns(plot.chart):
        return [layer.plus_minus] if layer.plus_minus else []
    return list(map(error_column, plot.measures))


def _reach(plot: Plot, rows: str) -> str:
    return f"{rows}[name + {literal(error_column(''))}]" if plot.measures[1:] else cell(reach_columns(plot)[0], rows)


def ends_code(plot: Plot, rows: str, value: str) -> tuple[str, str]:
    """Where they start and end, for the series of these `rows`."""
    if (layer := error_columns(plot.chart)) and layer.low and layer.high:
        return cell(layer.low, rows), cell(layer.high, rows)
    return f"{value} - {_reach(plot, rows)}", f"{value} + {_reach(plot, rows)}"


def errors_code(plot: Plot, rows: str, value: str) -> str:
    """The same as matplotlib's `yerr` takes it."""
    if reach_columns(plot):
        return _reach(plot, rows)
    low, high = ends_code(plot, rows, value)
    return f"[{value} - {low}, {high} - {value}]"


def name_error_bars(plot: Plot, drawing: Drawing) -> None:
    if plot.chart.error:
        drawing.y_label += f" ± {ERROR_BARS[plot.chart.error]}"
    elif layer := error_columns(plot.chart):
        drawing.y_label += f" ± {layer.name}" if layer.plus_minus else f" ({layer.name})"


def ends_of(plot: Plot, layer: ErrorColumns) -> "tuple[pd.Series[float], pd.Series[float]]":
    frame = plot.rows.frame
    if layer.plus_minus:
        values, reach = frame[plot.measures[0]].astype(float), frame[layer.plus_minus].astype(float)
        return values - reach, values + reach
    return frame[layer.low].astype(float), frame[layer.high].astype(float)


def check_error_columns(layer: ErrorColumns, plot: Plot, drawing: Drawing) -> None:
    """The mark has drawn them. They must lie around its values, and be found in the picture."""
    rows, measure = plot.rows, plot.measures[0]
    if rows.rest or rows.frame.duplicated(plot.keys).any():
        raise InputError(
            f"Error bars from columns need one row for each {quoted(plot.x)} of a series, and at most 8 series. "
            "Filter the rows, or tell them apart with color or facet."
        )
    if len(rows.frame) > _MOST_BARS and plot.chart.kind != "line":
        raise InputError(
            f"{len(rows.frame):,} error bars cannot be read: {_MOST_BARS} fit. Filter them, or use a line."
        )
    values, (low, high) = rows.frame[measure].astype(float), ends_of(plot, layer)
    faults: dict[str, pd.Series[bool]] = {
        "has only one end": low.isna() != high.isna(),
        "is infinite": (low.abs() == np.inf) | (high.abs() == np.inf),
        f"does not lie around its {quoted(measure)}": (low > values) | (high < values),
        "reaches zero, which a log scale cannot show": (low <= 0) & (plot.chart.log in ("y", "both")),
    }
    for fault, is_faulty in faults.items():
        if (is_faulty := is_faulty & values.notna()).any():
            place = int(np.argmax(is_faulty))
            raise InputError(
                f"The error bar at {quoted(text_of(plain(rows.frame[plot.x].iloc[place])))}, from {low.iloc[place]:g} "
                f"to {high.iloc[place]:g}, {fault}. Check the columns, or leave that row out."
            )
    if not (values.notna() & low.notna()).any():
        raise InputError(f"No drawn row has a value in {quoted(layer.columns[0])}. Choose other columns.")
    if bare := int((values.notna() & low.isna()).sum()):
        rows.notes.append(f"No {layer.name} is given for {bare:,} of the values.")
    drawing.y = pd.concat([values, low[values.notna()], high[values.notna()]], ignore_index=True).dropna()
    drawing.shown[0] = replace(drawing.shown[0], ends=_ends_in_sql(plot, layer))


def _ends_in_sql(plot: Plot, layer: ErrorColumns) -> Ends:
    sql = plot.rows.sql
    value, columns = sql.name(plot.measures[0]), [sql.name(column) for column in layer.columns]
    low, high = (f"{value} - {columns[0]}", f"{value} + {columns[0]}") if layer.plus_minus else columns
    # An interval of no length draws nothing.
    is_drawn = f"WHERE {value} IS NOT NULL AND {low} < {high}"
    return Ends(layer.name, *(sql.select(f"{sql.names(plot.keys)}, {end}", is_drawn) for end in (low, high)))
