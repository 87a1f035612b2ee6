"""The geometry of shapes: where they are, and how an arrow runs between two."""

import re
from collections.abc import Sequence
from xml.etree.ElementTree import Element

import numpy as np
import shapely
from fontTools.pens.boundsPen import BoundsPen
from fontTools.svgLib.path import parse_path
from shapely import affinity
from shapely.geometry.base import BaseGeometry

from figloop.errors import InputError

_GAP, _HEAD_LENGTH, _HEAD_WIDTH = 2.0, 10.0, 4.5
_TRANSLATION = re.compile(r"translate\((-?[\d.]+) (-?[\d.]+)\)\s*")
_NUMBER = r"[-+]?(?:\d*\.\d+|\d+)(?:[eE][-+]?\d+)?"


def spelled(number: float) -> str:
    return f"{round(number, 2) + 0.0:.10g}"


def spelled_points(points: Sequence[Sequence[float]]) -> str:
    return " ".join(f"{spelled(x)},{spelled(y)}" for x, y in points)


def points_of(shape: Element) -> list[tuple[float, float]]:
    numbers = [float(each) for each in re.findall(_NUMBER, shape.get("points", ""))]
    return list(zip(numbers[::2], numbers[1::2], strict=False))


def path_bounds(d: str) -> tuple[float, float, float, float]:
    pen = BoundsPen(None)
    try:
        if not re.fullmatch(r"\s*[Mm][MmLlHhVvCcSsQqTtAaZz\d\s,.eE+-]*", d):
            raise ValueError
        parse_path(d, pen)
        if pen.bounds is None or not np.isfinite(pen.bounds).all():
            raise ValueError
    except (ValueError, IndexError, TypeError, ArithmeticError):
        raise InputError("d: it is not SVG path data. Start with M, as in 'M 10 10 Q 50 0 90 10'.") from None
    left, top, right, bottom = pen.bounds
    return left, top, right, bottom


def shift(shape: Element, dx: float, dy: float) -> None:
    """Plain coordinates are changed where that is possible, so that the document stays easy to read."""
    transform = shape.get("transform", "")
    if shape.tag in ("polygon", "polyline") and not transform:
        shape.set("points", spelled_points([(x + dx, y + dy) for x, y in points_of(shape)]))
        return
    names = {"circle": "cx cy", "ellipse": "cx cy", "rect": "x y", "text": "x y"}.get(shape.tag, "").split()
    places = [
        (part, name, step)
        for part in shape.iter()
        for name, step in zip(names, (dx, dy), strict=False)
        if part is shape or name in part.attrib
    ]
    if names and not transform and all(re.fullmatch(_NUMBER, part.get(name, "0")) for part, name, _ in places):
        for part, name, step in places:
            part.set(name, spelled(float(part.get(name, "0")) + step))
        return
    if earlier := _TRANSLATION.match(transform):
        dx, dy, transform = dx + float(earlier[1]), dy + float(earlier[2]), transform[earlier.end() :]
    shape.set("transform", f"translate({spelled(dx)} {spelled(dy)}) {transform}".strip())


def outline(shape: Element) -> BaseGeometry | None:
    """None for a shape whose place cannot be told from its own attributes."""
    moved = _TRANSLATION.fullmatch(shape.get("transform", "translate(0 0)"))
    try:
        found = _untransformed(shape)
    except (ValueError, InputError):
        return None
    return (
        affinity.translate(found, float(moved[1]), float(moved[2])) if moved and found and not found.is_empty else None
    )


def _untransformed(shape: Element) -> BaseGeometry | None:
    def number(name: str, default: str = "0") -> float:
        return float(shape.get(name, default))

    if shape.tag == "rect":
        return shapely.box(number("x"), number("y"), number("x") + number("width"), number("y") + number("height"))
    if shape.tag in ("circle", "ellipse"):
        radius = shape.get("r", "0")
        disc = shapely.Point(number("cx"), number("cy")).buffer(1, quad_segs=32)
        return affinity.scale(disc, number("rx", radius), number("ry", radius))
    if shape.tag in ("polygon", "polyline"):
        return shapely.MultiPoint(points_of(shape)).convex_hull
    if shape.tag == "text":
        lines, size = [line for line in shape.itertext() if line.strip()], number("font-size", "16")
        width = 0.6 * size * max(map(len, lines), default=1)
        left = number("x") - width * {"middle": 0.5, "end": 1}.get(shape.get("text-anchor", ""), 0)
        return shapely.box(left, number("y") - size, left + width, number("y") + 1.2 * size * len(lines) - 0.85 * size)
    return shapely.box(*path_bounds(shape.get("d", ""))) if shape.tag == "path" else None


def arrow_path(start: BaseGeometry, end: BaseGeometry, via: Sequence[Sequence[float]]) -> str | None:
    """From the edge of one outline to the edge of the other, with a filled head. None if there is no room between."""
    centres = [shapely.get_coordinates(each.centroid)[0] for each in (start, end)]
    points = np.array([centres[0], *via, centres[1]], dtype=float)
    for tip, beside, shape in ((0, 1, start), (-1, -2, end)):
        outside = shapely.LineString([points[beside], points[tip]]).difference(shape.buffer(_GAP))
        if outside.is_empty or shape.buffer(_GAP).contains(shapely.Point(points[beside])):
            return None
        points[tip] = max(
            shapely.get_coordinates(outside).tolist(), key=lambda each: np.hypot(*(points[beside] - each))
        )
    along = (points[-1] - points[-2]) / np.hypot(*(points[-1] - points[-2]))
    point, across = points[-1] - along * _GAP, np.array([-along[1], along[0]]) * _HEAD_WIDTH
    neck = point - along * _HEAD_LENGTH
    # Each stretch is a subpath of its own, so that the fill, which is for the head, finds no area in the shaft.
    shaft = " ".join(
        f"M {spelled_points([a, b])}"
        for a, b in zip(points[:-1].tolist(), [*points[1:-1].tolist(), neck.tolist()], strict=True)
    )
    return f"{shaft} M {spelled_points([point.tolist(), (neck + across).tolist(), (neck - across).tolist()])} Z"
