"""Compiles a Chart to a plain matplotlib and pandas script. Names and cells enter it as literals."""

import math
import re
import textwrap
from dataclasses import dataclass

from figloop.charts import labels
from figloop.charts.chart import Chart
from figloop.charts.drawing import Drawing
from figloop.charts.kinds import draw
from figloop.charts.preparing import Rows, cell, prepare
from figloop.charts.validation import validate
from figloop.editing.source import IMPORTS
from figloop.errors import InputError
from figloop.records import Draft
from figloop.tables.table import Table, kind_of
from figloop.text import literal

# Okabe and Ito's colours, which colour-blind readers can tell apart.
_COLORS = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#999999"]
_WIDTH, _HEIGHT = 8.0, 4.5
_PANEL_NAME_CHARACTERS = 24
_BARE_VALUE = re.compile(r"[-+.\d]+|\w|yes|no|true|false", re.IGNORECASE)


@dataclass(frozen=True)
class Compiled:
    script: str
    notes: list[str]
    """What was left out or grouped."""
    chart: Chart

    def as_draft(self, author: str, summary: str) -> Draft:
        chart = self.chart.model_dump(mode="json", exclude_defaults=True)
        return Draft(source=self.script, author=author, origin="chart", summary=summary, chart=chart)


def compile_chart(chart: Chart, table: Table, *, own_look: bool = True) -> Compiled:
    """Without `own_look` it sets no colours or grid, and leaves those to a house style."""
    validate(chart, table)
    for name in (*chart.columns, *(each.column for each in chart.where)):
        if name in table.doubts:
            raise InputError(table.doubts[name])
    units = {name: f"{labels.label(chart, name)} ({sign})" for name, sign in table.units.items() if sign not in name}
    chart = chart.model_copy(update={"labels": units | chart.labels})
    rows = prepare(chart, table)
    drawing = draw(chart, rows, "rows" if chart.facet else "df")
    panel = [*drawing.body, *_axes(chart, rows, drawing, grid=own_look)]
    layout = _facets if chart.facet else _single
    blocks = [
        [*table.load_lines(), *rows.lines],
        _look(chart) if own_look else ['plt.rcParams["text.parse_math"] = False'],
        [*drawing.before, *layout(chart, rows, drawing, panel), *drawing.after],
        ['fig.savefig("figure.png", dpi=150)'],
    ]
    body = "\n\n".join("\n".join(block) for block in blocks)
    imports = sorted(line for name, line in IMPORTS.items() if re.search(rf"(?<![\w.\"']){name}\.", body))
    return Compiled("\n".join(imports) + f"\n\n{body}\n", rows.notes, chart)


def _look(chart: Chart) -> list[str]:
    colors = list(_COLORS)
    if len(chart.measures) == 2 and re.search("max|high", chart.measures[0], re.IGNORECASE):
        colors[:2] = colors[1::-1]  # Readers expect the high one to be the warm one.
    return [
        f"colors = {literal(colors)}",
        "plt.rcParams.update({",
        '    "axes.prop_cycle": plt.cycler(color=colors),',
        '    "axes.spines.top": False,',
        '    "axes.spines.right": False,',
        '    "axes.axisbelow": True,',
        '    "axes.titlelocation": "left",',
        '    "grid.color": "0.9",',
        '    "legend.frameon": False,',
        '    "text.parse_math": False,  # A dollar sign is a dollar sign.',
        "})",
    ]


def _axes(chart: Chart, rows: Rows, drawing: Drawing, *, grid: bool) -> list[str]:
    if not drawing.has_axes:
        return []
    value_axis = "x" if drawing.horizontal else "y"
    grid_axis = "both" if chart.kind == "scatter" else value_axis
    lines = [f'ax.grid(True, axis="{grid_axis}")'] if grid else []
    lines += _log_scales(chart, rows, value_axis)
    if drawing.largest_value >= 10_000 or chart.log in ("y", "both"):
        lines.append(f'ax.{value_axis}axis.set_major_formatter("{{x:,.10g}}")')
    elif chart.aggregate == "count" or chart.kind == "histogram":
        lines.append(f'ax.locator_params(axis="{value_axis}", integer=True)')
    if chart.x is None or chart.kind in ("bar", "box") or kind_of(x := rows.frame[chart.x]) == "text":
        return lines
    if kind_of(x) == "date":
        locator = "mdates.AutoDateLocator(minticks=3, maxticks=6)" if chart.facet else "mdates.AutoDateLocator()"
        if chart.time_unit == "year" and rows.distinct(chart.x or "") <= 10:
            locator = "mdates.YearLocator()"
        lines.append(f"ax.xaxis.set_major_locator({locator})")
        lines.append("ax.xaxis.set_major_formatter(mdates.ConciseDateFormatter(ax.xaxis.get_major_locator()))")
    elif x.abs().max() >= 10_000 or chart.log in ("x", "both"):
        lines += ['ax.locator_params(axis="x", nbins=4)'] if chart.facet and chart.log not in ("x", "both") else []
        lines.append('ax.xaxis.set_major_formatter("{x:,.10g}")')
    elif (x == x.round()).all():
        lines.append('ax.locator_params(axis="x", integer=True)')
    return lines


