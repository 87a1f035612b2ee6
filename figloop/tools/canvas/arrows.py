"""Draws a canvas's arrows and their labels afresh, so that they follow their shapes."""

import json
from collections.abc import Mapping, Sequence
from itertools import combinations, pairwise
from xml.etree.ElementTree import Element

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from figloop.editing.svg_text import LINE_HEIGHT, new_text, width_of, wrapped
from figloop.errors import InputError
from figloop.text import quoted
from figloop.tools.canvas import boxes
from figloop.tools.canvas.outlines import outline, spelled_points
from figloop.tools.canvas.routes import Point, Router, stretches_of

LABEL_SIZE = 11.5
_GAP, _HEAD_LENGTH, _HEAD_WIDTH, _DASH = 2.0, 10.0, 4.5, 11.0
_MOST_OBSTACLES = 200
_CLOSED = ("rect", "circle", "ellipse", "polygon", "path")

Chains = Mapping[str, Sequence[Element]]
"""Each shape by its id, with the elements that it lies in before it."""


def label_lines(label: str, unit: float) -> list[str]:
    return wrapped(label, LABEL_SIZE * unit, 84 * unit)


def label_size(label: str, unit: float) -> tuple[float, float]:
    lines, size = label_lines(label, unit), LABEL_SIZE * unit
    return max((width_of(each, size) for each in lines), default=0), len(lines) * size * LINE_HEIGHT


def redraw(chains: Chains, router: Router, required: Sequence[str]) -> int:
    """Gives how often they cross each other or, far worse, a label or a box.

    An arrow that no longer has a way stays where it was, unless it is `required`.
    """
    arrows = {id: chain for id, chain in chains.items() if "data-from" in chain[-1].attrib}
    if not arrows:
        return 0
    places = {id: found for id, chain in chains.items() if id not in arrows and (found := outline(chain)) is not None}
    obstacles, ways = _obstacles(chains, places), {}

    def distance(id: str) -> float:
        start, end = (places.get(arrows[id][-1].get(each, "")) for each in ("data-from", "data-to"))
        return np.inf if start is end else start.distance(end) if start and end else 0

    for id in sorted(arrows, key=distance):  # Short ones go straight, long ones around them, and loops last.
        arrow = arrows[id][-1]
        try:
            ways[id] = _way(arrow, chains, places, obstacles, router)
            arrow.set("d", _path(ways[id], arrow, router.unit))
        except (InputError, ValueError, TypeError):
            if id in required:
                raise
    frames = [places[id].boundary for id, chain in chains.items() if boxes.is_a_group(chain[-1]) and id in places]
    ends = [
        places[name]
        for *_, arrow in arrows.values()
        for side in ("from", "to")
        if (name := arrow.get(f"data-{side}", "")) in places
    ]
    taken = [*obstacles, *router.drawn, *(each.boundary for each in ends), *frames]
    lines = router.drawn[:_MOST_OBSTACLES]
    clashes = sum(one.intersects(other) for one, other in combinations(lines, 2))
    clashes += 10 * sum(int(shapely.crosses(each, obstacles).sum()) for each in lines if obstacles)
    for id, way in ways.items():
        *_, parent, arrow = arrows[id]
        parent[:] = [each for each in parent if each.get("data-label-of") != id]
        if "data-label" in arrow.attrib:
            text, room, touched = _label(arrow, way, taken, router)
            parent.insert(list(parent).index(arrow) + 1, text)
            taken.append(room)
            arrow.set("d", _path(way, arrow, router.unit, room))
            clashes += 10 * touched
    return clashes


def _obstacles(chains: Chains, places: Mapping[str, BaseGeometry]) -> list[BaseGeometry]:
    """Texts, and the shapes that they label."""
    texts = [places[id] for id, chain in chains.items() if chain[-1].tag == "text" and id in places]
    texts += [
        found
        for chain in chains.values()
        if boxes.is_a_group(chain[-1]) and (found := outline([*chain, chain[-1][-1]]))
    ]
    own = [places[id] for id, chain in chains.items() if boxes.is_a_box(chain[-1]) and id in places]
    closed = [places[id] for id, chain in chains.items() if chain[-1].tag in _CLOSED and id in places]
    labelled = [
        min(around, key=lambda each: each.area)
        for text in texts[:_MOST_OBSTACLES]
        if (around := [e for e in closed if e.contains(text.centroid)])
    ]
    return [*own, *texts, *labelled][:_MOST_OBSTACLES]


