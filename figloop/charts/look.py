"""How a Chart looks, beyond what its page decides."""

from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from figloop.charts.fields import Label, Part, Value


def _as_a_color(words: str) -> str:
    from matplotlib.colors import is_color_like

    for spelling in (words.strip(), words.replace(" ", "").lower()):
        if is_color_like(spelling) and spelling.lower() != "none":
            return spelling
    raise ValueError(f'{words[:30]!r} is no colour: give a name such as "navy", or "#1f4e79"')


Color = Annotated[str, AfterValidator(_as_a_color)]
Affix = Annotated[str, Field(max_length=12)]
LegendPlace = Literal[
    "top", "bottom", "right", "ends", "none", "upper left", "upper right", "lower left", "lower right"
]


class NumberFormat(Part):
    decimals: Annotated[int, Field(ge=0, le=10)] | None = None
    prefix: Affix = ""
    suffix: Affix = ""
    compact: bool | None = None
    """As 1.5M. By default, from a million."""
    percent: bool = False
    """Fractions of 1 as percent: 0.15 is 15%."""


class Look(Part):
    """`x` and `y` are the Chart's own, however its bars lie."""

    colors: Color | tuple[Color, ...] | dict[str, Color] | None = None
    """One, one for each series in turn, or by the name of a series or a category."""
    order: dict[str, tuple[str, ...]] | None = None
    """For a column of text, the values that come first."""
    x_label: Label | None = None
    x_range: tuple[Value | None, Value | None] | None = None
    y_range: tuple[Value | None, Value | None] | None = None
    x_format: NumberFormat | None = None
    y_format: NumberFormat | None = None
    legend: LegendPlace | None = None
    font: Annotated[str, Field(min_length=1, max_length=100)] | None = None
    font_size: Annotated[float, Field(ge=4, le=72)] | None = None