def _log_scales(chart: Chart, rows: Rows, value_axis: str) -> list[str]:
    lines = []
    for letter in {"x": "x", "y": "y", "both": "xy"}.get(chart.log or "", ""):
        columns = list(chart.measures) if letter == "y" else [chart.x or ""]
        if letter == "x" and (chart.kind in ("bar", "box") or kind_of(rows.frame[columns[0]]) != "number"):
            raise InputError("The x axis holds no numbers, so it cannot have a log scale.")
        if chart.aggregate is None and (rows.frame[columns] <= 0).any(axis=None):
            raise InputError(
                "A log scale cannot show zero or negative values. Filter them out, as in 'where price > 0'."
            )
        axis = value_axis if letter == "y" else "x"
        lines += [f'ax.set_{axis}scale("log")', f'ax.{axis}axis.set_minor_formatter("")']
    return lines


def _title(chart: Chart, drawing: Drawing) -> str:
    subtitle = f"the {'bottom' if chart.sort == 'ascending' else 'top'} {chart.top}" if chart.top else drawing.subtitle
    words = labels.title(chart) + (f": {subtitle}" if subtitle and chart.title is None else "")
    return literal(textwrap.fill(words, drawing.title_characters))


def _axis_labels(chart: Chart, drawing: Drawing) -> tuple[str, str]:
    if drawing.axis_labels:
        return literal(drawing.axis_labels[0]), literal(drawing.axis_labels[1])
    x, y = literal(labels.x_label(chart)), literal(labels.y_label(chart))
    if chart.kind == "histogram" and chart.measures:
        x = literal(labels.y_label(Chart(kind="line", y=(chart.x or "", *chart.measures), labels=chart.labels)))
    return (y, x) if drawing.horizontal else (x, y)


def _legend_options(chart: Chart) -> str:
    title = f"title={literal(labels.label(chart, chart.color))}, " if chart.color else ""
    return title + "markerscale=2, " * (chart.kind == "scatter")


def _single(chart: Chart, rows: Rows, drawing: Drawing, panel: list[str]) -> list[str]:
    x, y = _axis_labels(chart, drawing)
    size = f"({_WIDTH:g}, {max(_HEIGHT, round(drawing.least_height, 1)):g})"
    legend = f'ax.legend({_legend_options(chart)}loc="upper left", bbox_to_anchor=(1, 1))'
    return [
        f'fig, ax = plt.subplots(figsize={size}, layout="constrained")',
        *panel,
        f"ax.set(xlabel={x}, ylabel={y})",
        f"ax.set_title({_title(chart, drawing)})",
        *([legend] if drawing.legend else []),
    ]


def _panel_title(chart: Chart, facet: str, rows: Rows) -> str:
    """A bare 5 or Yes says nothing, so it gets its column's name where that fits."""
    values, name = rows.frame[facet].dropna().drop_duplicates(), labels.label(chart, facet)
    value = "{panel:.10g}" if values.dtype.kind == "f" else "{panel}"
    if len(name) > _PANEL_NAME_CHARACTERS or not all(_BARE_VALUE.fullmatch(str(each)) for each in values):
        return f'f"({{letter}}) {value}"'
    return f'f"({{letter}}) " + {literal(name)} + f": {value}"'


def _facets(chart: Chart, rows: Rows, drawing: Drawing, panel: list[str]) -> list[str]:
    assert chart.facet is not None
    count = rows.distinct(chart.facet)
    across = count if count <= 3 else 2 if count == 4 else 3
    down = math.ceil(count / across)
    size = f"({max(_WIDTH, 3.3 * across):g}, {round(1 + down * max(2.6, drawing.least_height - 0.8), 1):g})"
    x, y = _axis_labels(chart, drawing)
    lines = [
        f'fig, axes = plt.subplots({down}, {across}, figsize={size}, sharex=True, sharey=True, layout="constrained")',
        f'for ax, letter, (panel, rows) in zip(fig.axes, "abcdefghijkl", df.groupby({literal(chart.facet)})):',
        *(f"    {line}" for line in panel),
        '    ax.set(xlabel="", ylabel="")',
        f"    ax.set_title({_panel_title(chart, chart.facet, rows)}, fontsize=10)",
    ]
    if count < across * down:
        lines += [
            f"for spare in fig.axes[{cell(chart.facet)}.nunique():]:",
            "    spare.remove()",
            f"for ax in fig.axes[-{across}:]:",
            '    ax.tick_params(axis="x", labelbottom=True)',
            "    plt.setp(ax.get_xticklabels(), visible=True)",
        ]
    lines += [
        f"fig.supxlabel({x}, fontsize=10)",
        f"fig.supylabel({y}, fontsize=10)",
        f'fig.suptitle({_title(chart, drawing)}, x=0.01, ha="left")',
    ]
    if drawing.legend:
        lines.append(f'fig.legend(*ax.get_legend_handles_labels(), {_legend_options(chart)}loc="outside right center")')
    return lines
