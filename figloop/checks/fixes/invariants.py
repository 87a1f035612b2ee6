"""What a fix may never change: the data, the names, and a usable picture."""

import re
from itertools import combinations

import numpy as np

from figloop.checks import geometry, label_values
from figloop.render.scene import Axis, Floats, Scene

_LEAST_AREA, _LEAST_SIDE = 0.4, 0.45


def is_kept(before: Scene, after: Scene) -> bool:
    return (
        len(before.panels) == len(after.panels)
        and len(before.legends) <= len(after.legends)
        and _has_the_same_data(before, after)
        and _words(before) <= _words(after, scales_too=True)
        and _area(after) >= _LEAST_AREA * _area(before)
        and _keeps_its_sides(before, after)
        and _stacked(after) <= _stacked(before)
    )


def _has_the_same_data(before: Scene, after: Scene) -> bool:
    if [(m.panel, m.kind, len(m.y)) for m in before.marks] != [(m.panel, m.kind, len(m.y)) for m in after.marks]:
        return False
    for old, new in zip(before.marks, after.marks, strict=True):
        letters = "yx" if old.horizontal else "xy"
        axes = [[scene.panels[old.panel].axis(letter) for letter in letters] for scene in (before, after)]
        converted = [bool(was.names) and not now.names for was, now in zip(*axes, strict=True)]
        if any(converted) and (old.guide or old.helper or old.kind == "area"):
            continue
        for was, now, axis, is_new in zip((old.x, old.y), (new.x, new.y), axes[0], converted, strict=True):
            was, now = (np.sort(was), np.sort(now)) if any(converted) else (was, now)  # A true scale has its own order.
            if not (_were_spelled(was, now, axis) if is_new else np.allclose(was, now, equal_nan=True)):
                return False
    return True


def _were_spelled(places: Floats, values: Floats, axis: Axis) -> bool:
    """Whether the values are those that the labels at these places spelled."""
    names = dict(axis.names)
    named = [names[place] for place in places.round().tolist() if place in names]
    readings = [reading for _, reading in label_values.dates(named)] + [label_values.numbers(named) or []]
    return not named or any(reading and np.isin(np.round(reading, 5), values.round(5)).all() for reading in readings)


def _words(scene: Scene, *, scales_too: bool = False) -> set[str]:
    """Every word on the figure, apart from the ticks of a scale, which may be thinned."""
    words = set()
    for text in scene.texts:
        if text.role in ("xtick", "ytick", "offset") and not scales_too:
            axis = scene.panels[text.panel or 0].axis(text.role[0])
            names = [name for _, name in axis.names]
            if text.role == "offset" or not names or label_values.numbers(names) or label_values.dates(names):
                continue
        words |= set(re.findall(r"\w+", text.content))
    return words


def _area(scene: Scene) -> float:
    return sum((panel.box[2] - panel.box[0]) * (panel.box[3] - panel.box[1]) for panel in scene.panels)


def _keeps_its_sides(before: Scene, after: Scene) -> bool:
    return all(
        new.box[side + 2] - new.box[side] >= _LEAST_SIDE * (old.box[side + 2] - old.box[side])
        for old, new in zip(before.panels, after.panels, strict=True)
        for side in (0, 1)
        if old.kind == "cartesian" and old.child is None
    )


def _stacked(scene: Scene) -> set[tuple[int, int]]:
    """Pairs of panels that lie over each other. A new layout can push one onto a panel that was placed by hand."""
    boxes = [geometry.grown(panel.box, -1) for panel in scene.panels]
    return {(a, b) for a, b in combinations(range(len(boxes)), 2) if geometry.overlap(boxes[a], boxes[b])}
