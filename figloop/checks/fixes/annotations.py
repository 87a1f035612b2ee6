"""Fixes for annotations that collide."""

import math
from collections.abc import Iterator

import numpy as np
import shapely

from figloop.checks import geometry
from figloop.checks.crossings import crossing
from figloop.checks.fixes import layout, leaders, text_style
from figloop.checks.fixes.fix import Fix
from figloop.checks.fixes.target import Target
from figloop.records import Box
from figloop.render.scene import Scene, Text
from figloop.render.series import is_data

_FARTHEST_LINES = 2.6  # Beyond this a label would no longer seem to belong to its point.
_MOST_MOVED = 12


def separated(target: Target, panel: int, crowded: list[Text]) -> Iterator[Fix]:
    scene = target.scene
    notes = [text for text in scene.texts if text.role == "note" and text.panel == panel]
    kinds = {mark.kind for mark in scene.marks if mark.panel == panel}
    if "wedge" in kinds:
        yield from _pie_labels_to_legend(target, panel, notes)
    in_cells = bool(kinds & {"bars", "field"}) and len(crowded) > 2
    if not in_cells:
        yield from nudged(target, crowded)
        yield from leaders.with_leaders(target, crowded)
    sizes = [size for size in (8, 7, 6) if target.min_font_size <= size and _breathe_at(target, crowded, size)]
    alike = [note for note in notes if note.size in {text.size for text in crowded}]
    smaller = [Fix("make the annotations smaller", text_style.restyled(target, alike, fontsize=size)) for size in sizes]
    yield from (
        [] if target.constraints.font_size else [fix for fix, size in zip(smaller, sizes, strict=True) if size > 6]
    )
    if in_cells and any(mark.kind == "bars" and not mark.horizontal for mark in scene.marks if mark.panel == panel):
        yield from _upright(target, panel, alike)
    yield from [] if target.constraints.font_size else smaller[-1:]
    if in_cells:
        yield from nudged(target, crowded)
    yield from layout.enlargements(target)


def _breathe_at(target: Target, crowded: list[Text], size: float) -> bool:
    """Whether they would have gaps between them at this size. Labels that only just miss each other run together."""

    def shrunk(text: Text) -> Text:
        centre = text.outlines.mean(axis=(0, 1))
        return text.model_copy(update={"outlines": centre + (text.outlines - centre) * size / text.size})

    is_smaller = size < min(text.size for text in crowded)
    return is_smaller and not len(geometry.colliding(list(map(shrunk, crowded)), -2 * target.scene.point))


def nudged(target: Target, crowded: list[Text]) -> Iterator[Fix]:
    """Move each by the least that frees it."""
    scene = target.scene
    movable = [text for text in crowded if text.role in ("note", "caption") and text.anchor is not None]
    taken = [text.box for text in scene.texts if text not in movable] + [legend.box for legend in scene.legends]
    lines = []
    for text in sorted(movable, key=lambda text: -text.box[1]):
        shift = _least_shift(target, text, taken)
        if shift is None:
            return
        taken.append(_shifted(text.box, shift))
        lines += text_style.moved(target, text, *shift) if any(shift) else []
    if 0 < len(lines) <= _MOST_MOVED:
        yield Fix("move the annotations apart", lines)


def _shifted(box: Box, shift: tuple[float, float]) -> Box:
    return box[0] + shift[0], box[1] + shift[1], box[2] + shift[0], box[3] + shift[1]


def _least_shift(target: Target, text: Text, taken: list[Box]) -> tuple[float, float] | None:
    scene = target.scene
    line = text.size * scene.point
    steps = [step * line * _FARTHEST_LINES / 10 for step in range(-10, 11)]
    frame: Box = (0, 0, *scene.size)
    if text.panel is not None and geometry.overlap(text.box, scene.panels[text.panel].box) == text.box:
        frame = scene.panels[text.panel].box
    near = [box for box in taken if geometry.overlap(box, geometry.grown(text.box, 4 * line))]
    for shift in sorted(
        ((x, y) for x in steps for y in steps), key=lambda offset: math.hypot(1.5 * offset[0], offset[1])
    ):
        box = _shifted(text.box, shift)
        spaced = geometry.grown(box, 1.5 * scene.point if any(shift) else 0)
        if geometry.overlap(box, frame) != box or any(geometry.overlap(spaced, other) for other in near):
            continue
        is_clear = not crossing(scene, text, text.outlines + shift)
        if is_clear and (not any(shift) or _stays_with_its_mark(scene, text, shift)):
            return shift
    return None


