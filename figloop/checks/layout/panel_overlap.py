from collections.abc import Iterator
from itertools import combinations

from figloop.checks import geometry
from figloop.checks.evidence import Evidence
from figloop.checks.fixes import layout, type_size
from figloop.checks.fixes.fix import Fix
from figloop.checks.fixes.target import Target
from figloop.checks.part_names import in_panel, name_texts, verb
from figloop.checks.rule import Fault, Rule
from figloop.records import Box
from figloop.render.panel_names import panel_name
from figloop.render.scene import Scene

_DEPTH_POINTS = 2.5
_AROUND = ("xtick", "ytick", "xlabel", "ylabel", "title")


def check(evidence: Evidence) -> Iterator[Fault]:
    scene = evidence.scene
    framed = {
        place: panel.box
        for place, panel in enumerate(scene.panels)
        if panel.child is None and panel.kind == "cartesian" and panel.axis_on
        if panel.group == place and scene.marks_by_group[place]
    }
    # Panels that were put over each other, as in a ridge plot or an inset, are meant to share their room.
    stacked = {
        place for pair in combinations(framed, 2) if _cuts(scene, *map(framed.__getitem__, pair)) for place in pair
    }
    for one, other in combinations(sorted(stacked), 2):
        if _collide(scene, one, other):
            message = f"the panels {panel_name(scene, one)} and {panel_name(scene, other)} collide: move them apart"
            yield Fault(
                (one, other), message, geometry.overlap(framed[one], framed[other]), _fixes, parts=[scene.panels[other]]
            )
    apart = {place: box for place, box in framed.items() if place not in stacked}
    intruders = [
        (text, place)
        for text in (geometry.visible_texts(scene) if len(apart) > 1 else ())
        if text.role in _AROUND and text.panel is not None and scene.panels[text.panel].group in apart
        for place, box in apart.items()
        if place != scene.panels[text.panel].group and scene.panels[place].spines and _cuts(scene, text.box, box)
    ]
    if intruders:
        first, victim = intruders[0]
        texts = [text for text, _ in intruders if (text.role, text.panel) == (first.role, first.panel)]
        more = ", and others do the like" if len(intruders) > len(texts) else ""
        message = (
            f"the {name_texts(texts)}{in_panel(scene, first.panel)} {verb(texts, 'prints', 'print')} inside panel "
            f"{panel_name(scene, victim)}{more}: make room between the panels"
        )
        yield Fault(None, message, geometry.union(text.box for text in texts), _fixes, texts=texts)


def _collide(scene: Scene, one: int, other: int) -> bool:
    """Two framed panels of like size, each with its own ticks, of which neither lies within the other."""
    boxes = [scene.panels[place].box for place in (one, other)]
    if (part := geometry.overlap(*boxes)) is None or not _cuts(scene, *boxes):
        return False
    shared, small, large = sorted((box[2] - box[0]) * (box[3] - box[1]) for box in (part, *boxes))
    ticks = {(text.panel, text.role) for text in scene.texts}
    are_whole = all(scene.panels[e].spines and {(e, "xtick"), (e, "ytick")} <= ticks for e in (one, other))
    return are_whole and shared < 0.5 * small and large < 2.5 * small


def _cuts(scene: Scene, one: Box, other: Box) -> bool:
    part = geometry.overlap(one, other)
    return part is not None and min(part[2] - part[0], part[3] - part[1]) > _DEPTH_POINTS * scene.point


def _fixes(target: Target) -> Iterator[Fix]:
    yield from type_size.shrunk(target)
    yield from layout.relayouts(target)
    yield from layout.enlargements(target)


RULE = Rule(
    "panel-overlap",
    "error",
    "The ticks, labels or title of one panel print inside another, or two panels collide.",
    "Insets, twin axes and panels that were laid over each other on purpose pass.",
    "Makes room with a layout engine.",
    check,
)
