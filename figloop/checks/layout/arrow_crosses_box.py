from collections.abc import Iterator

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from figloop.checks.drawings import container_of, name_shapes
from figloop.checks.evidence import Evidence
from figloop.checks.rule import Fault, Rule
from figloop.render.scene import Floats
from figloop.text import quoted


def check(evidence: Evidence) -> Iterator[Fault]:
    scene = evidence.scene
    arrows = [shape for shape in scene.shapes or [] if shape.is_an_arrow and len(shape.stroke)]
    labelled = {box.wkb: (box, text) for text in scene.texts[::-1] if arrows and (box := container_of(scene, text))}
    # A frame around other boxes is there to be crossed.
    boxes = [
        (box, text)
        for box, text in labelled.values()
        if not any(box.contains_properly(e) for e, _ in labelled.values())
    ]
    for arrow in arrows:
        for box, text in boxes:
            if _passes_through(arrow.stroke[:, :2], box, scene.point):
                message = f"{name_shapes([arrow])} crosses the box {quoted(text.content)}"
                yield Fault(arrow.place, f"{message}, which it does not join: route it around", box.bounds)
                break


def _passes_through(ink: Floats, box: BaseGeometry, point: float) -> bool:
    """It is inside, and comes out at two places."""
    if not shapely.contains_xy(box.buffer(-3 * point), *ink.T).any():
        return False
    rim = ink[shapely.contains_xy(box.buffer(9 * point).difference(box.buffer(point)), *ink.T)]
    parts = shapely.get_parts(shapely.MultiPoint(rim[:: len(rim) // 300 + 1]).buffer(6 * point, quad_segs=2))
    return bool(np.size(parts) > 1)


RULE = Rule(
    "arrow-crosses-box",
    "error",
    "An arrow of a drawing crosses a box that it does not join.",
    "A box is a shape with a text on it. Passing behind it counts too, since the arrow then seems to end there. "
    "The frame of a group may be crossed.",
    "Nothing: `add_arrow` finds a way around by itself.",
    check,
    media=("drawing",),
)
