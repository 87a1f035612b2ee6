"""Words and numbers on the marks themselves."""

from figloop.charts.conditions import Filter
from figloop.charts.error_bars import ends_code, error_columns, has_error_bars
from figloop.charts.groups import series_column, side_by_side
from figloop.charts.layer_specs import Note, ValueLabels
from figloop.charts.numbers import Notation
from figloop.charts.plot import Drawing, Plot
from figloop.charts.rows import cell
from figloop.charts.steps.derive import unit_of
from figloop.errors import InputError
from figloop.text import literal

_MOST_LABELS, _MOST_NOTES = 100, 12
_DATES = {"year": "%Y", "quarter": "%b %Y", "month": "%b %Y", "day": "%d %b %Y", "week": "%d %b %Y"}


def draw_values(layer: ValueLabels, plot: Plot, drawing: Drawing) -> None:
    if drawing.grid == "none" and layer.column is None:
        return  # A pie and a heatmap write their own.
    if plot.chart.layers_that_add("points"):
        raise InputError("The values would cover the points. Leave out one of these layers.")
    values = plot.values()
    if len(values) > _MOST_LABELS:
        raise InputError(
            f"{len(values):,} labels cannot be read, and the limit is {_MOST_LABELS}. Use a note on a few."
        )
    has_ends = error_columns(plot.chart) is not None
    printed = drawing.y if has_ends and drawing.y is not None else values
    notation = Notation.of(printed, plot.chart.look.y_format, log=has_ends and plot.chart.log in ("y", "both"))
    if drawing.from_zero and layer.column is None:
        drawing.body += _on_bars(plot, drawing, notation)
        return
    _require_single_bars(plot, drawing)
    plot.rows.require(layer.column)
    if plot.chart.kind == "point":
        drawing.body += _beside_points(layer, plot, drawing, notation)
        return
    for measure in plot.measures:
        text = f"str({cell(layer.column, 'point')})" if layer.column else notation.code(cell(measure, "point"))
        drawing.body += [
            f"for _, point in {plot.frame}.dropna(subset={literal(measure)}).iterrows():",
            f"    ax.annotate({text}, {_anchor(plot, drawing, measure, round(plot.page.small_font * 0.6))})",
        ]
    drawing.body.append("ax.margins(0.1)")


def _beside_points(layer: ValueLabels, plot: Plot, drawing: Drawing, notation: Notation) -> list[str]:
    """Where they lie, a column on the right with each estimate and its interval, as a forest plot has."""
    measure, series, given = plot.measures[0], series_column(plot), error_columns(plot.chart)
    if drawing.right:
        raise InputError("Lying points have room on their right for values or for brackets. Leave out one of them.")
    if not drawing.horizontal and side_by_side(plot) > 1:
        raise InputError('Points side by side have no room for their values. Set "horizontal", or use facet.')
    value, place = cell(measure, "point"), f"order.get_loc({cell(plot.x, 'point')})"
    place += f" + shifts[{cell(series, 'point')}]" if series else ""
    heading = []
    lines = [f"text = str({cell(layer.column, 'point')})" if layer.column else f"text = {notation.code(value)}"]
    if not drawing.horizontal:
        lines.append(f'ax.annotate(text, ({place}, {value}), (5, 0), textcoords="offset points", va="center")')
    else:
        if given and not layer.column:
            low, high = ends_code(plot, "point", value)
            dash = " to " if drawing.y is not None and (drawing.y < 0).any() else "–"
            ends = f'" (" + {notation.code(low)} + "{dash}" + {notation.code(high)} + ")"'
            lines += [f"if pd.notna({low}):", f"    text += {ends}"]
            words = literal(f"Estimate ({plot.chart.layers_that_add('error_bars')[0].name})")
            heading = [f'ax.annotate({words}, (1, 1), (6, 0), "axes fraction", "offset points", va="bottom")']
        lines.append(
            f'ax.annotate(text, (1, {place}), (6, 0), ("axes fraction", "data"), "offset points", va="center")'
        )
        numbers = 3 if given and not layer.column else 1
        drawing.right = plot.page.inches(numbers * (len(notation.text(plot.values().max())) + 2))
        drawing.is_right_taken = True
    loop = f"for _, point in {plot.frame}.dropna(subset={literal(layer.column or measure)}).iterrows():"
    return [loop, *(f"    {line}" for line in lines), *heading]


