"""What a request can say. A first request is made of these, and so is a follow-up, whose clauses are its edits."""

from dataclasses import dataclass, field
from typing import Any, Literal

from figloop.charts.conditions import Filter

Role = Literal["x", "y", "color", "facet", "size", "right"]
Aspect = Literal["size", "colors", "axis_range", "legend_place", "font_size", "label_angle"]


@dataclass(frozen=True)
class Measure:
    """With no column it is a count of rows, or in a follow-up only another statistic."""

    column: str | None
    how: str | None = None
    formula: Any = None
    """The expression that derives the column."""
    per: str | None = None
    role: Role | None = None
    label: str | None = field(default=None, compare=False)
    is_counted: bool = False
    """As in "the number of visitors", which may add a column up, count its values, or group by it."""


@dataclass(frozen=True)
class GroupBy:
    """With no column it is by time."""

    column: str | None
    unit: str | None = None
    role: Role | None = None
    link: Literal["by", "each", "split", "against", "adjective", "values", ""] = "by"
    """How it was said. A column that was only named has none."""
    is_by_year: bool = False
    """As in "by month and year"."""
    is_spare: bool = False
    """It is dropped if the request groups by its column anyway, or draws rows."""
    is_compared: bool = False
    """Its periods are set against each other, so no mark may pool them."""
    lead: frozenset[str] = field(default=frozenset(), compare=False)
    """The words that lead up to it, such as "of" or "across all"."""
    is_plural: bool = field(default=False, compare=False)
    is_in_a_measure: bool = field(default=False, compare=False)
    """As in "average monthly sales"."""


@dataclass(frozen=True)
class Condition:
    filter: Filter
    is_on_totals: bool = False
    steps: tuple[dict[str, Any], ...] = ()
    """Those that make its column."""


@dataclass(frozen=True)
class Order:
    descending: bool | None = None
    by: Literal["label", "value", "bars", "x", "y"] | Measure | None = None


@dataclass(frozen=True)
class Top:
    count: int
    smallest: bool = False
    column: str | None = None


@dataclass(frozen=True)
class Kind:
    name: str
    is_passing: bool = False
    """As in "green bars", which in a follow-up asks for no other kind."""


@dataclass(frozen=True)
class Hint:
    """It settles a choice that the other clauses leave open."""

    name: Literal["distribution", "relation", "proportion", "trend", "rows", "adding", "whole", "panels"]


@dataclass(frozen=True)
class Window:
    how: str
    size: int | None = None
    unit: str | None = None
    base: Any = None
    overlay: bool = False


@dataclass(frozen=True)
class Layer:
    fields: dict[str, Any]
    named: Measure | None = None
    """What its labels are to give."""


@dataclass(frozen=True)
class Setting:
    """A field of the Chart or of its look. Where it has an `axis`, that is the one on the page."""

    name: str
    value: Any
    axis: str | None = None


@dataclass(frozen=True)
class Removal:
    """Of a column, a column's filters, all filters, a kind of layer, or a field."""

    what: Literal["column", "filter", "layer", "field"]
    name: str | None


@dataclass(frozen=True)
class Size:
    size: str
    """As `--size` takes it."""


@dataclass(frozen=True)
class Wish:
    """Something said about an aspect of the look that a Chart has no field for. To keep it asks for nothing."""

    aspect: Aspect
    is_to_keep: bool = False


@dataclass(frozen=True)
class Once:
    """Each value of the column counts once, however many rows it has. With no column, every row counts."""

    column: str | None
    is_implied: bool = False
    """As in "the age of patients"."""


@dataclass(frozen=True)
class Undo:
    pass


_Edit = Condition | Order | Top | Window | Layer | Setting | Removal | Size | Wish
Clause = Measure | GroupBy | Kind | Hint | Once | Undo | _Edit
