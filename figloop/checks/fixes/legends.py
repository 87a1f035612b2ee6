"""Fixes that move a legend."""

from collections.abc import Iterator

from figloop.checks import geometry
from figloop.checks.fixes import layout
from figloop.checks.fixes.fix import Fix
from figloop.checks.fixes.target import Target
from figloop.checks.occlusion import covered_marks
from figloop.records import Box
from figloop.render.scene import Legend, Panel

# From left to right and from top to bottom of the room in a panel.
_SPOTS = {
    "upper right": (1, 0), "upper left": (0, 0), "lower right": (1, 1), "lower left": (0, 1),
    "center right": (1, 0.5), "center left": (0, 0.5), "upper center": (0.5, 0), "lower center": (0.5, 1),
}  # fmt: skip
_PAD_POINTS = 5


def relocations(target: Target, legend: Legend) -> Iterator[Fix]:
    """A free spot in the panel, else beside it, else below it."""
    if target.constraints.legend_place or not target.scene.panels:
        return
    scene, name = target.scene, target.legend(legend)
    frames = {panel.group for panel in scene.panels if panel.kind != "colorbar"}
    home = legend.panel if legend.panel is not None else min(frames) if len(frames) == 1 else None
    if home is not None:
        whole_panel = "None" if legend.panel is not None else f"{target.panel(home)}.bbox"
        for spot in _free_spots(target, legend, scene.panels[home])[:2]:
            anchor = f"{name}.set_bbox_to_anchor({whole_panel})"
            if legend.panel is None:
                anchor = f"{name}.set_bbox_to_anchor((0, 0, 1, 1), transform={target.panel(home)}.transAxes)"
            yield Fix("move the legend to a free corner", [f'{name}.set_loc("{spot}")', anchor])
    if legend.panel is None:
        yield from _beside_the_figure(target, legend)
    else:
        yield from _beside_the_panel(target, legend, scene.panels[legend.panel])


def _free_spots(target: Target, legend: Legend, panel: Panel) -> list[str]:
    scene = target.scene
    left, top, right, bottom = geometry.grown(panel.box, -_PAD_POINTS * scene.point)
    width, height = legend.box[2] - legend.box[0], legend.box[3] - legend.box[1]
    if width > right - left or height > bottom - top or panel.kind != "cartesian" or not panel.axis_on:
        return []
    others = [text.box for text in scene.texts if text.legend is None]
    others += [other.box for other in scene.legends if other is not legend]
    others += [other.box for other in scene.panels if other.group != panel.group]

    def is_free(across: float, down: float) -> bool:
        x, y = left + across * (right - left - width), top + down * (bottom - top - height)
        box: Box = geometry.grown((x, y, x + width, y + height), 2 * scene.point)
        return not covered_marks(scene, box, any_touch=True) and not any(
            geometry.overlap(box, other) for other in others
        )

    return [spot for spot, place in _SPOTS.items() if is_free(*place)]


def _beside_the_panel(target: Target, legend: Legend, panel: Panel) -> Iterator[Fix]:
    scene, name = target.scene, target.legend(legend)
    left, top, right, bottom = panel.box
    twins = [index for index, other in enumerate(scene.panels) if other.group == panel.group]
    around = [text.box for text in scene.texts if text.panel in twins and text.role != "title"]
    reach = geometry.union([panel.box, *around])
    width, height = legend.box[2] - legend.box[0], legend.box[3] - legend.box[1]
    # The panel shrinks to make room, so the labels that the legend must clear take a larger share of it.
    beside = 1.01 + (reach[2] - right) / max(right - left - width, 0.3 * (right - left), 1)
    below = -0.02 - (reach[3] - bottom) / max(bottom - top - height, 0.3 * (bottom - top), 1)
    places = [("beside", "upper left", (round(beside, 2), 1)), ("below", "upper center", (0.5, round(below, 2)))]
    for word, spot, anchor in places[:: -1 if width > 0.45 * (right - left) and width > 2 * height else 1]:
        lines = [f'{name}.set_loc("{spot}")', f"{name}.set_bbox_to_anchor({anchor})"]
        yield Fix(f"move the legend {word} the panel", lines, True, layout.free_part(target))


def _beside_the_figure(target: Target, legend: Legend) -> Iterator[Fix]:
    scene, name = target.scene, target.legend(legend)
    margin = 2 * _PAD_POINTS * scene.point
    width = (legend.box[2] - legend.box[0] + margin) / (scene.inches[0] * scene.dpi)
    height = (legend.box[3] - legend.box[1] + margin) / (scene.inches[1] * scene.dpi)
    places = [("beside", "center right", (0.0, 0.0, 1 - width, 1.0)), ("below", "lower center", (0, height, 1, 1))]
    for word, spot, rect in places[:: -1 if width > height else 1]:
        outside = spot.replace("center right", "right center") if scene.constrained else spot
        lines = [
            f'{name}.set_loc("{"outside " if scene.constrained else ""}{outside}")',
            f"{name}.set_bbox_to_anchor(None)",
        ]
        yield Fix(f"move the legend {word} the panels", lines, True, rect)