def _on_bars(plot: Plot, drawing: Drawing, notation: Notation) -> list[str]:
    shown, options = "pd.notna(value)", "padding=2"
    if plot.chart.stacked and drawing.keys and drawing.y is not None:  # A number must fit in its piece.
        room = (
            plot.page.inches(len(notation.text(drawing.y.max())) + 1) / plot.width
            if drawing.horizontal
            else plot.page.lines(1.5) / plot.height
        )
        shown, options = (
            f"abs(value) >= {room * drawing.y.abs().max() * 1.15:.3g}",
            'label_type="center", color="white"',
        )
    widest = plot.page.inches(len(notation.text(-plot.values().abs().max())) + 1)
    margin = min(0.5, max(0.12, 1.4 * widest / (plot.width - drawing.left))) if drawing.horizontal else 0.12
    labels = f'[{notation.code("value")} if {shown} else "" for value in bars.datavalues]'
    return [
        "for bars in ax.containers:"
        if not has_error_bars(plot.chart)
        else 'for bars in (each for each in ax.containers if hasattr(each, "datavalues")):',
        f"    ax.bar_label(bars, {labels}, {options})",
        *([] if "label_type" in options else [f"ax.margins({drawing.letter('y')}={margin:.2f})"]),
    ]


def draw_note(layer: Note, plot: Plot, drawing: Drawing) -> None:
    _require_single_bars(plot, drawing)
    rows, at = plot.rows, layer.at or (None if layer.where else "max")
    measure = plot.measures[0] if at not in ("max", "min") else getattr(rows.frame[plot.measures].agg(at), f"idx{at}")()

    def points(frame: str) -> str:
        kept = f"{frame}[{Filter(all_of=layer.where).test(rows, frame)}]" if layer.where else frame
        pick = {
            "max": ".nlargest(1, {})",
            "min": ".nsmallest(1, {})",
            "last": ".dropna(subset={}).tail(1)",
            None: ".dropna(subset={})",
        }
        return kept + pick[at].format(literal(measure))

    if not 0 < len(found := rows.evaluated(points("df"))) <= _MOST_NOTES:
        raise InputError(f"A note's filter must find from 1 to {_MOST_NOTES} drawn points, and finds {len(found):,}.")
    text = (
        literal(layer.text)
        if layer.text
        else Notation.of(plot.values(), plot.chart.look.y_format).code(cell(measure, "point"))
    )
    if not layer.text and rows.kind(plot.x) == "date" and not drawing.order:
        form = _DATES.get(plot.chart.time_unit or unit_of(rows.frame[plot.x].dropna()), "%d %b %H:%M")
        text += f' + ", " + {cell(plot.x, "point")}.strftime("{form}").lstrip("0")'
    x = rows.frame[plot.x]
    share = (
        float((found[plot.x].iloc[0] - x.min()) / (x.max() - x.min()))
        if drawing.x is not None and x.nunique() > 1
        else 0.5
    )
    side = "left" if share < 0.15 else "right" if share > 0.85 else "center"
    reach = round(plot.page.small_font * 1.3) * (-1 if at == "min" and not drawing.from_zero else 1)
    start = {"left": 0, "right": 1, "center": 0.5}[side]
    arrow = f'{{"arrowstyle": "-", "color": "0.3", "linewidth": 0.7, "relpos": ({start}, 0.5)}}'
    pointer = "" if drawing.horizontal else f", arrowprops={arrow}"
    drawing.body += [
        f"for _, point in {points(plot.frame)}.iterrows():",
        f"    ax.annotate({text}, {_anchor(plot, drawing, measure, reach, side)}{pointer})",
        f"ax.margins({drawing.letter('y')}={0.25 if drawing.horizontal else 0.14})",
    ]


def _require_single_bars(plot: Plot, drawing: Drawing) -> None:
    if drawing.from_zero and drawing.keys:
        raise InputError("A note or a name needs bars of a single series. Leave it out, or use facet.")


def _anchor(plot: Plot, drawing: Drawing, measure: str, reach: int, side: str = "center") -> str:
    x, y = cell(plot.x, "point"), cell(measure, "point")
    x = f"order.get_loc({x})" if drawing.order else x
    if drawing.horizontal:
        return f'({y}, {x}), (4, 0), textcoords="offset points", va="center"'
    return f'({x}, {y}), (0, {reach}), textcoords="offset points", ha="{side}"' + (', va="top"' if reach < 0 else "")
