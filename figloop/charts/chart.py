"""A Chart: a small description of a figure, which compiles to a plain script."""

import pkgutil
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, WithJsonSchema, field_validator, model_validator

from figloop.charts.conditions import Filter
from figloop.charts.fields import Aggregate, Label, Part
from figloop.charts.layer_specs import Layer
from figloop.charts.look import Look
from figloop.charts.steps import Step
from figloop.charts.steps.derive import TimeUnit
from figloop.charts.steps.window import ChartWindow

KINDS = tuple(module.name for module in pkgutil.iter_modules([str(Path(__file__).with_name("marks"))]))
"""Each is a file in `marks/`."""
PANELS = "panels"
MOST_PANELS = 12
ErrorBars = Literal["sd", "sem", "ci"]
ERROR_BARS = {"sd": "SD", "sem": "SEM", "ci": "95% CI"}


def error_column(measure: str) -> str:
    return f"{measure}_error"


def _is_known(kind: str) -> str:
    if kind not in (*KINDS, PANELS):
        raise ValueError(f"it must be one of {', '.join(KINDS)}")
    return kind


class Chart(Part):
    """The `steps` run first. The flat fields then filter, aggregate and order, and give each column its part."""

    kind: Annotated[str, AfterValidator(_is_known), WithJsonSchema({"type": "string", "enum": [*KINDS, PANELS]})]
    x: str | None = Field(None, description="The column that rows are grouped or ordered by, or binned.")
    y: str | tuple[str, ...] | None = Field(None, description="The measured column or columns. None to count rows.")
    color: str | None = Field(None, description="One series for each value of this column; a heatmap's rows.")
    facet: str | None = Field(None, description="One panel for each value of this column.")
    aggregate: Aggregate | None = None
    time_unit: TimeUnit | None = Field(None, description="Groups a date x.")
    where: tuple[Filter, ...] = ()
    top: int | None = Field(
        None, gt=0, description="Keep so many categories: the largest, or the smallest if ascending."
    )
    sort: Literal["ascending", "descending"] | None = None
    error: ErrorBars | None = Field(None, description="Error bars on a mean.")
    log: Literal["x", "y", "both"] | None = None
    stacked: bool = False
    horizontal: bool | None = None
    title: Label | None = Field(None, description='"" for none.')
    y_label: Label | None = None
    labels: dict[str, Label] = Field({}, description="What to call each column on the figure.")

    table: str | None = Field(None, description="Its file name, if there are several.")
    sort_by: str | None = Field(None, description="x, to sort by label. Default: by value.")
    size: str | None = Field(None, description="The column for a scatter's point areas.")
    pair: str | None = Field(None, description="The column that a paired chart has a line for each of.")
    bins: Annotated[int, Field(gt=0, le=500)] | None = None
    bin_width: Annotated[float, Field(gt=0, allow_inf_nan=False)] | None = None
    per: str | None = Field(None, description="Divides y by this column, aggregated alike: a ratio of totals.")
    having: tuple[Filter, ...] = ()
    window: ChartWindow | None = None
    steps: tuple[Step, ...] = Field((), max_length=50)
    layers: tuple[Layer, ...] = Field((), max_length=50)
    look: Look = Look()
    panels: tuple["Chart", ...] = Field((), max_length=MOST_PANELS)

    @field_validator("y")
    @classmethod
    def _one_measure_is_a_name(cls, y: str | tuple[str, ...] | None) -> str | tuple[str, ...] | None:
        names = tuple(dict.fromkeys([y] if isinstance(y, str) else y or ()))
        return names if len(names) > 1 else next(iter(names), None)

    @model_validator(mode="before")
    @classmethod
    def _panels_need_no_kind(cls, fields: Any) -> Any:
        return {"kind": PANELS} | fields if isinstance(fields, dict) and fields.get("panels") else fields

    @model_validator(mode="after")
    def _panels_are_plain(self) -> Self:
        if (self.kind == PANELS) != bool(self.panels) or any(panel.panels or panel.facet for panel in self.panels):
            raise ValueError(
                'the kind "panels" takes a list of Charts in "panels", none with a facet or panels of its own'
            )
        own = self.model_dump(exclude_defaults=True).keys() - {"kind", "panels", "title", "look", "labels", "table"}
        if self.panels and own:
            raise ValueError(f'"{min(own)}" belongs on one of the panels')
        return self

    @property
    def measures(self) -> tuple[str, ...]:
        return (self.y,) if isinstance(self.y, str) else self.y or ()

    @property
    def columns(self) -> list[str]:
        """Those that are drawn."""
        names = (self.x, *self.measures, self.color, self.facet, self.size, self.pair, self.per)
        return list(dict.fromkeys(name for name in names if name))

    def changed(self, **fields: Any) -> "Chart":
        """A copy with these fields, which are validated."""
        return Chart.model_validate(dict(self) | fields)

    def layers_that_add(self, kind: str) -> list[Any]:
        return [layer for layer in self.layers if layer.add == kind]
