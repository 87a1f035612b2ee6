from collections.abc import Iterator

from figloop.checks.evidence import Evidence
from figloop.checks.fixes import layout, ticks, type_size
from figloop.checks.fixes.fix import Fix
from figloop.checks.fixes.target import Target
from figloop.checks.part_names import in_panel
from figloop.checks.rule import Fault, Rule

_SMALL_SHARE, _SMALL_POINTS, _TINY_SHARE = 0.3, 90, 0.15


def check(evidence: Evidence) -> Iterator[Fault]:
    scene = evidence.scene
    for group, marks in scene.marks_by_group.items():
        panel = scene.panels[group]
        if panel.room is None or panel.kind != "cartesian" or not marks:
            continue
        for side, word in enumerate(("wide", "high")):
            length = (panel.box[side + 2] - panel.box[side]) / scene.point
            share = length / max(1, 72 * scene.inches[side] * panel.room[side])
            if share < _TINY_SHARE or (share < _SMALL_SHARE and length < _SMALL_POINTS):
                message = (
                    f"the plot{in_panel(scene, group)} is only {length / 72 * 25.4:.0f} mm {word}, {share:.0%} of its "
                    "room: shorten or shrink the texts around it, or enlarge the figure"
                )
                yield Fault(None, message, panel.box, _fixes, parts=[panel])
                return


def _fixes(target: Target) -> Iterator[Fix]:
    yield from type_size.shrunk(target)
    labels = [text for text in target.scene.texts if text.role == "ytick" and text.panel == 0]
    yield from ticks.wrapped(target, labels, 0.3 * target.scene.size[0]) if labels else ()
    yield from layout.enlargements(target)


RULE = Rule(
    "cramped-plot",
    "error",
    "Labels and legends squeeze a panel to a sliver.",
    f"Its width or height is under {_TINY_SHARE:.0%} of its cell in the grid, or under {_SMALL_SHARE:.0%} and 32 mm. "
    "Panels that are narrow by their ratios or their aspect pass.",
    "Shrinks oversized type, wraps long labels, or enlarges the figure.",
    check,
)
