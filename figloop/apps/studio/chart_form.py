"""A Chart as the fields of a form, and the form as a Chart again."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any, Literal, get_args

from pydantic import BaseModel, Field, ValidationError

from figloop.charts.chart import KINDS, Chart
from figloop.charts.compiler import tables_for
from figloop.charts.conditions import Filter
from figloop.charts.fields import Aggregate
from figloop.charts.layer_specs import AnyLayer, Highlight, ReferenceLine, Span
from figloop.charts.marks import mark_of
from figloop.charts.rows import Rows
from figloop.charts.shorthand import after_steps
from figloop.charts.steps.derive import TimeUnit
from figloop.configs.journals import JournalName
from figloop.configs.settings import Preset
from figloop.errors import InputError
from figloop.planner.reading import LAYER_NAMES
from figloop.records import Round
from figloop.tables.table import Table
from figloop.text import listing, quoted

COMPARISONS = {"==": "is", "!=": "is not", "<": "<", "<=": "≤", ">": ">", ">=": "≥", "contains": "contains"}
_NAMES = {
    "color": "colour column",
    "facet": "panels",
    "time_unit": "period",
    "where": "filters",
    "look": "look",
    "y_label": "y label",
}
_OF_SOME_KINDS = ("error", "window", "size", "pair", "bins", "bin_width", "stacked", "horizontal")
_MOST_SHOWN = 200


class ChartForm(BaseModel):
    round: int
    kind: str
    x: str | None = None
    y: list[str] = []
    color: str | None = None
    facet: str | None = None
    aggregate: str | None = None
    time_unit: str | None = None
    top: int | None = None
    sort: str | None = None
    kept_filters: list[int] = []
    kept_layers: list[int] | None = None
    """None keeps them all."""
    column: str = ""
    op: str = "=="
    value: str = ""
    """With `column` and `op`, a filter to add."""
    colors: str = ""
    title: str | None = None
    x_label: str | None = None
    y_label: str | None = None
    preset: Preset | Literal[""] = ""
    journal: JournalName | Literal[""] = ""
    size: str = Field("", max_length=40)

    def applied_to(self, chart: Chart, tables: Sequence[Table]) -> Chart:
        """What the form does not show stays, unless the new kind cannot have it."""
        rows, fields = _rows(chart, tables), self.model_dump(include={*Chart.model_fields} - {"size"})
        if self.kind in KINDS and self.kind != chart.kind:
            lost = [name for name in _OF_SOME_KINDS if name not in mark_of(self.kind).takes]
            fields |= {name: Chart.model_fields[name].default for name in lost}
            fields |= self._left_over(chart, rows)
        fields |= self._outdated(chart, rows)
        if chart.title == "" and not self.title:  # An empty field leaves a removed title removed.
            fields["title"] = ""
        ticked = range(len(chart.layers)) if self.kept_layers is None else self.kept_layers
        layers = [layer for place, layer in enumerate(chart.layers) if place in ticked and self._keeps(layer, chart)]
        look = self._look(chart, is_regrouped=(fields["x"], fields["color"]) != (chart.x, chart.color))
        try:
            where = [test for place, test in enumerate(chart.where) if place in self.kept_filters]
            return chart.changed(**fields, layers=layers, where=where + self._new_filters(rows), look=look)
        except ValidationError as error:
            problem = error.errors()[0]
            message = problem["msg"].removeprefix("Value error, ")
            raise InputError(f"Check the {problem['loc'][0]}: {message}.") from None

    def _outdated(self, chart: Chart, rows: Rows) -> dict[str, None]:
        """Clears the fields that were about the columns or the statistic that the Chart had."""
        is_dated = self.x in rows.frame and rows.kind(str(self.x)) == "date"
        has_other_columns = (self.x, tuple(self.y)) != (chart.x, chart.measures)
        is_outdated = {
            "time_unit": self.x != chart.x and not is_dated,
            "error": self.aggregate != "mean",
            "sort_by": has_other_columns and chart.sort_by in chart.columns,
        }
        return dict.fromkeys(name for name in is_outdated if is_outdated[name])

    def _look(self, chart: Chart, *, is_regrouped: bool) -> dict[str, Any]:
        look = dict(chart.look) | {"x_label": self.x_label}
        if self.colors != colors_text(chart):
            look["colors"] = _colors_in(self.colors)
        elif is_regrouped and isinstance(chart.look.colors, dict):  # They name the values of another column.
            look["colors"] = None
        if self.sort or self.top:
            others = {column: values for column, values in (chart.look.order or {}).items() if column != self.x}
            look["order"] = others or None
        return look

    def _keeps(self, layer: AnyLayer, chart: Chart) -> bool:
        if self.kind not in KINDS:
            return True
        mark = mark_of(self.kind)
        if layer.add == "error_bars" and (self.aggregate or tuple(self.y) != chart.measures):
            return False  # Its columns are about the old values.
        if layer.add in ("compare", "points") and mark.values == "one" and self.aggregate not in ("mean", "median"):
            return False
        return layer.add in mark.takes

    def _left_over(self, chart: Chart, rows: Rows) -> dict[str, Any]:
        """Clears the fields that the user did not touch, and that mean nothing for the new kind."""
        mark, cleared = mark_of(self.kind), dict[str, Any]()
        if mark.values != "one" and self.aggregate == chart.aggregate:
            cleared |= {"aggregate": None, "per": None}
        if "measure_on_x" in mark.takes and tuple(self.y) == chart.measures:
            is_a_number = self.x in rows.frame and rows.kind(str(self.x)) == "number"
            cleared |= {"x": self.x if is_a_number else next(iter(self.y), self.x), "y": (), "time_unit": None}
        if self.color == chart.color and (self.color == self.x or self.kind == "pie"):
            cleared["color"] = None
        return cleared

    def _new_filters(self, rows: Rows) -> list[Filter]:
        value: str | float = self.value.strip()
        if not self.column:
            if value:
                raise InputError(f"Choose the column for the filter on {quoted(self.value.strip())}, or clear it.")
            return []
        if not value:
            raise InputError(f"Give a value for the filter on {quoted(self.column)}.")
        if rows.kind(self.column) == "number":
            try:
                value = float(value)
            except ValueError:
                raise InputError(f"{quoted(self.column)} has numbers. Give one such as 2.5.") from None
        return [Filter.model_validate({"column": self.column, "op": self.op, "value": value})]


def chart_of(round: Round) -> Chart | None:
    """If the round is one that the form can show."""
    with suppress(ValidationError):
        chart = Chart.model_validate(round.draft.chart)
        return chart if round.draft.origin == "chart" and not chart.panels else None
    return None


def _rows(chart: Chart, tables: Sequence[Table]) -> Rows:
    return after_steps(chart, tables_for(chart, tables)[0], tables)


def colors_text(chart: Chart) -> str:
    colors = chart.look.colors or ""
    if isinstance(colors, dict):
        return ", ".join(f"{name}={color}" for name, color in colors.items())
    return colors if isinstance(colors, str) else ", ".join(colors)


def _colors_in(text: str) -> str | list[str] | dict[str, str] | None:
    parts = [part.strip() for part in text.split(",") if part.strip()]
    if any("=" in part for part in parts):
        return {name.strip(): color for name, _, color in (part.rpartition("=") for part in parts)}
    return parts if len(parts) > 1 else next(iter(parts), None)


def choices_for(chart: Chart, tables: Sequence[Table]) -> dict[str, Any]:
    rows = _rows(chart, tables)
    columns = list(dict.fromkeys([*map(str, rows.frame.columns[:_MOST_SHOWN]), *chart.columns]))
    texts = [name for name in columns[:30] if name in rows.frame and rows.frame[name].dtype.kind not in "iufM"]
    return {
        "chart": chart,
        "kinds": KINDS,
        "columns": columns,
        "aggregates": get_args(Aggregate),
        "units": get_args(TimeUnit),
        "comparisons": COMPARISONS,
        "filters": [test.words(rows) for test in chart.where],
        "layers": [*map(_layer_in_words, chart.layers)],
        "cells": list(dict.fromkeys(str(cell) for name in texts for cell in rows.frame[name].dropna().unique()[:30])),
        "colors": colors_text(chart),
    }


def _layer_in_words(layer: AnyLayer) -> str:
    """With what tells it from another of its kind."""
    name = LAYER_NAMES[layer.add]
    match layer:
        case Highlight():
            return f"{name} of {listing(map(str, layer.names))}"
        case ReferenceLine():
            return f"{name} at {layer.at}"
        case Span():
            return f"{name} from {layer.start} to {layer.end}"
    return name


def what_changed(before: Chart, after: Chart, others: Sequence[str]) -> str:
    changed = [_NAMES.get(name, name) for name in Chart.model_fields if getattr(before, name) != getattr(after, name)]
    if not (changed or others):
        raise InputError("Nothing was changed.")
    return f"Changed by hand: {listing([*changed, *others], 12)}."
