"""The data series in a Scene, with the names and values that a reader would take from the figure."""

import math
import re
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from figloop.render.panel_names import panel_name, panel_title
from figloop.render.scene import Axis, Floats, Key, Look, Mark, Scene

_EPOCH = datetime(1970, 1, 1)
_SECONDS_A_DAY = 86400
HALF_A_SLOT = 0.5
_LEADING_NUMBER = re.compile(r"(?P<minus>[-−])?[$€£¥]?(?P<digits>\d[\d,]*\.?\d*|\.\d+)")


@dataclass(frozen=True, eq=False)
class Series:
    """`x` is the place (a bar's category, however the bar lies) and `y` the value."""

    mark: Mark
    panel: str
    """Its letter, else its title, else its number."""
    name: str
    named: bool
    """The figure gives it this name, by a label or a legend."""
    x: Floats
    y: Floats
    x_axis: Axis
    y_axis: Axis | None
    x_names: list[str] | None = None
    panel_title: str = ""
    edge: Literal["", "lower", "upper"] = ""
    """Which edge of a band it is. `band` is the name that the figure gives to the whole."""
    band: str = ""

    @cached_property
    def x_text(self) -> list[str]:
        return self.x_names or as_text(self.x, self.x_axis, self.mark)

    @cached_property
    def y_text(self) -> list[str]:
        axis = self.y_axis
        is_a_duration = axis is not None and axis.kind == "date" and self.mark.kind == "bars"
        # Only points lie across, with their categories down the side.
        is_a_measure = axis is not None and axis.kind == "labelled" and not self._lies_across
        return as_text(self.y, None if is_a_duration or is_a_measure else axis)

    @property
    def _lies_across(self) -> bool:
        is_marked = self.mark.kind == "points" or (self.mark.kind == "line" and bool(self.mark.look.marker))
        return is_marked and self.x_text == as_text(self.x, None) and bool((np.nan_to_num(self.y) % 1 == 0).all())


def series_in(scene: Scene) -> list[Series]:
    found: list[Series] = []
    for panel in range(len(scene.panels)):
        marks = [mark for mark in scene.marks if mark.panel == panel and is_data(mark) and np.isfinite(mark.y).any()]
        wedges = [mark for mark in marks if mark.kind == "wedge"]
        found += [_pie(scene, wedges)] if wedges else []
        stack_top = None
        for number, mark in enumerate((mark for mark in marks if mark.kind not in ("wedge", "segments")), 1):
            series = _plain(scene, mark, number, alone=len(marks) == 1)
            if mark.kind == "area" and not len(mark.edges):
                parts, stack_top = _area(series, stack_top)
                found += parts
            else:
                found += _rows(series) if mark.kind == "field" else [series]
    return found


def is_data(mark: Mark) -> bool:
    """As opposed to a guide line, an error bar, a decoration, or the stand-ins that seaborn makes for its legend."""
    return not (mark.guide or mark.helper or mark.kind == "shape") and len(mark.y) > 0


def has_label(mark: Mark) -> bool:
    return bool(mark.label) and not mark.label.startswith("_")


def name_of(scene: Scene, mark: Mark) -> str | None:
    """What the legend calls it, else its own label."""
    own = mark.label if has_label(mark) else None
    keys = keys_for(scene, mark.panel)
    alike = [key.label for key in keys if key.look and same_look(key.look, mark.look)]
    return alike[0] if len(alike) == 1 and not mark.look.colors else own


def keys_for(scene: Scene, panel: int) -> list[Key]:
    """The keys of the panel's own legends, else those of the others."""
    group = scene.panels[panel].group
    own = [legend for legend in scene.legends if legend.panel is not None and scene.panels[legend.panel].group == group]
    return [key for legend in own or scene.legends for key in legend.keys]


def same_color(one: tuple[float, ...], other: tuple[float, ...]) -> bool:
    return all(abs(a - b) < 0.01 for a, b in zip(one[:3], other[:3], strict=True))


def same_look(one: Look, other: Look) -> bool:
    style = (one.family, one.dashes, one.hatch) == (other.family, other.dashes, other.hatch)
    return style and same_color(one.color, other.color) and (one.marker == other.marker or not one.marker)


def as_text(values: Floats, axis: Axis | None, mark: Mark | None = None) -> list[str]:
    if axis is not None and axis.kind == "date":
        return [_date_text(value) for value in values.tolist()]
    numbers = [f"{value:.12g}" if math.isfinite(value) else "" for value in values.tolist()]
    if axis is None or not axis.names:
        return numbers
    known = np.isfinite(values)
    if not names_its_values(axis, values[known], are_bars=mark is not None and mark.kind == "bars"):
        return numbers
    names = [name for _, name in sorted(axis.names)]
    return [
        " ".join(names[tick].split()) if abs(offset) < HALF_A_SLOT else number
        for tick, offset, number in zip(*nearest_ticks(axis, values), numbers, strict=True)
    ]


