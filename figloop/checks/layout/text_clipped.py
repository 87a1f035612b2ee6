from collections.abc import Iterator
from functools import partial

from figloop.checks import geometry
from figloop.checks.evidence import Evidence
from figloop.checks.fixes import layout, legends, text_style, ticks, type_size
from figloop.checks.fixes.fix import Fix
from figloop.checks.fixes.target import Target
from figloop.checks.part_names import by_kind, in_panel, name_texts, verb
from figloop.checks.rule import Fault, Rule
from figloop.records import Box
from figloop.render.scene import Legend, Scene, Text

_EDGES = ("left", "top", "right", "bottom")
_TEXT_POINTS, _LEGEND_POINTS = 1.2, 3.0
_REMEDIES = {"plot": "make room with a layout engine, or wrap or move", "drawing": "move or shrink"}


def check(evidence: Evidence) -> Iterator[Fault]:
    scene = evidence.scene
    clipped = [text for text in scene.texts if text.legend is None and _is_clipped(scene, text)]
    for subject, texts in by_kind(clipped).items():
        box = geometry.union(text.box for text in texts)
        message = (
            f"the {name_texts(texts)}{in_panel(scene, texts[0].panel)} {verb(texts, 'runs', 'run')} off the "
            f"{_edge(scene, box)} edge of the image: {_REMEDIES[scene.medium]} {verb(texts, 'it', 'them')}"
        )
        yield Fault(subject, message, box, partial(_text_fixes, texts), texts=texts)
    for index, legend in enumerate(scene.legends):
        if max(_overhang(scene, legend.box)) > _LEGEND_POINTS * scene.point:
            where = f"{in_panel(scene, legend.panel)} runs off the {_edge(scene, legend.box)} edge of the image"
            yield Fault(
                index,
                f"the legend{where}: make room for it or move it",
                legend.box,
                partial(_legend_fixes, legend),
                parts=[legend],
            )


def _overhang(scene: Scene, box: Box) -> list[float]:
    return [-box[0], -box[1], box[2] - scene.size[0], box[3] - scene.size[1]]


def _edge(scene: Scene, box: Box) -> str:
    overhang = _overhang(scene, box)
    return _EDGES[overhang.index(max(overhang))]


def _is_clipped(scene: Scene, text: Text) -> bool:
    box = text.box if text.clip is None else geometry.overlap(text.box, text.clip)
    if box is None or max(_overhang(scene, box)) <= _TEXT_POINTS * scene.point:
        return False
    if text.color[3] == 0 or geometry.is_watermark(text):
        return False
    if geometry.overlap(box, (0, 0, *scene.size)):
        return True
    # Wholly outside. A note on data beyond the limits is not missed, nor the ticks of a panel that fills the image.
    if text.role in ("xtick", "ytick", "offset", "other"):
        return False
    return not text.stray and (text.role != "note" or text.anchor is not None)


def _text_fixes(texts: list[Text], target: Target) -> Iterator[Fix]:
    scene, first = target.scene, texts[0]
    free = layout.free_part(target)
    yield from type_size.shrunk(target)
    upright = 45 < first.rotation % 180 < 135
    span = scene.size[1] if upright else scene.size[0]
    if first.panel is not None and first.role in ("title", "xlabel", "ylabel"):
        box = scene.panels[first.panel].box
        span = int(box[3] - box[1] if upright else box[2] - box[0])
    wrapping = [line for text in texts for line in text_style.wrapped(target, text, 0.94 * span)]
    if first.role in ("xtick", "ytick") and max(map(text_style.length, texts)) > 0.4 * span:
        labels = [text for text in scene.texts if (text.panel, text.role) == (first.panel, first.role)]
        yield from ticks.wrapped(target, labels, 0.3 * span)
    if wrapping:
        yield Fix("wrap the long text", wrapping, True, free)
    if first.role == "suptitle":
        yield Fix("bring the figure title in", [*wrapping, f'{target.text(first)}.set(y=0.98, va="top")'], True)
    if first.panel is not None:
        yield from layout.relayouts(target)
    if lines := [line for text in texts for line in _brought_in(target, text)]:
        yield Fix("bring the text into the image", lines)
    yield from layout.tight_box(target)


def _brought_in(target: Target, text: Text) -> list[str]:
    left, top, right, bottom = (
        max(0, overhang + 3 * target.scene.point) for overhang in _overhang(target.scene, text.box)
    )
    return text_style.moved(target, text, left - right, top - bottom)


def _legend_fixes(legend: Legend, target: Target) -> Iterator[Fix]:
    yield from type_size.shrunk(target)
    if legend.panel is not None:
        yield from layout.relayouts(target)
    yield from legends.relocations(target, legend)
    yield from layout.tight_box(target)


RULE = Rule(
    "text-clipped",
    "error",
    "A text or the legend runs off the edge of the image.",
    'The image is judged as the script saves it, so what `bbox_inches="tight"` keeps is whole. '
    "A note on data beyond the axis limits is not drawn, and is no fault.",
    "Makes room with a layout engine, wraps long titles and labels, or moves the text or the legend in.",
    check,
    media=("plot", "drawing"),
)
