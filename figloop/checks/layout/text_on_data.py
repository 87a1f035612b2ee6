from collections.abc import Iterator
from functools import partial

from figloop.checks import geometry
from figloop.checks.crossings import crossing
from figloop.checks.evidence import Evidence
from figloop.checks.fixes import annotations, leaders
from figloop.checks.fixes.fix import Fix
from figloop.checks.fixes.target import Target
from figloop.checks.occlusion import plate_of
from figloop.checks.part_names import by_kind, in_panel, name_mark, name_texts
from figloop.checks.rule import Fault, Rule
from figloop.render.scene import Mark, Scene, Text
from figloop.render.series import is_data

_MOST_TEXTS, _MOST_MARKS = 300, 400
_FEW_POINTS = 3


def check(evidence: Evidence) -> Iterator[Fault]:
    scene = evidence.scene
    notes = [text for text in geometry.visible_texts(scene) if text.role in ("note", "caption")][:_MOST_TEXTS]
    bare = [note for note in notes if not (note.haloed or note.boxed or geometry.is_watermark(note))]
    if len(scene.marks) > _MOST_MARKS:
        return
    crossed = {text: marks for text in bare if len(text.content.strip()) > 1 and (marks := crossing(scene, text))}
    for subject, texts in by_kind(list(crossed)).items():
        mark = crossed[texts[0]][0]
        message = (
            f"{'an error bar' if mark.helper else name_mark(scene, mark)} runs through the {name_texts(texts)}"
            f"{in_panel(scene, texts[0].panel)}: move the text clear of it"
        )
        yield Fault(subject, message, geometry.union(text.box for text in texts), partial(_fixes, texts), texts=texts)
    covering = {text: marks for text in notes if text.boxed and (marks := _points_under(scene, text))}
    for subject, texts in by_kind(list(covering)).items():
        message = (
            f"the box behind the {name_texts(texts)}{in_panel(scene, texts[0].panel)} hides points of "
            f"{name_mark(scene, covering[texts[0]][0])}: move the text clear of them"
        )
        box = geometry.union(text.box for text in texts)
        yield Fault(("boxed", subject), message, box, partial(_fixes, texts), texts=texts)


def _points_under(scene: Scene, text: Text) -> list[Mark]:
    """The scatters of which its box hides points, if those are more than the one or two that it may label."""
    hidden = {}
    for mark in scene.marks:
        plate = geometry.overlap(plate_of(scene, text), scene.panels[mark.panel].box)
        if plate and mark.kind == "points" and is_data(mark):
            hidden[mark] = int(geometry.inside(mark.pixels, plate).sum())
    return [mark for mark, count in hidden.items() if count] if sum(hidden.values()) >= _FEW_POINTS else []


def _fixes(texts: list[Text], target: Target) -> Iterator[Fix]:
    yield from annotations.nudged(target, texts)
    yield from leaders.with_leaders(target, texts)


RULE = Rule(
    "text-on-data",
    "error",
    "A line, an error bar or a crowd of markers runs through an annotation, or its box hides points.",
    "Thin or faint lines, a line that only grazes the letters, and a line behind a box or a halo pass. A box "
    "may hide two points, such as the one that it labels.",
    "Moves the text to the nearest free place by the same mark, with a leader line if that is far.",
    check,
)
