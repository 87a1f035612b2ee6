"""Describes a figure's panels and their axes."""

from __future__ import annotations

import contextlib
from contextlib import suppress
from typing import Any

import numpy as np
from matplotlib import ticker
from matplotlib.axis import Axis
from matplotlib.figure import SubFigure

from .canvas import PixelGrid, unmasked
from .looks import color_scale_of
from .origins import line_of

Located = list[tuple[Any, dict[str, Any]]]
_EARLIER_NAMES = "_figloop_names"
_MAX_NAMES = 100_000
_UNKNOWN_AXIS = {"label": "", "scale": "", "limits": [0, 1], "kind": "number", "names": [], "fixed_ticks": False}


def remember_names() -> None:
    """Makes each axis keep the names that it was given, so that they outlast a thinning of its ticks."""
    set_ticklabels = Axis.set_ticklabels

    def remembering(axis: Axis, labels: Any, *arguments: Any, **options: Any) -> Any:
        texts = set_ticklabels(axis, labels, *arguments, **options)
        if isinstance(axis.get_major_locator(), ticker.FixedLocator) and not options.get("minor"):
            places, formatter = axis.get_majorticklocs(), axis.get_major_formatter()
            names = {float(place): formatter(place, number) for number, place in enumerate(places)}
            if not names.keys() < getattr(axis, _EARLIER_NAMES, {}).keys():
                setattr(axis, _EARLIER_NAMES, names)
        return texts

    Axis.set_ticklabels = remembering  # type: ignore[method-assign, assignment]


def locate(figure: Any) -> Located:
    """Every visible panel, insets included, with its place in the figure's lists."""
    located: Located = []
    for index, axes in enumerate(figure.axes):
        if axes.get_visible():
            located.append((axes, {"index": index}))
            children = enumerate(axes.child_axes)
            located += [(child, {"index": index, "child": place}) for place, child in children if child.get_visible()]
    return located


def describe(index: int, located: Located, canvas: PixelGrid, unknown: int) -> dict[str, Any]:
    axes, place = located[index]
    everyone = [other for other, _ in located]
    titles = [axes.get_title(side) for side in ("center", "left", "right") if hasattr(axes, "get_title")]
    kind = kind_of(axes)
    spines = kind != "other" and axes.get_frame_on() and any(spine.get_visible() for spine in axes.spines.values())
    return {
        **place,
        "kind": kind,
        "box": canvas.box(axes.bbox),
        "title": next(filter(None, titles), ""),
        "subfigure": _subfigure_title(axes),
        "color_scale": color_scale_of(getattr(axes, "_colorbar", None)),
        "axis_on": bool(axes.axison),
        "spines": bool(spines),
        "on_grid": getattr(axes, "get_subplotspec", lambda: None)() is not None,
        "has_grid": kind == "cartesian" and bool(axes.axison) and any(map(_has_grid, (axes.xaxis, axes.yaxis))),
        "room": _room(axes) if kind == "cartesian" else None,
        "line": line_of(axes),
        "arrows": _arrows(axes, canvas),
        "group": next(i for i, other in enumerate(everyone) if i == index or _coincide(axes, other)),
        "unknown": unknown + len(axes.tables) + len(getattr(axes, "parasites", [])),
        **{letter: {**_UNKNOWN_AXIS, "shared": index} for letter in "xy"},
        **({} if kind == "other" else _axes(axes, everyone)),
    }


def _has_grid(axis: Any) -> bool:
    ticks = [*axis.majorTicks[: len(axis.get_majorticklocs())], *axis.minorTicks[: len(axis.get_minorticklocs())]]
    lines = [tick.gridline for tick in ticks if tick.gridline.get_visible()] if axis.get_visible() else []
    return any(line.get_linewidth() and line.get_alpha() != 0 and line.get_linestyle() != "None" for line in lines)


def _arrows(axes: Any, canvas: PixelGrid) -> list[Any]:
    notes = [note for note in axes.texts if note.get_visible() and getattr(note, "arrow_patch", None)]
    boxes = []
    for note in notes[:_MAX_NAMES]:
        with suppress(Exception):  # One that was not drawn has no extent.
            boxes.append(canvas.box(note.arrow_patch.get_window_extent()))
    return [box for box in boxes if np.isfinite(box).all()]


def _subfigure_title(axes: Any) -> str:
    part = axes.figure
    while isinstance(part, SubFigure) and not part.get_suptitle():
        part = part._parent  # type: ignore[attr-defined]
    return part.get_suptitle() if isinstance(part, SubFigure) else ""


def kind_of(axes: Any) -> str:
    if hasattr(axes, "_colorbar") or axes.get_label() == "<colorbar>":
        return "colorbar"
    # Widgets switch navigation off. Secondary axes and toolkit axes draw by rules of their own.
    if not type(axes).__module__.startswith("matplotlib.") or not hasattr(axes, "plot") or not axes.get_navigate():
        return "other"
    return {"rectilinear": "cartesian", "polar": "polar"}.get(axes.name, "other")


