"""Describes a figure's legends."""

from __future__ import annotations

from typing import Any

from matplotlib.legend import Legend

from .canvas import PixelGrid
from .looks import look_of
from .origins import line_of
from .panels import Located


def locate(figure: Any, located: Located) -> list[tuple[Legend, int | None, int | None]]:
    """Each visible legend, with its panel, and its place in `figure.legends` or `axes.artists` if it has one."""
    found: list[tuple[Legend, int | None, int | None]] = [(legend, None, i) for i, legend in enumerate(figure.legends)]
    found += [(legend, None, None) for subfigure in figure.subfigs for legend in subfigure.legends]
    for panel, (axes, _) in enumerate(located):
        own = axes.get_legend()
        found += [(own, panel, None)] if own else []
        added = enumerate(axes.artists)
        found += [(artist, panel, place) for place, artist in added if isinstance(artist, Legend) and artist is not own]
    return [entry for entry in found if entry[0].get_visible() and entry[0].get_texts()]


def describe(legend: Any, panel: int | None, place: int | None, canvas: PixelGrid) -> dict[str, Any]:
    handles = legend.legend_handles if hasattr(legend, "legend_handles") else legend.legendHandles
    return {
        "panel": panel,
        "place": place,
        "line": line_of(legend),
        "box": canvas.box(legend.get_frame().get_bbox()),
        "title": legend.get_title().get_text(),
        "keys": [
            {"label": text.get_text(), "look": look_of(handle)} for handle, text in zip(handles, legend.get_texts())
        ],
    }
