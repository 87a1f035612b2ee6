from collections.abc import Iterator

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from figloop.checks import geometry, series_identity
from figloop.checks.evidence import Evidence
from figloop.checks.part_names import in_panel, name_mark
from figloop.checks.rule import Fault, Rule
from figloop.render.scene import Mark, Scene
from figloop.render.series import name_of, same_color

_MOST_MARKS, _MOST_POINTS = 40, 5000
_SHOWS = 0.02


def check(evidence: Evidence) -> Iterator[Fault]:
    scene = evidence.scene
    names = {key.label for legend in scene.legends for key in legend.keys}
    for group in scene.marks_by_group if names else ():
        marks = series_identity.drawn_series(scene, group)
        if not 1 < len(marks) <= _MOST_MARKS or any(len(mark.pixels) > _MOST_POINTS for mark in marks):
            continue
        for place, mark in enumerate(marks):
            name = name_of(scene, mark)
            has_twins = any(other is not mark and name_of(scene, other) == name for other in marks)
            covers = [other for other in marks[place + 1 :] if _is_opaque(other) and _may_cover(other, mark)]
            if name in names and covers and not (has_twins or mark.look.haloed) and _is_hidden(scene, mark, covers):
                message = (
                    f"{name_mark(scene, mark)}{in_panel(scene, mark.panel)} lies wholly behind "
                    f"{name_mark(scene, covers[-1])}: draw them side by side, or make the front one see-through"
                )
                yield Fault((mark.panel, mark.list, mark.place), message, geometry.mark_box(scene, mark), parts=[mark])


def _is_opaque(mark: Mark) -> bool:
    look = mark.look
    return look.color[3] > 0.97 and not (look.hollow or look.dashes or look.marker.endswith("-open") or look.colors)


def _may_cover(front: Mark, back: Mark) -> bool:
    is_alike = front.kind == back.kind and back.look.marker in ("", front.look.marker)
    return (front.kind in ("bars", "area") or is_alike) and not same_color(front.look.color, back.look.color)


def _is_hidden(scene: Scene, mark: Mark, covers: list[Mark]) -> bool:
    own, fronts = geometry.extent(mark.pixels), [box for cover in covers if (box := geometry.extent(cover.pixels))]
    frame = scene.panels[mark.panel].box
    seen = own and geometry.overlap(geometry.grown(own, 0.1), frame)
    if not seen or not fronts or geometry.overlap(seen, geometry.grown(geometry.union(fronts), 3)) != seen:
        return False
    ink = _ink(scene, mark).intersection(shapely.box(*frame))
    front = shapely.union_all([_ink(scene, cover) for cover in covers]).buffer(0.3)
    return bool(ink.area and ink.difference(front).area < _SHOWS * ink.area)


def _ink(scene: Scene, mark: Mark) -> BaseGeometry:
    is_gap = ~np.isfinite(mark.pixels).all(axis=1)
    if mark.kind == "points":
        return shapely.MultiPoint(mark.pixels[~is_gap]).buffer(mark.look.size * scene.point / 2, quad_segs=2)
    pieces = [piece[np.isfinite(piece).all(axis=1)] for piece in np.split(mark.pixels, np.flatnonzero(is_gap))]
    if mark.kind in ("line", "segments"):
        return shapely.MultiLineString([piece for piece in pieces if len(piece) > 1]).buffer(
            mark.look.width * scene.point / 2, quad_segs=2
        )
    return shapely.union_all([shapely.Polygon(piece).buffer(0) for piece in pieces if len(piece) > 3])


RULE = Rule(
    "hidden-data",
    "error",
    "A series that the legend names is entirely behind others.",
    "One that shows in part, between dashes or through something see-through passes.",
    "Nothing: whether to group, stack or fade them is a decision.",
    check,
)