def nearest_ticks(axis: Axis, values: Floats) -> tuple[NDArray[np.intp], Floats]:
    """For each value, the nearest of the axis's sorted names, and how far from it the value lies."""
    places = np.sort([place for place, _ in axis.names])
    nearest = np.searchsorted((places[:-1] + places[1:]) / 2, np.nan_to_num(values))
    return nearest, values - places[nearest]


def names_its_values(axis: Axis, values: Floats, *, are_bars: bool = False) -> bool:
    """Whether the named ticks are categories, or only mark a scale."""
    if axis.kind == "category":
        return True
    if axis.scale != "linear" or not len(values):
        return False
    places, names = zip(*sorted(axis.names), strict=True)
    _, offsets = nearest_ticks(axis, values)
    spell_their_places = all(_spells(name, place) for place, name in axis.names)
    if np.allclose(values, values.round(), rtol=0) or np.allclose(offsets, 0):
        return not spell_their_places and bool(np.allclose(offsets[np.abs(offsets) < HALF_A_SLOT], 0))
    if (np.abs(offsets) >= HALF_A_SLOT).any() and not are_bars:
        return False
    is_beside_its_ticks = np.allclose(offsets, offsets[0]) and (are_bars or len(np.unique(values)) > 1)
    if is_beside_its_ticks:  # One series of a group.
        return True
    # Points may be scattered about in a slot, and so may the corners of a box.
    if any(_LEADING_NUMBER.match(name) for name in names):
        are_numbered_slots = places[0] in (0, 1) and (np.diff(places) == 1).all()
        return bool(are_numbered_slots) and not spell_their_places
    return bool((np.diff(places) >= 2 * HALF_A_SLOT).all())


def _spells(name: str, place: float) -> bool:
    match = _LEADING_NUMBER.fullmatch(name.removesuffix("%").strip())
    if match is None:
        return False
    number = float(match["digits"].replace(",", "")) * (-1 if match["minus"] else 1)
    return math.isclose(number, place) or (name.endswith("%") and math.isclose(number, 100 * place))


def _date_text(days: float) -> str:
    try:
        moment = _EPOCH + timedelta(seconds=round(days * _SECONDS_A_DAY, 3))
    except (ValueError, OverflowError):
        return ""
    return moment.isoformat(sep=" ").removesuffix(" 00:00:00")


def _plain(scene: Scene, mark: Mark, number: int, *, alone: bool) -> Series:
    panel = scene.panels[mark.panel]
    x_axis, y_axis = (panel.y, panel.x) if mark.horizontal else (panel.x, panel.y)
    name = name_of(scene, mark)
    shown = name or (y_axis.label if alone and mark.kind != "field" else "") or f"series {number}"
    where, title = panel_name(scene, mark.panel), panel_title(scene, mark.panel)
    return Series(mark, where, shown, name is not None, mark.x, mark.y, x_axis, y_axis, panel_title=title)


def _pie(scene: Scene, wedges: list[Mark]) -> Series:
    shares = np.array([wedge.y[0] for wedge in wedges])
    names = [name_of(scene, wedge) or str(number) for number, wedge in enumerate(wedges, 1)]
    panel = wedges[0].panel
    places = np.arange(len(wedges), dtype=float)
    where, title = panel_name(scene, panel), panel_title(scene, panel)
    return Series(wedges[0], where, "share", False, places, shares, scene.panels[panel].x, None, names, title)


def _rows(field: Series) -> list[Series]:
    """A heatmap is one series a row."""
    rows = np.array(list(dict.fromkeys(field.mark.base.tolist())))
    return [
        replace(field, name=name, named=False, x=field.x[inside], y=field.y[inside], y_axis=None)
        for name, inside in zip(as_text(rows, field.y_axis), (field.mark.base == row for row in rows), strict=True)
    ]


def _area(area: Series, stack_top: Floats | None) -> tuple[list[Series], Floats]:
    """An area that stands on zero or on the one before is its thickness; any other is its two edges."""
    known = np.isfinite(area.x) & np.isfinite(area.y)
    x, place = np.unique(area.x[known], return_inverse=True)
    lower, upper = np.full(len(x), np.inf), np.full(len(x), -np.inf)
    np.minimum.at(lower, place, area.y[known])
    np.maximum.at(upper, place, area.y[known])
    if np.all((lower == 0) | (upper == 0)):
        return [replace(area, x=x, y=upper + lower)], upper
    if stack_top is not None and np.array_equal(lower, stack_top):
        return [replace(area, x=x, y=upper - lower)], upper
    if np.array_equal(lower, upper):  # A polygon, as on a radar chart.
        return [replace(area, x=x, y=upper)], upper
    band = replace(area, named=False, band=area.name if area.named else "", x=x)
    return [
        replace(band, name=f"{area.name} (lower edge)", edge="lower", y=lower),
        replace(band, name=f"{area.name} (upper edge)", edge="upper", y=upper),
    ], upper
