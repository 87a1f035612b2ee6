"""Moves annotations to free places, each with a line back to what it names."""

import math
from collections.abc import Iterator

import numpy as np
import shapely

from figloop.checks import geometry
from figloop.checks.fixes import text_style
from figloop.checks.fixes.fix import Fix
from figloop.checks.fixes.target import Target
from figloop.checks.occlusion import covered_marks
from figloop.records import Box
from figloop.render.scene import Panel, Text
from figloop.text import literal

_MOST, _DIRECTIONS = 30, 24
_DISTANCES = (1.5, 2.2, 3, 4, 5, 6.5, 8, 10)
"""In lines of the text."""


def with_leaders(target: Target, crowded: list[Text]) -> Iterator[Fix]:
    scene = target.scene
    movable = [text for text in crowded if text.role == "note" and text.target and text.panel is not None]
    if not 0 < len(movable) <= _MOST or len({text.panel for text in movable}) > 1:
        return
    panel, axes = scene.panels[movable[0].panel or 0], target.panel(movable[0].panel or 0)
    taken = [text.box for text in scene.texts if text not in movable] + [legend.box for legend in scene.legends]
    leaders: list[shapely.LineString] = []
    system = "data" if _is_plain(panel) else "axes fraction"
    moves, lines = [], []
    for text in movable:
        if (found := _free_place(target, panel, text, taken, leaders)) is None:
            return
        box, leader = found
        taken.append(box)
        leaders.append(leader)
        (x, y), (to_x, to_y) = leader.coords
        is_about_a_mark = covered_marks(scene, geometry.grown((x, y, x, y), 6 * scene.point), any_touch=True)
        if text.has_arrow or not is_about_a_mark:
            lines += text_style.moved(
                target, text, to_x - (text.box[0] + text.box[2]) / 2, to_y - (text.box[1] + text.box[3]) / 2
            )
        else:
            offset = round((to_x - x) / scene.point), round((y - to_y) / scene.point)
            moves.append(f"    ({target.text(text)}, {literal(_coordinates(panel, x, y))}, {literal(offset)}),")
    label, point, shift = (target.variable(name) for name in ("label", "point", "offset"))
    if moves:
        lines += [
            f"for {label}, {point}, {shift} in [",
            *moves,
            "]:",
            f"    {label}.set_visible(False)",
            f"    {axes}.annotate(",
            f'        {label}.get_text(), {point}, {shift}, "{system}", "offset points", ha="center", va="center",',
            f"        font={label}.get_fontproperties(), color={label}.get_color(),",
            '        arrowprops={"arrowstyle": "-", "color": "0.4", "linewidth": 0.6, "shrinkA": 0, "shrinkB": 1},',
            "    )",
        ]
    yield Fix("spread the annotations, with leader lines", lines)


def _is_plain(panel: Panel) -> bool:
    return panel.kind == "cartesian" and all(
        axis.scale == "linear" and axis.kind != "date" for axis in (panel.x, panel.y)
    )


def _coordinates(panel: Panel, x: float, y: float) -> tuple[float, ...]:
    left, top, right, bottom = panel.box
    shares = (x - left) / (right - left), (bottom - y) / (bottom - top)
    ranges = (panel.x.limits, panel.y.limits) if _is_plain(panel) else ((0, 1), (0, 1))
    return tuple(
        round(low + share * (high - low), max(0, 3 - math.floor(math.log10(abs(high - low)))))
        for share, (low, high) in zip(shares, ranges, strict=True)
    )


def _free_place(
    target: Target, panel: Panel, text: Text, taken: list[Box], leaders: list[shapely.LineString]
) -> tuple[Box, shapely.LineString] | None:
    """The nearest where the text touches nothing, and its leader crosses no text and no other leader."""
    scene, line = target.scene, text.size * target.scene.point
    assert text.target is not None
    half = np.array([text_style.length(text), 1.2 * line * len(text.outlines)]) / 2
    frame: Box = panel.box if panel.spines and panel.axis_on else (0, 0, *scene.size)
    for distance in _DISTANCES:
        for turn in range(_DIRECTIONS):
            angle = 2 * math.pi * (turn / _DIRECTIONS - 1 / 8)
            direction = np.array([math.cos(angle), math.sin(angle)])
            x, y = text.target + direction * (distance * line + (half[0] - half[1]) * np.array([1, 0]))
            box = geometry.grown((x - half[0], y - half[1], x + half[0], y + half[1]), 1.5 * scene.point)
            if geometry.overlap(box, frame) != box or any(geometry.overlap(box, other) for other in taken):
                continue
            leader = shapely.LineString([text.target, (x, y)])
            clear = shapely.LineString([leader.interpolate(0.25 * line), shapely.Point(x, y)])
            in_the_way = [*(shapely.box(*other) for other in taken), *leaders]
            is_crossed = shapely.intersects(clear, in_the_way).any() or any(
                leader.intersects(shapely.box(*box)) for leader in leaders
            )
            if not is_crossed and not covered_marks(scene, box, any_touch=True):
                return box, leader
    return None
