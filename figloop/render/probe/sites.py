"""Where in a script a figure is saved, and what the script calls the figure and its panels there."""

from __future__ import annotations

import sys
from types import FrameType
from typing import Any

import numpy as np
from matplotlib._pylab_helpers import Gcf
from matplotlib.axes import Axes
from matplotlib.figure import Figure


def saving_sites(figure: Figure, script: str) -> list[dict[str, Any]]:
    """The script's frames on the stack that can reach the figure, innermost first."""
    sites = []
    frame: FrameType | None = sys._getframe(1)
    while frame is not None:
        if frame.f_code.co_filename == script:
            site = site_in({**frame.f_globals, **frame.f_locals}, figure, frame.f_lineno)
            sites += [site] if site else []
        frame = frame.f_back
    return sites


def site_in(variables: dict[str, Any], figure: Figure, line: int | None) -> dict[str, Any] | None:
    """A `line` of None stands for the end of the script."""
    own, borrowed = [], []
    panels: dict[int, str] = {}
    for name, value in variables.items():
        if not name.isidentifier():
            continue
        if value is figure:
            own.append(name)
        elif _holds(value, figure):
            borrowed.append(f"{name}.figure")
        for suffix, axes in _panels_in(value):
            if axes in figure.axes:
                panels.setdefault(figure.axes.index(axes), name + suffix)
    manager = Gcf.get_active()
    current = ["plt.gcf()"] if manager is not None and manager.canvas.figure is figure else []
    names = [*own, *borrowed, *current]
    return {"line": line, "figure": names[0], "panels": panels, "taken": list(variables)} if names else None


def _holds(value: Any, figure: Figure) -> bool:
    is_holder = isinstance(value, Axes) or type(value).__module__.startswith("seaborn.")
    return is_holder and getattr(value, "figure", None) is figure


def _panels_in(value: Any) -> list[tuple[str, Axes]]:
    if isinstance(value, Axes):
        return [("", value)]
    if isinstance(value, np.ndarray) and value.dtype == object and 0 < value.ndim <= 2 and value.size <= 400:
        return [(str(list(index)), axes) for index, axes in np.ndenumerate(value) if isinstance(axes, Axes)]
    return []
