"""Some series or categories in colour, and the rest in grey."""

from typing import Literal

from pydantic import Field

from figloop.charts.fields import Part, Value
from figloop.charts.look import Color
from figloop.charts.plot import Drawing, Plot
from figloop.errors import InputError


class Highlight(Part):
    add: Literal["highlight"]
    names: tuple[Value, ...] = Field(min_length=1)
    color: Color | None = None

    def draw(self, plot: Plot, drawing: Drawing) -> None:
        """The mark has taken its colours from here."""
        if not (
            drawing.keys
            or any(line.startswith(("colors =", "fills =")) for line in drawing.before)
            or "colors=" in "".join(drawing.body)
        ):
            raise InputError("A highlight needs several series or categories. Give the Chart a color.")