def _coincide(axes: Any, other: Any) -> bool:
    return bool(np.allclose(axes.bbox.extents, other.bbox.extents, atol=1))


def _axes(axes: Any, everyone: list[Any]) -> dict[str, Any]:
    return {
        "x": _axis(axes.xaxis, axes.get_xlim(), axes.get_shared_x_axes(), everyone),
        "y": _axis(axes.yaxis, axes.get_ylim(), axes.get_shared_y_axes(), everyone),
    }


def _axis(axis: Any, limits: Any, shared: Any, everyone: list[Any]) -> dict[str, Any]:
    # A twin's hidden axis has no labels of its own.
    twins = [sibling.xaxis if axis is axis.axes.xaxis else sibling.yaxis for sibling in shared.get_siblings(axis.axes)]
    kind, names = _kind_and_names(axis if axis.get_visible() else next((e for e in twins if e.get_visible()), axis))
    return {
        "label": axis.get_label_text() if axis.label.get_visible() else "",
        "scale": axis.get_scale(),
        "limits": [float(limit) for limit in limits],
        "kind": kind,
        "fixed_ticks": isinstance(axis.get_major_locator(), (ticker.FixedLocator, ticker.MultipleLocator)),
        "names": names[:_MAX_NAMES],
        "ticks": _ticks(axis, sorted(limits)),
        "line": line_of(axis),
        "shared": next(i for i, other in enumerate(everyone) if other is axis.axes or shared.joined(axis.axes, other)),
    }


def _ticks(axis: Any, limits: list[float]) -> list[tuple[float, str]]:
    slack = 1e-9 * (limits[1] - limits[0])
    ticks = axis.majorTicks[: min(200, len(axis.get_majorticklocs()))] if axis.get_visible() else []
    found = [(float(tick.get_loc()), tick.label1.get_text()) for tick in ticks if tick.get_loc() is not None]
    return sorted((place, label) for place, label in found if label and limits[0] - slack <= place <= limits[1] + slack)


def _room(axes: Any) -> list[float] | None:
    cell = getattr(axes, "get_subplotspec", lambda: None)()
    is_free = axes.get_aspect() == "auto" and axes.get_box_aspect() is None and axes.get_axes_locator() is None
    if cell is None or not is_free or not axes.get_in_layout():  # `set_position` takes it out of the layout.
        return None
    room = axes.figure.bbox.size / axes.figure.canvas.figure.bbox.size
    while cell is not None:
        grid = cell.get_gridspec()
        for side, (ratios, span) in enumerate(
            ((grid.get_width_ratios(), cell.colspan), (grid.get_height_ratios(), cell.rowspan))
        ):
            room[side] *= sum(list(ratios)[span.start : span.stop]) / sum(ratios)
        cell = getattr(grid, "_subplot_spec", None)
    return [float(share) for share in room.clip(0, 1)]


def _converter(axis: Any) -> str:
    return type(axis.get_converter() if hasattr(axis, "get_converter") else axis.converter).__name__


def _kind_and_names(axis: Any) -> tuple[str, list[tuple[float, str]]]:
    """`category` is strings that matplotlib placed itself; `labelled` is numbered places that were given names."""
    if any(word in _converter(axis) for word in ("Date", "Period")):
        return "date", []
    fixed = isinstance(axis.get_major_locator(), ticker.FixedLocator)
    mapping, names = getattr(axis.units, "_mapping", None), []
    if fixed or mapping:  # A script may write other names over those that matplotlib placed.
        ticks = [tick for tick in axis.majorTicks[: len(axis.get_majorticklocs())] if tick.get_loc() is not None]
        names = [(float(tick.get_loc()), tick.label1.get_text()) for tick in ticks]
    earlier = getattr(axis, _EARLIER_NAMES, {})
    if fixed and names and all(place in earlier for place, _ in names):  # The ticks were thinned.
        names = list({**earlier, **{place: name for place, name in names if name}}.items())
    if mapping:
        given = {float(place): str(name) for name, place in mapping.items()}
        return "category", list({**given, **{place: name for place, name in names if name}}.items())
    formatter = axis.get_major_formatter()
    if fixed and isinstance(formatter, (ticker.FixedFormatter, ticker.FuncFormatter)):
        return "labelled", [(place, name) for place, name in names if name]
    return "number", []


def plain_values(axis: Any, values: Any) -> Any:
    """Data coordinates as floats, with dates as days since 1970. pandas counts periods instead."""
    floats = unmasked(values)
    frequency = getattr(axis, "freq", None) or getattr(axis.axes, "freq", None)
    if frequency is not None and _converter(axis) == "PeriodConverter":
        with contextlib.suppress(Exception):
            import pandas as pd

            periods = pd.PeriodIndex.from_ordinals(np.nan_to_num(floats).astype("int64"), freq=frequency)
            days = (periods.to_timestamp() - pd.Timestamp(0)) / pd.Timedelta(days=1)
            return np.where(np.isnan(floats), np.nan, days)
    return floats
