"""Marks that look like series and are none, and series whose colours are one ordered scale."""

import re
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from figloop.checks import colors
from figloop.render.scene import Look, Mark
from figloop.render.series import has_label, is_data
from figloop.tables.calendar_words import places_in


def is_a_decoration(mark: Mark, neighbours: Sequence[Mark]) -> bool:
    if has_label(mark) or len(neighbours) > 200:
        return False
    others = [other for other in neighbours if other is not mark and is_data(other)]
    if mark.kind == "bars":
        return _is_a_backdrop(mark, [other for other in neighbours[neighbours.index(mark) + 1 :] if is_data(other)])
    if mark.kind == "points":
        return any(
            _highlights(mark, other) for other in others if len(mark.y) < len(other.y) / 2 and len(other.y) < 10**5
        )
    if mark.kind == "line" and mark.look.color[3] < 0.3 and any(_glows_under(mark, other) for other in others):
        return True
    return mark.kind == "line" and _is_a_guide(mark) and any(not _is_straight(other) for other in others)


def _is_a_backdrop(bars: Mark, later: Sequence[Mark]) -> bool:
    """Pale stripes or tracks of one length, with the data on top."""
    is_pale = (
        bool(len(bars.behind))
        and np.median(colors.contrast(colors.over(bars.look.color, bars.behind), bars.behind)) < 1.6
    )
    return bool(later and is_pale and len(np.unique(bars.y[bars.y != 0])) == 1)


def _glows_under(glow: Mark, line: Mark) -> bool:
    return line.look.color[3] > 0.5 and np.array_equal(glow.y, line.y, equal_nan=True)


def _highlights(rings: Mark, points: Mark) -> bool:
    return points.kind in ("points", "line") and bool(np.isin(rings.x + 1j * rings.y, points.x + 1j * points.y).all())


def _is_a_guide(line: Mark) -> bool:
    is_quiet = bool(line.look.dashes) or np.ptp(line.look.color[:3]) < 0.05 or np.array_equal(line.x, line.y)
    return is_quiet and not line.look.marker and _is_straight(line)


def _is_straight(mark: Mark) -> bool:
    points = mark.pixels[:: len(mark.pixels) // 500 + 1]
    points = points[np.isfinite(points).all(axis=1)]
    if mark.kind != "line" or len(points) < 3:
        return mark.kind == "line"
    (across, down), steps = points[-1] - points[0], points - points[0]
    return bool(np.abs(steps[:, 0] * down - steps[:, 1] * across).max() <= 0.5 * np.hypot(across, down))


def is_a_ramp(names: Sequence[str], looks: Sequence[Look]) -> bool:
    """The names run in order, and the colours go steadily from one end to another."""
    if len(looks) < 4 or not _are_in_order(names):
        return False
    shades = [colors.over(look.color, (1, 1, 1)) for look in looks]
    steps = [colors.difference(one, other) for one, other in pairwise(shades)]
    widest = max(colors.difference(shades[0], shade) for shade in shades)
    goes_on = all(
        colors.difference(a, c) > 0.9 * colors.difference(a, b)
        for a, b, c in zip(shades, shades[1:], shades[2:], strict=False)
    )
    return min(steps) > 0.3 and widest > 15 and max(steps) < 0.6 * widest and goes_on


def _are_in_order(names: Sequence[str]) -> bool:
    starts = [name[:3] for name in names]
    places = places_in("months", starts) or places_in("days", starts)
    if places and places == sorted({*places}):
        return True
    numbers = [
        [float(number) for number in re.findall(r"(?<![\d.])-?\d+\.?\d*(?:e-?\d+)?", name.replace("−", "-"))]
        for name in names
    ]
    return all(numbers) and numbers in (sorted(numbers), sorted(numbers, reverse=True))