def _stays_with_its_mark(scene: Scene, text: Text, shift: tuple[float, float]) -> bool:
    """A reader gives a label to the slice that it is on, the bar that it is over, or the nearest point."""
    if text.has_arrow:
        return True
    before = np.array([text.box[0] + text.box[2], text.box[1] + text.box[3]]) / 2
    marks = [mark for mark in scene.marks if mark.panel == text.panel and is_data(mark)]
    for mark in marks:
        if mark.kind == "wedge" and (rim := mark.pixels[np.isfinite(mark.pixels).all(axis=1)]).size > 6:
            wedge, letters = shapely.Polygon(rim).buffer(0), shapely.Polygon(text.outlines[0] + shift)
            shares = [
                wedge.intersection(shape).area / letters.area for shape in (shapely.Polygon(text.outlines[0]), letters)
            ]
            if max(shares) > 0 and min(shares) < 0.9:
                return False
        if mark.kind == "bars":
            side, corners = int(mark.horizontal), geometry.bar_corners(mark)
            low, high = corners.min(axis=1), corners.max(axis=1)
            was, now = ((low <= place) & (place <= high) for place in (before, before + shift))
            if (was[:, side] != now[:, side]).any() or (
                now.all(axis=1) & ~was.all(axis=1) & was.all(axis=1).any()
            ).any():
                return False
    points = np.concatenate([np.empty((0, 2)), *(e.pixels for e in marks if e.kind == "points" or e.look.marker)])
    if text.target is None or not len(points):
        return True
    own = np.nan_to_num(np.hypot(*(points - text.target).T), nan=np.inf)
    box = _shifted(text.box, shift)
    gaps = np.nan_to_num(np.hypot(*(points - np.clip(points, box[:2], box[2:])).T), nan=np.inf)
    is_a_label = own.min() < 1.5 * text.size * scene.point
    return not is_a_label or bool(gaps[own.argmin()] <= min(gaps.min() + scene.point, 1.2 * text.size * scene.point))


def _upright(target: Target, panel: int, labels: list[Text]) -> Iterator[Fix]:
    axes, box = target.panel(panel), target.scene.panels[panel].box
    low, high = target.scene.panels[panel].y.limits
    lines = text_style.restyled(target, labels, rotation=90)
    reach = min(label.box[3] - text_style.length(label) for label in labels) - 6 * target.scene.point
    if reach < box[1] and target.scene.panels[panel].y.scale == "linear" and not target.constraints.axis_range:
        longest = max(map(text_style.length, labels)) + 10 * target.scene.point
        tallest = box[3] - min(label.box[3] for label in labels)
        growth = tallest / max(box[3] - box[1] - longest, 1)
        lines.append(f"{axes}.set_ylim(top={float(f'{low + (high - low) * growth * 1.02:.3g}'):g})")
    yield Fix("turn the bar labels upright", lines)


def _pie_labels_to_legend(target: Target, panel: int, notes: list[Text]) -> Iterator[Fix]:
    """Thin slices have no room for labels wherever those are put."""
    wedges = [mark for mark in target.scene.marks if mark.panel == panel and mark.kind == "wedge"]
    if len(notes) not in (len(wedges), 2 * len(wedges)) or any(
        legend.panel == panel for legend in target.scene.legends
    ):
        return
    axes = target.panel(panel)
    names = {wedge.label for wedge in wedges}
    shares = [note.place or 0 for note in notes if note.content not in names]
    if len(notes) == len(wedges) and shares:
        return
    labels = f"[wedge.get_label() for wedge in {axes}.patches]"
    if len(shares) == len(wedges) > 1:
        texts = f"{axes}.texts[{shares[0]}::{shares[1] - shares[0]}]".replace("::1]", ":]")
        labels = f'[f"{{wedge.get_label()}} ({{share.get_text()}})" for wedge, share in zip({axes}.patches, {texts})]'
    variable = target.variable("slice_names")
    lines = [
        f"{variable} = {labels}",
        f'{axes}.legend({axes}.patches, {variable}, loc="center left", bbox_to_anchor=(0.95, 0.5), frameon=False)',
        f"plt.setp({axes}.texts, visible=False)",
    ]
    yield Fix("name the slices in a legend", lines, True, layout.free_part(target))
