"""Puts a box that the user drew into words, for the critics and for a coder that sees no picture."""

import numpy as np

from figloop.checks import geometry
from figloop.records import Box
from figloop.render.scene import Axis, Floats, Mark, Panel, Scene
from figloop.render.series import Series, series_in
from figloop.text import listing, quoted

_MOST_THINGS, _MOST_VALUES = 12, 3
_ROLES = {
    "xtick": "x tick label",
    "ytick": "y tick label",
    "xlabel": "x axis label",
    "ylabel": "y axis label",
    "title": "title",
    "suptitle": "title",
    "legend": "legend entry",
}


def pointed_at(box: Box, size: tuple[int, int], scene: Scene | None) -> str:
    left, top, right, bottom = (edge / side for edge, side in zip(box, size * 2, strict=True))
    where = (
        f"The user marked the region {left:.0%} to {right:.0%} from the left and {top:.0%} to {bottom:.0%} from the top"
    )
    things = _things(box, scene) if scene else []
    return where + (f", which holds {listing(things, _MOST_THINGS)}" if things else "")


def _things(box: Box, scene: Scene) -> list[str]:
    if scene.shapes is not None:
        shapes = [
            shape for shape in scene.shapes if (own := geometry.extent(shape.outline)) and geometry.overlap(own, box)
        ]
        return [f"the {shape.tag} {quoted(shape.id or shape.content)}" for shape in reversed(shapes)]
    texts: dict[str, list[str]] = {}
    for text in geometry.visible_texts(scene):
        if geometry.overlap(text.box, box):
            texts.setdefault(_ROLES.get(text.role, "text"), []).append(quoted(text.content))
    things = [f"the {role} {listing(contents, 3)}" for role, contents in texts.items()]
    things += [_part_of(series, scene, box) for series in series_in(scene)]
    pies = [scene.panels[mark.panel] for mark in scene.marks if mark.kind == "wedge"]
    for panel in scene.panels:
        if panel.kind == "cartesian" and panel not in pies and (part := geometry.overlap(panel.box, box)):
            things += [_data_range(panel, part)]
    return list(dict.fromkeys(filter(None, things)))


def _part_of(series: Series, scene: Scene, box: Box) -> str:
    """Empty if none of it shows in the box."""
    mark, name = series.mark, quoted(series.name)
    if mark.kind == "wedge":
        wedges = [own for own in scene.marks if own.panel == mark.panel and own.kind == "wedge"]
        slices = [quoted(label) for label, wedge in zip(series.x_text, wedges, strict=False) if _touches(wedge, box)]
        return f"the slice {listing(slices, _MOST_VALUES)}" if slices else ""
    if (in_view := geometry.overlap(scene.panels[mark.panel].box, box)) is None:
        return ""
    if mark.kind == "bars" and len(mark.pixels) == 5 * len(series.x):
        extents = map(geometry.extent, mark.pixels.reshape(-1, 5, 2))
        places = [place for place, extent in enumerate(extents) if extent and geometry.overlap(extent, in_view)]
        labels = [quoted(series.x_text[place]) for place in places]
        return f"the bar at {listing(labels, _MOST_VALUES)} of the series {name}" if places else ""
    if mark.kind in ("line", "points") and len(mark.pixels) == len(series.x):
        places = np.flatnonzero(geometry.inside(mark.pixels, in_view)).tolist()
        if 0 < len(places) <= _MOST_VALUES:
            points = (f"({_rounded(series.x_text[place])}, {_rounded(series.y_text[place])})" for place in places)
            return f"the point {listing(points)} of the series {name}"
    return f"part of the series {name}" if mark.kind != "field" and _touches(mark, in_view) else ""


def _touches(mark: Mark, box: Box) -> bool:
    if geometry.inside(mark.pixels, box).any():
        return True
    is_crossed = mark.kind != "points" and geometry.length_inside(mark.pixels, box) > 0
    centre = (box[0] + box[2]) / 2, (box[1] + box[3]) / 2
    return is_crossed or (mark.kind in ("wedge", "area") and geometry.contains(mark.pixels, centre))


def _rounded(value: str) -> str:
    """To what the picture shows, since a column may be private."""
    try:
        return f"{float(f'{float(value):.4g}'):.12g}"
    except ValueError:
        return quoted(value)


def _values_at(shares: Floats, axis: Axis) -> Floats | None:
    """At these shares of its length. None on a scale that is neither linear nor logarithmic."""
    start, end = axis.limits
    if not np.isfinite(axis.limits).all():
        return None
    if axis.scale == "log" and min(start, end) > 0:
        return np.asarray(start * (end / start) ** shares)
    return start + shares * (end - start) if axis.scale == "linear" else None


def _data_range(panel: Panel, part: Box) -> str:
    left, top, right, bottom = panel.box
    shares = {
        "x": (np.array([part[0], part[2]]) - left) / (right - left),
        "y": (bottom - np.array([part[3], part[1]])) / (bottom - top),
    }
    ranges = []
    for letter, share in shares.items():
        axis = panel.axis(letter)
        if (ends := _values_at(share, axis)) is None:
            continue
        low, high = sorted(ends)
        if axis.kind == "date":
            ranges.append(f"{letter} from {np.datetime64(int(low), 'D')} to {np.datetime64(int(high), 'D')}")
        elif axis.kind == "number":
            ranges.append(f"{letter} from {low:.4g} to {high:.4g}")
        elif names := [quoted(name) for place, name in axis.names if low - 0.4 <= place <= high + 0.4]:
            ranges.append(f"{letter} at {listing(names)}")
    where = f" in the panel {quoted(panel.title)}" if panel.title else ""
    return f"the plot area{where} with {', '.join(ranges)}" if ranges else ""
