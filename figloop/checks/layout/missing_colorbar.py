from collections.abc import Iterator

import numpy as np

from figloop.checks.evidence import Evidence
from figloop.checks.part_names import in_panel
from figloop.checks.rule import Fault, Rule
from figloop.render.scene import Mark, Scene


def check(evidence: Evidence) -> Iterator[Fault]:
    scene = evidence.scene
    if scene.legends or any(panel.kind == "colorbar" for panel in scene.panels):
        return
    for mark in filter(lambda mark: _needs_a_scale(scene, mark), scene.marks):
        message = f"colours stand for values{in_panel(scene, mark.panel)}, and nothing says which: add a colour bar"
        yield Fault(mark.panel, message, scene.panels[mark.panel].box, parts=[mark])
        return


def _needs_a_scale(scene: Scene, mark: Mark) -> bool:
    panel = scene.panels[mark.panel]
    if mark.kind == "points":
        return mark.mapped and len(mark.look.colors) > 12 and panel.axis_on
    is_a_chart = panel.axis_on and any(axis.label or axis.names for axis in (panel.x, panel.y))
    cells = mark.y[np.isfinite(mark.y)]
    notes = sum(text.role == "note" and text.panel == mark.panel for text in scene.texts)
    return mark.kind == "field" and is_a_chart and len(np.unique(cells)) > 3 and notes < len(cells) / 3


RULE = Rule(
    "missing-colorbar",
    "warning",
    "A heatmap or a scatter shows values by colour, and has no colour bar.",
    "Values printed in the cells do as well. A picture, which has no axis labels, passes.",
    "Nothing: the bar needs a label that only you know.",
    check,
)
