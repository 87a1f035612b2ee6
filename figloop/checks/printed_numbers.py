"""The numbers that are printed on a figure's marks, and the mark that each belongs to."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from figloop.accounts.drawn import Drawn
from figloop.checks import geometry
from figloop.render.scene import Floats, Scene, Text

_NUMBER = re.compile(
    r"[(\[]?([-+−]?)\\?[$€£¥]?\s?([-−]?)(\d{1,3}(?:,\d{3})+|\d+)(?:\.(\d+))?\s?(%|[kK]\b|M\b|bn?\b|B\b)?\s?[^\d\s=]{0,6}"
)
_FACTORS = {"k": 1e3, "K": 1e3, "M": 1e6, "B": 1e9, "b": 1e9, "bn": 1e9}
_MOST_MARKS = 400


class Printed(NamedTuple):
    value: float
    slack: float
    """A unit of its last digit, since it may have been cut off and not rounded."""
    is_percent: bool
    text: Text

    def says(self, value: float, *, rounded: bool = False) -> bool:
        slack = self.slack * (0.51 if rounded else 0.999)
        return bool(abs(abs(value) - abs(self.value)) <= slack)


def printed(text: Text, content: str | None = None) -> Printed | None:
    match = _NUMBER.fullmatch((content or text.content).strip())
    if not match:
        return None
    factor, decimals = _FACTORS.get(match[5] or "", 1), match[4] or ""
    value = float(f"{match[3].replace(',', '')}.{decimals}0") * (-1 if (match[1] + match[2]).strip("+") else 1)
    zeros = 0 if decimals or value == 0 else min(3, len(str(int(abs(value)))) - len(str(int(abs(value))).rstrip("0")))
    return Printed(
        value * factor, factor * 10.0 ** (zeros * (abs(value) >= 1000) - len(decimals)), match[5] == "%", text
    )


def numbers_on(scene: Scene, drawn: Drawn) -> Iterator[tuple[int, Printed]]:
    """With the place of the value that each stands at."""
    if drawn.shape == "wedge":
        yield from _on_a_pie(scene, drawn)
    regions = _regions(scene, drawn)
    notes = [text for text in geometry.visible_texts(scene) if text.role == "note" and text.panel == drawn.panel]
    for text in notes if len(regions) else ():
        if number := printed(text):
            x, y = _middle(text)
            holds = (regions[:, 0] <= x) & (x <= regions[:, 2]) & (regions[:, 1] <= y) & (y <= regions[:, 3])
            if holds.sum() == 1:
                yield int(np.argmax(holds)), number


def _middle(text: Text) -> tuple[float, float]:
    return (text.box[0] + text.box[2]) / 2, (text.box[1] + text.box[3]) / 2


def _regions(scene: Scene, drawn: Drawn) -> Floats:
    """For each value, the box in which its number would stand."""
    panel, mark = scene.panels[drawn.panel], drawn.series[0].mark
    if len(drawn.values) > _MOST_MARKS or panel.kind != "cartesian":
        return np.empty((0, 4))
    if drawn.shape == "bars" and mark.kind == "bars":
        corners = np.concatenate([series.mark.pixels.reshape(-1, 5, 2)[:, :4] for series in drawn.series])
        corners = corners[_places_in_its_marks(drawn)]
        boxes = np.hstack([corners.min(axis=1), corners.max(axis=1)])
        boxes[:, [0, 2] if mark.horizontal else [1, 3]] = -np.inf, np.inf
        return boxes
    if drawn.cell_y is not None:
        return np.empty((0, 4))
    if drawn.shape == "field" and len(drawn.x) > 1 and len(rows := np.unique(mark.base)) > 1:
        row = mark.base[mark.y == drawn.values[0]]
        row = row[[np.array_equal(mark.y[(mark.base == base) & np.isfinite(mark.y)], drawn.values) for base in row]][:1]
        spots = [
            (drawn.x + side * np.diff(np.unique(mark.x)).min() / 2, row + side * np.diff(rows).min() / 2)
            for side in (-1, 1)
        ]
        (left, top, right, bottom), (x0, x1), (y0, y1) = panel.box, panel.x.limits, panel.y.limits
        across = np.sort([left + (x - x0) / (x1 - x0) * (right - left) for x, _ in spots], axis=0)
        down = np.sort([bottom - (y - y0) / (y1 - y0) * (bottom - top) for _, y in spots], axis=0)
        return (
            np.stack(np.broadcast_arrays(across[0], down[0], across[1], down[1]), axis=1)
            if len(row)
            else np.empty((0, 4))
        )
    if drawn.shape in ("line", "points") and all(len(one.mark.pixels) == len(one.x) for one in drawn.series):
        pixels = np.concatenate([series.mark.pixels for series in drawn.series])[_places_in_its_marks(drawn)]
        reach = 18 * scene.point
        return np.hstack([pixels - reach, pixels + reach])
    return np.empty((0, 4))


def _places_in_its_marks(drawn: Drawn) -> list[int]:
    """A series may be only the part of a mark that has one colour."""
    x, y = (np.concatenate(parts) for parts in zip(*((series.x, series.y) for series in drawn.series), strict=True))
    x, y = (x, y) if drawn.x_axis is drawn.series[0].x_axis else (y, x)
    return [
        int(np.nanargmin(np.abs(x - place) + np.abs(y - value)))
        for place, value in zip(drawn.x, drawn.values, strict=True)
    ]


def _on_a_pie(scene: Scene, drawn: Drawn) -> Iterator[tuple[int, Printed]]:
    wedges = [mark for mark in scene.marks if mark.kind == "wedge" and mark.panel == drawn.panel]
    if len(wedges) != len(drawn.values):
        return
    notes = [text for text in geometry.visible_texts(scene) if text.role == "note" and text.panel == drawn.panel]
    for text in notes:
        if (number := printed(text)) and number.is_percent:
            holding = [place for place, wedge in enumerate(wedges) if geometry.contains(wedge.pixels, _middle(text))]
            yield from [(holding[0], number)] if len(holding) == 1 else []
    for place, label in enumerate(drawn.labels or ()):
        share = re.search(r"[\d.]+\s?%", label)
        shown = next((text for text in scene.texts if text.content == label), None)
        if share and shown and share.start() and (number := printed(shown, share[0])):
            yield place, number