def _way(
    arrow: Element,
    chains: Chains,
    places: Mapping[str, BaseGeometry],
    obstacles: Sequence[BaseGeometry],
    router: Router,
) -> list[Point]:
    ids = [arrow.get("data-from", ""), arrow.get("data-to", "")]
    for field, id in zip(("from_id", "to_id"), ids, strict=True):
        if id not in places:
            raise InputError(f"{field}: the place of {quoted(id)} is not known. Draw the arrow with add_path.")
    start, end = (places[each] for each in ids)
    others = [each for each in obstacles if not each.intersects(start) and not each.intersects(end)]
    if start is end and "data-via" not in arrow.attrib:
        return router.loop(start, others)
    by_sides = all(boxes.is_a_box(chains[each][-1]) or boxes.is_a_group(chains[each][-1]) for each in ids)
    if way := router.way(start, end, json.loads(arrow.get("data-via", "[]")), others, by_sides=by_sides):
        return way
    raise InputError(
        f"to_id: there is no room for an arrow from {quoted(ids[0])} to {quoted(ids[1])}. Move them apart."
    )


def _path(way: Sequence[Point], arrow: Element, unit: float, label: BaseGeometry | None = None) -> str:
    """It pauses where its label is on it."""
    points = np.array(way)
    along = (points[-1] - points[-2]) / np.hypot(*(points[-1] - points[-2]))
    scale = (
        unit
        * max(1, float(arrow.get("stroke-width", 0)) / unit / 3)
        * (0.8 if float(arrow.get("stroke-width", 2)) < 2 * unit else 1)
    )
    tip, across = points[-1] - along * _GAP * unit, np.array([-along[1], along[0]]) * _HEAD_WIDTH * scale
    points[-1] = neck = tip - along * _HEAD_LENGTH * scale
    stretches = list(pairwise(points.tolist()))
    if label is not None:
        parts = (part for each in stretches for part in shapely.get_parts([shapely.LineString(each).difference(label)]))
        stretches = [(each.coords[0], each.coords[-1]) for each in parts if not each.is_empty]
    if "data-dashed" in arrow.attrib:  # A dash pattern would break up the head too.
        stretches = [dash for start, end in stretches for dash in _dashes(start, end, _DASH * scale)]
    # Each stretch is a subpath of its own, so that the fill, which is for the head, finds no area in the shaft.
    shaft = " ".join(f"M {spelled_points(each)}" for each in stretches)
    return f"{shaft} M {spelled_points([tip.tolist(), (neck + across).tolist(), (neck - across).tolist()])} Z"


def _dashes(start: Point, end: Point, period: float) -> list[tuple[list[float], list[float]]]:
    count = min(500, max(1, round(np.hypot(*np.subtract(end, start)) / period)))
    marks = np.linspace(start, end, 2 * count).tolist()
    return list(zip(marks[::2], marks[1::2], strict=True))


def _label(
    arrow: Element, way: Sequence[Point], taken: Sequence[BaseGeometry], router: Router
) -> tuple[Element, BaseGeometry, int]:
    """Beside the arrow, at the first place where it touches nothing. Failing that, on it."""
    label, unit, spots = arrow.get("data-label", ""), router.unit, []
    half = np.array(label_size(label, unit)) / 2 + 2 * unit
    for start, end in stretches_of(way):
        step = np.subtract(end, start)
        normal = np.array([step[1], -step[0]]) / np.hypot(*step)
        normal *= 1 if normal[0] - normal[1] > 0 else -1
        reach = np.abs(normal) @ half + 3 * unit
        spots += [
            start + share * step + side * reach * normal
            for share in (0.5, 0.4, 0.6, 0.3, 0.7, 0.2, 0.8)
            for side in (1, -1)
        ]
    rooms = [shapely.box(*(each - half), *(each + half)) for each in spots]
    (start, end), own = stretches_of(way)[0], shapely.LineString(way)
    middle = np.add(start, end) / 2 - np.subtract(end, start) / np.hypot(*np.subtract(end, start)) * 5 * unit
    on_it = shapely.box(*(middle - half), *(middle + half))
    rooms += [on_it] if own.difference(on_it).length > 28 * unit else []
    others = [each for each in taken if not each.equals(own)]
    costs = [
        shapely.intersects(e, others if e is on_it else taken).sum() + 2 * (not router.frame.contains(e)) for e in rooms
    ]
    room = rooms[int(np.argmin(costs))]
    text = new_text(label_lines(label, unit), room.centroid.x, room.centroid.y, LABEL_SIZE * unit)
    text.attrib |= {"fill": "#333333", "data-label-of": arrow.get("id", "")}
    return text, room, int(min(costs))
