import re
from collections.abc import Iterator

import numpy as np

from figloop.checks import geometry
from figloop.checks.evidence import Evidence
from figloop.checks.part_names import in_panel
from figloop.checks.rule import Fault, Rule
from figloop.render import pictures
from figloop.render.scene import Mark, Scene
from figloop.text import quoted

_FAILURE = r"\b(could ?n[o']t|cannot|can't|unable to|failed to|not found)\b|\berror:|\berror (loading|reading)"
_ABSENCE = r"\bno (\w+ ){0,2}(data|rows|records)\b|\b(not available|unavailable)\b"


def check(evidence: Evidence) -> Iterator[Fault]:
    scene = evidence.scene
    for group, marks in scene.marks_by_group.items():
        if _is_framed_and_known(scene, group) and (cause := _why_empty(scene, group, marks)):
            name = in_panel(scene, group).removeprefix(" in ") or "the panel"
            yield Fault(
                group, f"{name} shows no data: {cause}", scene.panels[group].box, parts=[*marks, scene.panels[group]]
            )
        elif not marks and not scene.panels[group].unknown and (excuse := _excuse(scene, group)):
            yield Fault(group, f"a panel only says {quoted(excuse)}: correct what failed", scene.panels[group].box)
    is_framed = any(_is_framed_and_known(scene, group) for group in scene.marks_by_group)
    if not is_framed and not scene.texts and pictures.is_one_color(evidence.png):
        yield Fault(None, "the picture is blank: draw in it")
    elif not scene.panels and (excuse := _excuse(scene, None)):
        yield Fault(None, f"the figure only says {quoted(excuse)}: correct what failed")


def _excuse(scene: Scene, group: int | None) -> str | None:
    """Words in place of a figure that could not be drawn. Among panels with data, one may truly have none."""
    own = [text for text in scene.texts if text.panel is None or scene.panels[text.panel].group == group]
    words = [text.content for text in own if text.role in ("note", "caption", "title" if not scene.marks else "")]
    pattern = _FAILURE if scene.marks else f"{_FAILURE}|{_ABSENCE}"
    return next((word for word in words if re.search(pattern, word, re.IGNORECASE)), None) if len(words) < 4 else None


def _is_framed_and_known(scene: Scene, group: int) -> bool:
    members = {index: panel for index, panel in enumerate(scene.panels) if panel.group == group}
    if any(panel.unknown or panel.kind not in ("cartesian", "polar") for panel in members.values()):
        return False
    has_ticks = any(text.panel in members and text.role in ("xtick", "ytick") for text in scene.texts)
    return any(panel.axis_on and (panel.spines or has_ticks) for panel in members.values())


def _why_empty(scene: Scene, group: int, marks: list[Mark]) -> str | None:
    data = [mark for mark in marks if not mark.guide]
    if any(geometry.is_in_view(scene, mark) for mark in data):
        return None
    if not data:
        return None if marks or _has_other_content(scene, group) else "draw in it, or switch it off"
    if not any(np.isfinite(mark.pixels).all(axis=1).any() for mark in data):
        return "its values are all missing, or no rows are left; check the filters and conversions"
    if any(geometry.inside(mark.pixels, scene.panels[group].box).any() for mark in data):
        return "its line has no two points in a row to join; give it markers, or drop the missing values"
    return "its axis limits leave all the data out; correct or remove them"


def _has_other_content(scene: Scene, group: int) -> bool:
    """A panel may be there to hold words, a legend or other panels."""
    box = scene.panels[group].box
    words = [text.box for text in scene.texts if text.role in ("note", "legend", "other", "caption")]
    held = [
        panel.box for panel in scene.panels if panel.group != group and geometry.overlap(panel.box, box) == panel.box
    ]
    return bool(held) or any(geometry.overlap(word, box) for word in words)


RULE = Rule(
    "empty-plot",
    "error",
    "A framed panel shows no data.",
    "Nothing was drawn in it, all its values are missing, or its limits leave them out. "
    "A blank picture counts, as does a panel that only says that something failed. Any other panel that is "
    "switched off, or that has only words or a legend, is no fault.",
    "Nothing: what belongs in the panel is a decision for you or the coder.",
    check,
)
