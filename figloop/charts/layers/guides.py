"""Lines and spans that mark a place on an axis."""

import textwrap
from typing import Any

from figloop.charts.axes import position
from figloop.charts.conditions import Filter
from figloop.charts.fields import Value
from figloop.charts.layer_specs import ReferenceLine, Span
from figloop.charts.marks import mark_of
from figloop.charts.numbers import Notation
from figloop.charts.plot import Drawing, Plot
from figloop.errors import InputError
from figloop.tables.table import kind_of
from figloop.text import literal, quoted

_STATISTICS = ("mean", "median")


def draw_line(layer: ReferenceLine, plot: Plot, drawing: Drawing) -> None:
    role = layer.axis or ("x" if "measure_on_x" in mark_of(plot.chart.kind).takes else "y")
    values, look = drawing.x if role == "x" else drawing.y, plot.chart.look
    is_number = values is not None and kind_of(values) == "number"
    # A mean of whole numbers has decimals too.
    notation = (
        Notation.of(values + 0.001, look.x_format if role == "x" else look.y_format)
        if values is not None and is_number
        else None
    )
    if layer.at in _STATISTICS:
        columns = [plot.x] if role == "x" else plot.measures
        if notation is None or len(columns) != 1 or (role == "y" and drawing.x is not None and not plot.measures):
            raise InputError(f"A line at the {layer.at} needs one column of numbers on the {role} axis.")
        code, share = f"{plot.cell(columns[0])}.{layer.at}()", 0.5
        label = f'"{str(layer.at).title()}: " + {notation.code(code)}'
        drawing.remarks.append(f"The dashed line is the {layer.at} of the drawn values.")
    else:
        code, _, share = _place(plot, drawing, role, layer.at)
        label = literal(_spelled(layer.at))
        drawing.remarks.append(f"A dashed line marks {layer.label or label.strip(chr(34))}.")
    letter = drawing.letter(role)
    drawing.body.append(
        f'ax.ax{"v" if letter == "x" else "h"}line({code}, color={literal(layer.color)}, linestyle="--", '
        f"linewidth={plot.page.thin_line})"
    )
    is_a_null_value = plot.chart.kind == "point" and layer.at in (0, 1)  # The axis says it.
    if layer.label or (layer.label is None and not is_a_null_value):
        drawing.body += _label(plot, drawing, letter, code, share, label if layer.label is None else None, layer.label)


def _spelled(place: Value) -> str:
    if isinstance(place, str):
        return place
    may_be_a_year = abs(place) <= 2200
    return f"{place:.12g}" if may_be_a_year else f"{place:,.12g}"


def draw_span(layer: Span, plot: Plot, drawing: Drawing) -> None:
    (start, _, share), (_, end, _) = (_place(plot, drawing, layer.axis, place) for place in (layer.start, layer.end))
    start += " - 0.5" if drawing.order and layer.axis == "x" else ""
    letter = drawing.letter(layer.axis)
    drawing.body.append(
        f"ax.ax{'v' if letter == 'x' else 'h'}span({start}, {end}, color={literal(layer.color)}, "
        f"alpha=0.15, linewidth=0, zorder=0)"
    )
    if layer.label and letter == "x" and not plot.chart.layers_that_add("line"):
        drawing.body += _label(plot, drawing, letter, start, share, None, layer.label)
    elif layer.label:  # Within the span, which leaves the margin to a line's label.
        corner = f'({start}, 1), (3, -3), ("data", "axes fraction")'
        corner = corner if letter == "x" else f'(0, {end}), (3, -3), ("axes fraction", "data")'
        drawing.body.append(f'ax.annotate({literal(layer.label)}, {corner}, "offset points", va="top", color="0.2")')
    drawing.remarks += [f"The shaded span is {layer.label}."] if layer.label else []


def _place(plot: Plot, drawing: Drawing, role: str, value: Value) -> tuple[str, str, float]:
    """Code for where it starts and ends, and how far along the axis it lies."""
    values: Any = drawing.x if role == "x" else drawing.y
    if values is not None:
        (start, place), (end, _) = position(value, values), position(value, values, at_end=True)
        return start, end, float((place - values.min()) / (values.max() - values.min())) if values.nunique() > 1 else 0
    if role == "x" and drawing.order:
        order = plot.rows.frame[[plot.x]].drop_duplicates().reset_index(drop=True)
        test = Filter(column=plot.x, value=value).test(plot.rows)
        if len(found := plot.rows.evaluated(f"df.index[{test}]", df=order)):
            return str(found[0]), f"{found[-1]} + 0.5", found[0] / len(order)
    raise InputError(f"{quoted(str(value))} is no place on the {role} axis.")


def _label(
    plot: Plot, drawing: Drawing, letter: str, at: str, share: float, code: str | None, words: str | None
) -> list[str]:
    """Outside the panel where there is room, so that it covers nothing."""
    if letter == "x":
        side = "right" if share > 0.7 else "left"
        if drawing.top or (drawing.keys and not drawing.ends):  # Brackets or the legend are above the panel.
            where = f'({at}, 1), ({-3 if side == "right" else 3}, -2), xycoords=("data", "axes fraction"), va="top"'
            drawing.body.append("ax.margins(y=0.12)")
        else:
            where = f'({at}, 1), (0, 3), xycoords=("data", "axes fraction")'
        return [f'ax.annotate({code or literal(words)}, {where}, textcoords="offset points", ha="{side}", color="0.2")']
    is_inside = drawing.is_right_taken or drawing.ends or plot.chart.facet or plot.chart.look.legend == "right"
    if is_inside:
        where = f'(0, {at}), (3, 3), va="bottom", bbox={{"color": "white", "alpha": 0.8, "pad": 1}}'
    else:
        where = f'(1, {at}), (4, 0), va="center"'
        code = code and code.replace(': "', '\\n"', 1)
    text = code or literal(textwrap.fill(words or "", 60 if is_inside else 10, break_long_words=False))
    return [
        f'ax.annotate({text}, {where}, xycoords=("axes fraction", "data"), textcoords="offset points", color="0.2")'
    ]
