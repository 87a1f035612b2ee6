from collections.abc import Iterator

import numpy as np

from figloop.checks.evidence import Evidence
from figloop.checks.part_names import in_panel, name_mark
from figloop.checks.rule import Fault, Rule
from figloop.render.scene import Mark, Scene
from figloop.render.series import is_data

_SHARE = 0.05


def check(evidence: Evidence) -> Iterator[Fault]:
    scene = evidence.scene
    marks = [mark for mark in scene.marks if is_data(mark) and scene.panels[mark.panel].kind == "cartesian"]
    for group in scene.marks_by_group:
        for mark in (mark for mark in marks if scene.panels[mark.panel].group == group):
            cut, count = _cut(scene, mark)
            if (
                not cut
                or (cut < _SHARE * count and mark.kind != "bars")
                or (cut == count and not mark.label[:1].isalnum())
            ):
                continue
            # The other half of a broken axis, or the panel that an inset magnifies, has the same values.
            if not any(e.panel != mark.panel and np.array_equal(e.y, mark.y, equal_nan=True) for e in marks):
                message = (
                    f"the axis limits{in_panel(scene, group)} cut off {cut:,} of {count:,} values of "
                    f"{name_mark(scene, mark)}: widen them, or say so"
                )
                yield Fault(group, message, scene.panels[group].box, parts=[scene.panels[mark.panel].y, mark])
                break


def _cut(scene: Scene, mark: Mark) -> tuple[int, int]:
    """Of the values whose places are in view. Zooming in on a stretch of x hides nothing from a reader."""
    if mark.kind not in ("line", "points", "bars") or (mark.kind == "line" and len(mark.y) < 3):
        return 0, 0
    box, across = scene.panels[mark.panel].box, int(mark.horizontal)
    points = mark.pixels
    if mark.kind == "bars":
        corners = points[: len(points) // 5 * 5].reshape(-1, 5, 2)
        points = corners[:, [1, 2] if mark.horizontal else [2, 3]].mean(axis=1)[np.nan_to_num(mark.y) != 0]
    values = points[(points[:, across] >= box[across]) & (points[:, across] <= box[across + 2]), 1 - across]
    values = values[np.isfinite(values)]
    return int(((values < box[1 - across] - 1) | (values > box[3 - across] + 1)).sum()), len(values)


RULE = Rule(
    "data-clipped",
    "warning",
    "The limits of the value axis cut off data.",
    "A bar's end, or a twentieth of a series, is beyond them. Broken axes and insets pass.",
    "Nothing: the limits may be meant.",
    check,
)
