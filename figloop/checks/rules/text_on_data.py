from collections.abc import Iterator
from functools import partial

from figloop.checks import geometry
from figloop.checks.crossings import crossing
from figloop.checks.evidence import Evidence
from figloop.checks.fixes import annotations, leaders, text_style
from figloop.checks.fixes.fix import Fix
from figloop.checks.fixes.target import Target
from figloop.checks.part_names import by_kind, in_panel, name_mark, name_texts
from figloop.checks.rule import Fault, Rule
from figloop.render.scene import Text

_MOST_TEXTS, _MOST_MARKS = 300, 400


def check(evidence: Evidence) -> Iterator[Fault]:
    scene = evidence.scene
    notes = [each for each in geometry.visible_texts(scene) if each.role in ("note", "caption")][:_MOST_TEXTS]
    bare = [each for each in notes if not (each.haloed or each.boxed or geometry.is_watermark(each))]
    if len(scene.marks) > _MOST_MARKS:
        return
    crossed = {text: marks for text in bare if len(text.content.strip()) > 1 and (marks := crossing(scene, text))}
    for subject, texts in by_kind(list(crossed)).items():
        mark = crossed[texts[0]][0]
        message = (
            f"{'an error bar' if mark.helper else name_mark(scene, mark)} runs through the {name_texts(texts)}"
            f"{in_panel(scene, texts[0].panel)}: move the text clear of it"
        )
        yield Fault(subject, message, geometry.union(each.box for each in texts), partial(_fixes, texts), texts=texts)


def _fixes(texts: list[Text], target: Target) -> Iterator[Fix]:
    yield from annotations.nudged(target, texts)
    yield from leaders.with_leaders(target, texts)
    yield from text_style.boxed(target, texts)


RULE = Rule(
    "text-on-data",
    "error",
    "A line, an error bar or a crowd of markers runs through an annotation.",
    "Thin or faint lines, a line that only grazes the letters, and a text with a box or a halo pass.",
    "Moves the text to the nearest free place by the same mark, with a leader line if that is far.",
    check,
)
