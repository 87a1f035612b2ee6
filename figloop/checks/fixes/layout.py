"""Fixes that make room."""

import ast
from collections.abc import Iterator

from figloop.checks.fixes.fix import WHOLE, Fix, Rect
from figloop.checks.fixes.target import Target
from figloop.editing.source import called

_MARGIN_POINTS = 6


def relayouts(target: Target) -> Iterator[Fix]:
    if not target.scene.constrained:
        yield Fix("make room for the labels", relayout=True, room=free_part(target))
        # tight_layout gives up on some grids and colour bars, which the other engine can handle.
        yield Fix("make room for the labels", [f'{target.figure}.set_layout_engine("constrained")'])


def free_part(target: Target) -> Rect:
    """What the figure's own captions and legends leave, since tight_layout does not see them."""
    scene = target.scene
    width, height = scene.size
    boxes = [text.box for text in scene.texts if text.role == "caption"]
    boxes += [legend.box for legend in scene.legends if legend.panel is None]
    margin = _MARGIN_POINTS * scene.point / 2
    left, bottom, right, top = WHOLE
    for box in boxes:
        lies_flat = box[2] - box[0] > 2 * (box[3] - box[1])
        if lies_flat and box[1] > 0.8 * height:
            bottom = max(bottom, 1 - (box[1] - margin) / height)
        elif lies_flat and box[3] < 0.2 * height:
            top = min(top, 1 - (box[3] + margin) / height)
        elif box[0] > 0.7 * width:
            right = min(right, (box[0] - margin) / width)
        elif box[2] < 0.1 * width:
            left = max(left, (box[2] + margin) / width)
    return left, bottom, right, top


def enlargements(target: Target, *, wider: bool = True, higher: bool = True) -> Iterator[Fix]:
    """The last resort, and never where the user named a size."""
    width, height = target.scene.inches
    for factor in () if target.constraints.size else (1.25, 1.6, 2.2):
        size = f"{round(width * (factor if wider else 1), 1):g}, {round(height * (factor if higher else 1), 1):g}"
        yield Fix("enlarge the figure", [f"{target.figure}.set_size_inches({size})"], True, free_part(target))


def tight_box(target: Target) -> Iterator[Fix]:
    """Lets the saved image grow around whatever sticks out."""
    if target.constraints.size:
        return
    description = "save everything that sticks out"
    nodes = ast.walk(target.statement) if target.statement else ()
    saves = [node for node in nodes if isinstance(node, ast.Call) and called(node) == "savefig"]
    if saves:
        yield Fix(description, edits=[target.source.set_keyword(saves[0], "bbox_inches", '"tight"')])
    else:
        yield Fix(description, ['plt.rcParams["savefig.bbox"] = "tight"'])
