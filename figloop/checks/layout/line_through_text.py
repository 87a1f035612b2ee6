from collections.abc import Iterator

import numpy as np
import shapely

from figloop.checks import colors, geometry
from figloop.checks.drawings import name_shapes
from figloop.checks.evidence import Evidence
from figloop.checks.rule import Fault, Rule
from figloop.text import quoted

_LEAST_CONTRAST = 2.2


def check(evidence: Evidence) -> Iterator[Fault]:
    scene = evidence.scene
    lines = [
        shape
        for shape in scene.shapes or []
        if len(shape.stroke) and len(shape.behind)
        if np.median(colors.contrast(colors.over(shape.color, shape.behind), shape.behind)) >= _LEAST_CONTRAST
    ]
    for text in (text for text in scene.texts if not text.haloed and not geometry.is_watermark(text)):
        height = min(text.size, 12) * scene.point
        core = shapely.Polygon(text.outlines[0]).buffer(-0.2 * height, join_style="mitre")
        for line in lines:
            shown = line.stroke[line.stroke[:, 2] > 0.5, :2]
            inside = shown[shapely.contains_xy(core, *shown.T)]
            if len(inside) and np.ptp(inside, axis=0).max() >= 0.35 * height:
                message = f"{name_shapes([line])} runs through the text {quoted(text.content)}: move one of them"
                yield Fault(text.place, message, text.box)
                break


RULE = Rule(
    "line-through-text",
    "error",
    "An arrow or a line of a drawing runs through a text.",
    "A faint line, one that only grazes the letters, and one that a box behind the text covers all pass.",
    "Moves the text off the line, if a short step does it.",
    check,
    media=("drawing",),
)
