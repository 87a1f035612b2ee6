"""A Chart: a small description of a figure, which compiles to a plain script."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, FiniteFloat, field_validator

Kind = Literal["line", "bar", "scatter", "histogram", "area", "box", "heatmap", "pie"]
ErrorBars = Literal["sd", "sem", "ci"]
Aggregate = Literal["count", "sum", "mean", "median", "min", "max"]
TimeUnit = Literal["hour", "day", "week", "month", "quarter", "year"]
Comparison = Literal["==", "!=", "<", "<=", ">", ">="]
Label = Annotated[str, Field(max_length=300)]


class Filter(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    column: str
    op: Comparison = "=="
    value: str | FiniteFloat | tuple[str | FiniteFloat, ...] = Field(description="A list means any of these.")


class Chart(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    kind: Kind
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
    title: Label | None = None
    y_label: Label | None = None
    labels: dict[str, Label] = Field({}, description="What to call each column on the figure.")

    @field_validator("y")
    @classmethod
    def _one_measure_is_a_name(cls, y: str | tuple[str, ...] | None) -> str | tuple[str, ...] | None:
        names = tuple(dict.fromkeys([y] if isinstance(y, str) else y or ()))
        return names if len(names) > 1 else next(iter(names), None)

    @property
    def measures(self) -> tuple[str, ...]:
        return (self.y,) if isinstance(self.y, str) else self.y or ()

    @property
    def columns(self) -> list[str]:
        """Those that are drawn."""
        return list(dict.fromkeys(name for name in (self.x, *self.measures, self.color, self.facet) if name))
