"""The lines and markers that run through a text."""

import numpy as np
import shapely

from figloop.checks import colors, geometry
from figloop.render.scene import Floats, Mark, Scene, Text

_LEAST_WIDTH, _LEAST_CONTRAST = 0.9, 2.2
_FEW_POINTS, _COVERED = 3, 0.15


def crossing(scene: Scene, text: Text, outlines: Floats | None = None) -> list[Mark]:
    """`outlines` are for the text at another place, where nothing may even touch it."""
    is_a_trial, outlines = outlines is not None, text.outlines if outlines is None else outlines
    box = geometry.grown(geometry.extent(outlines.reshape(-1, 2)) or text.box, 5 * scene.point)
    strokes = [
        mark for mark in scene.marks if mark.kind in ("line", "segments", "points") and _is_strong(scene, mark, text)
    ]
    found = []
    for mark in strokes:
        part = geometry.overlap(box, scene.panels[mark.panel].box)
        if not part or not (geometry.inside(mark.pixels, part).any() or geometry.length_inside(mark.pixels, part)):
            continue
        if any(_crosses(scene, mark, corners, is_a_trial) for corners in outlines):
            found.append(mark)
    return found


def _is_strong(scene: Scene, mark: Mark, text: Text) -> bool:
    ground = np.median(mark.behind, axis=0) if len(mark.behind) else scene.backdrop
    is_thick = mark.look.width >= _LEAST_WIDTH if mark.kind != "points" else 2 <= mark.look.size < 1.2 * text.size
    return is_thick and bool(colors.contrast(colors.over(mark.look.color, ground), ground) >= _LEAST_CONTRAST)


def _crosses(scene: Scene, mark: Mark, corners: Floats, at_all: bool) -> bool:
    """Through the middle of the letters. A line that grazes an edge leaves them readable."""
    height = float(np.linalg.norm(corners[3] - corners[0]))
    margin = (mark.look.width / 2 + 1.5) * scene.point if at_all else -0.22 * height
    core = shapely.Polygon(corners).buffer(margin, join_style="mitre")
    if core.is_empty:
        return False
    if mark.kind == "points":
        count = shapely.contains_xy(core, *mark.pixels[geometry.inside(mark.pixels, core.bounds)].T).sum()
        return (
            bool(count)
            if at_all
            else bool(count >= _FEW_POINTS and count * (mark.look.size * scene.point) ** 2 > _COVERED * core.area)
        )
    start, end = geometry.segments(mark.pixels)
    near = ((np.maximum(start, end) >= core.bounds[:2]) & (np.minimum(start, end) <= core.bounds[2:])).all(axis=1)
    pieces = shapely.linestrings(np.stack([start[near], end[near]], axis=1)[:2000])
    return bool(shapely.length(shapely.intersection(pieces, core)).sum() > (0 if at_all else 0.5 * height))
